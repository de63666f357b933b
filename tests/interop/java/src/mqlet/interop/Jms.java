package mqlet.interop;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.Session;

/** Short forms of JMS calls. */
final class Jms {
    private Jms() {
    }

    static void send(Session session, String queue, String... texts) throws JMSException {
        try (var producer = session.createProducer(session.createQueue(queue))) {
            for (var text : texts) {
                producer.send(session.createTextMessage(text));
            }
        }
    }

    static void send(Session session, String queue, Message message) throws JMSException {
        try (var producer = session.createProducer(session.createQueue(queue))) {
            producer.send(message);
        }
    }

    static MessageConsumer consumer(Session session, String queue) throws JMSException {
        return session.createConsumer(session.createQueue(queue));
    }

    static Message receive(MessageConsumer consumer) throws JMSException {
        var message = consumer.receive(Mqi.PATIENCE);
        assertNotNull(message, "no message came");
        return message;
    }

    static String receiveText(MessageConsumer consumer) throws JMSException {
        return receive(consumer).getBody(String.class);
    }

    /** The next thing that a listener has noted. */
    static <T> T next(BlockingQueue<T> heard) throws InterruptedException {
        var item = heard.poll(Mqi.PATIENCE, TimeUnit.MILLISECONDS);
        assertNotNull(item, "the listener heard nothing");
        return item;
    }
}
