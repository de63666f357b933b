package mqlet.jms;

import jakarta.jms.JMSException;
import java.util.concurrent.TimeUnit;
import mqlet.internal.Failure;
import mqlet.internal.Gmo;
import mqlet.internal.Got;
import mqlet.internal.Md;
import mqlet.mq.MQC;

/** An open queue, seen through a selector. Its gets need the session's turn. */
final class Source {
    private final JmsSession session;
    private final JmsQueue queue;
    private final Selector selector;
    private final long handle;

    /** A get's descriptor, and what it brought. */
    private record Found(Md md, Got got) {
    }

    Source(JmsSession session, JmsQueue queue, Selector selector, int options) throws JMSException {
        this.session = session;
        this.queue = queue;
        this.selector = selector;
        int all = options | MQC.MQOO_FAIL_IF_QUIESCING | (selector.isExact ? 0 : MQC.MQOO_BROWSE);
        handle = session.call(() -> session.mqi.open(queue.toOd(), all));
    }

    void close() throws JMSException {
        session.release(handle);
    }

    /** The message after the cursor, or null. */
    JmsMessage browse() throws Failure {
        var found = seek(MQC.MQGMO_BROWSE_NEXT, 0);
        return found == null ? null : Inbound.read(found.md(), found.got(), queue);
    }

    /** Takes a message under syncpoint. Null if none comes in time, or the wait is interrupted. */
    JmsMessage take(int waitMillis) throws Failure, JMSException {
        try {
            var found = takeAny(waitMillis);
            while (found != null && found.got().warning() == MQC.MQRC_BACKOUT_THRESHOLD_REACHED) {
                session.settleMove();
                found = takeAny(0);
            }
            if (found == null) {
                return null;
            }
            session.noteWork();
            if (found.got().warning() != MQC.MQRC_NONE) {
                warn(found);
            }
            var message = Inbound.read(found.md(), found.got(), queue);
            message.session = session;
            return message;
        } catch (Failure failure) {
            session.outliveBackout(failure);
            throw failure;
        } catch (VirtualMachineError error) {
            // The heap or the stack ran out. No commit may consume a message that nobody has seen.
            session.mqi.abandon();
            throw error;
        }
    }

    private Found takeAny(int waitMillis) throws Failure {
        if (selector.isExact) {
            return get(MQC.MQGMO_SYNCPOINT, waitMillis);
        }
        for (int left = waitMillis; seek(MQC.MQGMO_BROWSE_FIRST, left) != null; left = 0) {
            try {
                return get(MQC.MQGMO_MSG_UNDER_CURSOR | MQC.MQGMO_SYNCPOINT, 0);
            } catch (Failure failure) {
                // That reason means that another consumer was quicker.
                if (failure.reason != MQC.MQRC_NO_MSG_UNDER_CURSOR) {
                    throw failure;
                }
            }
        }
        return null;
    }

    /** Browses up to a message that the selector accepts. */
    private Found seek(int start, int waitMillis) throws Failure {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        var found = get(start, waitMillis);
        while (found != null && !selector.accepts(found.md(), found.got().properties())) {
            long left = TimeUnit.NANOSECONDS.toMillis(end - System.nanoTime());
            found = get(MQC.MQGMO_BROWSE_NEXT, session.turns.allowedWait(left));
        }
        return found;
    }

    private Found get(int options, int waitMillis) throws Failure {
        var gmo = new Gmo().version(MQC.MQGMO_VERSION_2).waitInterval(Math.max(waitMillis, 0))
            .options(options | (waitMillis > 0 ? MQC.MQGMO_WAIT : MQC.MQGMO_NO_WAIT)
                | MQC.MQGMO_PROPERTIES_FORCE_MQRFH2 | MQC.MQGMO_FAIL_IF_QUIESCING);
        var md = selector.toMd(gmo);
        if ((options & MQC.MQGMO_MSG_UNDER_CURSOR) != 0) {
            gmo.matchOptions(MQC.MQMO_NONE);
        }
        try {
            var got = session.mqi.getForJms(handle, md, gmo);
            if (got != null && got.warning() == MQC.MQRC_TRUNCATED_MSG_FAILED) {
                throw new Failure(MQC.MQRC_MSG_TOO_BIG_FOR_CHANNEL,
                    "the next message on " + queue + " has " + got.fullLength() + " bytes");
            }
            return got == null ? null : new Found(md, got);
        } catch (Failure failure) {
            if (failure.reason == MQC.MQRC_XWAIT_CANCELED) {
                return null;
            }
            throw failure;
        }
    }

    private void warn(Found found) {
        Errors.warn("message " + Ids.toText(found.md().msgId()) + " on " + queue
            + " is delivered although it may be due for the backout queue: "
            + Failure.explain(found.got().warning()), null);
    }
}
