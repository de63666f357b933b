package mqlet.interop;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.jms.BytesMessage;
import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.Session;
import javax.jms.TextMessage;

/**
 * Short forms of JMS calls, all of JMS 1.1: at SHARECNV(0), IBM's client has no later ones. The
 * tests of bindings/java use them too.
 */
public final class Jms {
    /** Milliseconds to wait for what must happen, on a machine that may be very busy. */
    public static final int PATIENCE = 30_000;

    private Jms() {
    }

    public static Session session(Connection connection) throws JMSException {
        return connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    }

    public static Session transacted(Connection connection) throws JMSException {
        return connection.createSession(true, Session.SESSION_TRANSACTED);
    }

    public static String textOf(Message message) throws JMSException {
        return assertInstanceOf(TextMessage.class, message).getText();
    }

    public static byte[] bytesOf(Message message) throws JMSException {
        var bytesMessage = assertInstanceOf(BytesMessage.class, message);
        var bytes = new byte[(int) bytesMessage.getBodyLength()];
        bytesMessage.readBytes(bytes);
        return bytes;
    }

    public static void send(Session session, String queue, String... texts)
        throws JMSException {
        try (var producer = session.createProducer(session.createQueue(queue))) {
            for (var text : texts) {
                producer.send(session.createTextMessage(text));
            }
        }
    }

    public static void send(Session session, String queue, Message message) throws JMSException {
        try (var producer = session.createProducer(session.createQueue(queue))) {
            producer.send(message);
        }
    }

    public static MessageConsumer consumer(Session session, String queue) throws JMSException {
        return session.createConsumer(session.createQueue(queue));
    }

    public static Message receive(MessageConsumer consumer) throws JMSException {
        var message = consumer.receive(PATIENCE);
        assertNotNull(message, "no message came");
        return message;
    }

    public static String receiveText(MessageConsumer consumer) throws JMSException {
        return textOf(receive(consumer));
    }

    /** The next thing that a listener has noted. */
    public static <T> T next(BlockingQueue<T> heard) throws InterruptedException {
        var item = heard.poll(PATIENCE, TimeUnit.MILLISECONDS);
        assertNotNull(item, "the listener heard nothing");
        return item;
    }
}
