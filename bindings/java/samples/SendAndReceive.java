package mqlet.samples;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import mqlet.jms.MQConnectionFactory;

/** Sends a message in one transaction, and receives it in another: SendAndReceive QUEUE. */
public final class SendAndReceive {
    private SendAndReceive() {
    }

    public static void main(String[] arguments) throws JMSException {
        try (var connection = new MQConnectionFactory().createQueueConnection()) {
            var session = connection.createQueueSession(true, Session.SESSION_TRANSACTED);
            var queue = session.createQueue(arguments[0]);

            var order = session.createBytesMessage();
            order.writeUTF("order 17");
            session.createSender(queue).send(order);
            session.commit();

            connection.start();
            var selector = "JMSMessageID = '" + order.getJMSMessageID() + "'";
            var got = (BytesMessage) session.createReceiver(queue, selector).receive(5_000);
            System.out.println("got " + got.readUTF());
            session.commit();
        }
    }
}
