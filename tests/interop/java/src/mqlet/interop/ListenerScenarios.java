package mqlet.interop;

import static mqlet.interop.Jms.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageListener;

/** JMS message listeners. */
final class ListenerScenarios {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    /** What a listener does with a message, and the note that it leaves. */
    private interface Handler {
        String handle(Message message) throws JMSException;
    }

    private MessageListener noting(Handler handler) {
        return message -> {
            try {
                heard.add(handler.handle(message));
            } catch (JMSException error) {
                heard.add(error.toString());
            }
        };
    }

    private MessageListener notingText() {
        return noting(Jms::textOf);
    }

    @Scenario
    void eachMessageIsHeardOnce(Bench bench) throws Exception {
        var connection = bench.jms();
        var sender = session(connection);
        var longText = "long".repeat(10_000);
        send(sender, bench.queue, "before");
        consumer(session(connection), bench.queue).setMessageListener(notingText());
        assertEquals("before", next(heard));
        send(sender, bench.queue, longText, "after");
        assertEquals(longText, next(heard));
        assertEquals("after", next(heard));
        connection.close();
        assertNull(heard.poll());
        assertHolds(bench.open());
    }

    @Scenario
    void aStoppedConnectionDeliversNothing(Bench bench) throws Exception {
        var connection = bench.jms();
        consumer(session(connection), bench.queue).setMessageListener(notingText());
        connection.stop();
        put(bench.open(), "held");
        assertNull(heard.poll(MOMENT, TimeUnit.MILLISECONDS));
        connection.start();
        assertEquals("held", next(heard));
    }

    @Scenario
    void aRollbackRedelivers(Bench bench) throws Exception {
        put(bench.open(), "a");
        var connection = bench.jms();
        var session = transacted(connection);
        consumer(session, bench.queue).setMessageListener(noting(message -> {
            if (message.getJMSRedelivered()) {
                session.commit();
            } else {
                session.rollback();
            }
            return "delivery " + message.getIntProperty("JMSXDeliveryCount");
        }));
        assertEquals("delivery 1", next(heard));
        assertEquals("delivery 2", next(heard));
        connection.close();
        assertHolds(bench.open());
    }

    /** Were both messages sent at once, the first commit would also consume the second. */
    @Scenario
    void aCommitConsumesOnlyWhatWasHeard(Bench bench) throws Exception {
        put(bench.open(), "a");
        put(bench.open(bench.otherQueue), "b");
        var connection = bench.jms();
        connection.stop();
        var session = transacted(connection);
        var committed = new HashSet<String>();
        var listener = noting(message -> {
            var text = textOf(message);
            if (committed.isEmpty() || message.getJMSRedelivered()) {
                session.commit();
                committed.add(text);
                return "committed";
            }
            session.rollback();
            return "rolled back";
        });
        consumer(session, bench.queue).setMessageListener(listener);
        consumer(session, bench.otherQueue).setMessageListener(listener);
        connection.start();
        assertEquals("committed", next(heard));
        assertEquals("rolled back", next(heard));
        assertEquals("committed", next(heard));
        assertEquals(Set.of("a", "b"), committed);
    }

    @Scenario
    void aClosedConsumerTakesNoMore(Bench bench) throws Exception {
        var consumer = consumer(session(bench.jms()), bench.queue);
        consumer.setMessageListener(notingText());
        var queue = bench.open();
        put(queue, "heard");
        assertEquals("heard", next(heard));
        consumer.close();
        put(queue, "left");
        assertHolds(queue, "left");
    }
}
