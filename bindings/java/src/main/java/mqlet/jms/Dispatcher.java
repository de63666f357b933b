package mqlet.jms;

import jakarta.jms.JMSException;
import java.util.List;
import mqlet.internal.Failure;

/** The thread that runs a session's listeners, one message at a time, while it has any. */
final class Dispatcher {
    /** How long to wait on one of several idle queues before looking at the others again. */
    private static final int SHARED_WAIT_MILLIS = 100;
    /** The pause after a listener has thrown grows by this much with each delivery. */
    private static final long REDELIVERY_STEP_MILLIS = 20;

    private final JmsSession session;
    private volatile Thread thread;
    private int next;
    /** How many gets in a row have found nothing. */
    private int misses;
    private boolean isFailing;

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
    private long step(List<JmsConsumer> consumers) {
        if (!session.connection.isDelivering()) {
            return Long.MAX_VALUE;
        }
        next = (next + 1) % consumers.size();
        int wait = consumers.size() == 1 ? Turns.SLICE_MILLIS : 0;
        if (consumers.size() > 1 && misses >= consumers.size()) {
            wait = SHARED_WAIT_MILLIS;
            misses = 0;
        }
        try {
            var consumer = consumers.get(next);
            var message = consumer.source.take(session.turns.allowedWait(wait));
            misses = message == null ? misses + 1 : 0;
            if (message == null) {
                isFailing &= consumers.size() > 1;
                return 0;
            }
            long pause = deliver(consumer, message);
            isFailing = false;
            return pause;
        } catch (Failure failure) {
            var error = session.failed(failure);
            return failed(Errors.endsConnection(failure) ? null : error);
        } catch (JMSException error) {
            return failed(error);
        } catch (VirtualMachineError error) {
            // The source has ended the connection, which the next get reports.
            Errors.logger().log(System.Logger.Level.ERROR, "cannot take a message", error);
            return 0;
        }
    }

    /** Whatever the session's mode, no later commit may consume a message whose listener threw. */
    private long deliver(JmsConsumer consumer, JmsMessage message) throws Failure, JMSException {
        int deliveries = message.origin.backoutCount() + 1;
        try {
            consumer.listener.onMessage(message);
        } catch (Throwable error) {
            session.backOutWork();
            Errors.logger().log(System.Logger.Level.WARNING, "the listener of " + consumer.queue
                + " threw on delivery " + deliveries + " of " + message.getJMSMessageID(), error);
            return Math.min(deliveries * REDELIVERY_STEP_MILLIS, Turns.SLICE_MILLIS);
        }
        session.acknowledgeAutomatically();
        return 0;
    }

    /** Reports the first of a run of failures. Delivery goes on once their cause has gone. */
    private long failed(JMSException unreported) {
        if (!isFailing && unreported != null) {
            session.connection.report(unreported);
        }
        isFailing = true;
        return Turns.SLICE_MILLIS;
    }
}
