package mqlet.samples;

import jakarta.jms.Session;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import javax.transaction.xa.XAResource;

/** Takes an order from a queue, books it in a database and confirms it: all three, or none. */
public record OrderBook(TransactionManager manager, Session session, Connection database) {
    /** {@code resources} are those of the session and of the database. */
    public void bookOne(String orders, String confirmations, XAResource... resources)
        throws Exception {
        manager.begin();
        try {
            for (var resource : resources) {
                manager.getTransaction().enlistResource(resource);
            }
            work(orders, confirmations);
        } catch (Exception error) {
            manager.rollback();
            throw error;
        }
        manager.commit();
    }

    private void work(String orders, String confirmations) throws Exception {
        try (var consumer = session.createConsumer(session.createQueue(orders));
            var producer = session.createProducer(session.createQueue(confirmations));
            var insert = database.prepareStatement("insert into orders values (?)")) {
            var order = consumer.receive().getBody(String.class);
            producer.send(session.createTextMessage("booked " + order));
            insert.setString(1, order);
            insert.executeUpdate();
        }
    }
}
