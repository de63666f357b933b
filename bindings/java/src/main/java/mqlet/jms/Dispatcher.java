package mqlet.jms;

import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import mqlet.internal.Failure;

/** The thread that runs a session's listeners, one message at a time, while it has any. */
final class Dispatcher {
    /** How long to wait on one of several idle queues before looking at the others again. */
    private static final int SHARED_WAIT_MILLIS = 100;
    /** The pause after a listener has thrown grows by this much with each delivery. */
    private static final long REDELIVERY_STEP_MILLIS = 20;
    /** How long a consumer that has failed is passed over. */
    private static final long RETRY_MILLIS = 1000;

    private final JmsSession session;
    /** When each consumer that is failing last did. */
    private final Map<JmsConsumer, Long> failures = new HashMap<>();
    private volatile Thread thread;
    private int next;
    /** How many gets in a row have found nothing. */
    private int misses;

    Dispatcher(JmsSession session) {
        this.session = session;
    }

    boolean isCurrentThread() {
        return thread == Thread.currentThread();
    }

    /** A listener that has removed itself counts until it returns, since its message is pending. */
    boolean isInUse() {
        return isCurrentThread() || thread != null && !listening().isEmpty();
    }

    /** Follows a change of listeners, in the session's turn. */
    void update() {
        if (thread == null && !listening().isEmpty()) {
            thread = new Thread(this::run, "mqlet-jms-listener");
            thread.start();
        }
        session.turns.signal();
    }

    private List<JmsConsumer> listening() {
        return session.consumers.stream().filter(consumer -> consumer.listener != null).toList();
    }

    private void run() {
        while (true) {
            session.turns.enterToWait();
            try {
                var consumers = listening();
                if (session.isClosed() || consumers.isEmpty()) {
                    thread = null;
                    return;
                }
                session.turns.pause(step(consumers));
            } catch (InterruptedException fromListener) {
                // Only closing ends delivery, so a listener that interrupts its thread does not.
                continue;
            } finally {
                session.turns.exit();
            }
        }
    }

    /** Delivers one message at most, and gives the milliseconds to pause for. */
    private long step(List<JmsConsumer> all) {
        if (!session.connection.isDelivering()) {
            return Long.MAX_VALUE;
        }
        failures.keySet().retainAll(all);
        var consumers = failures.isEmpty() ? all : all.stream().filter(this::isDue).toList();
        if (consumers.isEmpty()) {
            return RETRY_MILLIS;
        }
        next = (next + 1) % consumers.size();
        int wait = consumers.size() == 1 ? Turns.SLICE_MILLIS : 0;
        if (consumers.size() > 1 && misses >= consumers.size()) {
            wait = SHARED_WAIT_MILLIS;
            misses = 0;
        }
        var consumer = consumers.get(next);
        try {
            var message = consumer.source.take(session.turns.allowedWait(wait));
            misses = message == null ? misses + 1 : 0;
            long pause = message == null ? 0 : deliver(consumer, message);
            failures.remove(consumer);
            return pause;
        } catch (Failure failure) {
            var error = session.failed(failure);
            failed(consumer, Errors.endsConnection(failure) ? null : error);
        } catch (JMSException error) {
            failed(consumer, error);
        } catch (VirtualMachineError error) {
            // The source has ended the connection, which the next get reports.
            Errors.warn("cannot take a message", error);
        }
        return 0;
    }

    private boolean isDue(JmsConsumer consumer) {
        var failedAt = failures.get(consumer);
        return failedAt == null
            || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - failedAt) >= RETRY_MILLIS;
    }

    /** Whatever the session's mode, no later commit may consume a message whose listener threw. */
    private long deliver(JmsConsumer consumer, JmsMessage message) throws Failure, JMSException {
        int deliveries = message.origin.backoutCount() + 1;
        try {
            consumer.listener.onMessage(message);
        } catch (Throwable error) {
            session.backOutWork();
            Errors.warn("the listener of " + consumer.queue + " threw on delivery " + deliveries
                + " of " + message.getJMSMessageID(), error);
            return Math.min(deliveries * REDELIVERY_STEP_MILLIS, Turns.SLICE_MILLIS);
        }
        session.acknowledgeAutomatically();
        return 0;
    }

    /** Reports the first of a run of failures. Delivery goes on once their cause has gone. */
    private void failed(JmsConsumer consumer, JMSException unreported) {
        if (failures.put(consumer, System.nanoTime()) == null && unreported != null) {
            session.connection.report(unreported);
        }
    }
}
