package mqlet.test;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Short forms of what the tests do often. */
public final class Jms {
    /** Milliseconds to wait for what must happen, on a machine that may be very busy. */
    public static final long PATIENCE = 60_000;

    /** A thread, and the result of its work. */
    public record Waiter<T>(Thread thread, Future<T> result) {
        public T get() throws Exception {
            return result.get(PATIENCE, TimeUnit.MILLISECONDS);
        }
    }

    private Jms() {
    }

    static void send(Session session, String queue, String... texts) throws JMSException {
        for (var text : texts) {
            send(session, queue, session.createTextMessage(text));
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
        var message = consumer.receive(PATIENCE);
        assertNotNull(message, "no message came");
        return message;
    }

    static String text(Message message) {
        return unchecked(() -> message.getBody(String.class));
    }

    /** The texts on a queue, which stay there. */
    static List<String> browse(Session session, String queue) throws JMSException {
        var texts = new ArrayList<String>();
        try (var browser = session.createBrowser(session.createQueue(queue))) {
            for (var all = browser.getEnumeration(); all.hasMoreElements();) {
                texts.add(text((Message) all.nextElement()));
            }
        }
        return texts;
    }

    static <T> T next(BlockingQueue<T> heard) throws InterruptedException {
        var item = heard.poll(PATIENCE, TimeUnit.MILLISECONDS);
        assertNotNull(item, "the listener heard nothing");
        return item;
    }

    /** For a listener, which may throw no checked exception. */
    static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception error) {
            throw new AssertionError(error);
        }
    }

    /** Starts work on another thread, and returns once that is blocked in a call. */
    public static <T> Waiter<T> waiting(Callable<T> work) throws InterruptedException {
        var task = new FutureTask<>(work);
        var thread = new Thread(task);
        thread.start();
        while (!isBlocked(thread)) {
            assertTrue(thread.isAlive(), "the call did not wait");
            Thread.sleep(5);
        }
        return new Waiter<>(thread, task);
    }

    private static boolean isBlocked(Thread thread) {
        return thread.getState() == Thread.State.WAITING
            || thread.getState() == Thread.State.TIMED_WAITING
            || Arrays.stream(thread.getStackTrace()).limit(1)
                .anyMatch(frame -> frame.isNativeMethod() && frame.getMethodName().equals("get"));
    }
}
