package mqlet.mq;

import mqlet.internal.Failure;
import mqlet.internal.Pmo;

/** The options of a put, MQPMO. */
public class MQPutMessageOptions {
    /** What to do: {@code MQPMO_} options. */
    public int options = MQC.MQPMO_NONE;
    /** The queue whose last message gives the context that is passed on. */
    public MQQueue contextReference;
    /** Which fields a distribution list takes from its items: {@code MQPMRF_} flags. */
    public int recordFields = MQC.MQPMRF_NONE;
    /** After a put: the queue that took the message. */
    public String resolvedQueueName = "";
    /** After a put: that queue's queue manager. */
    public String resolvedQueueManagerName = "";
    /** After a put: how many local queues took the message. */
    public int knownDestCount;
    /** After a put: how many remote queues took it. */
    public int unknownDestCount;
    /** After a put: how many queues refused it. */
    public int invalidDestCount;

    /** A put outside the unit of work. */
    public MQPutMessageOptions() {
    }

    static Pmo toPmo(MQPutMessageOptions from) throws Failure {
        if (from == null) {
            throw new Failure(MQC.MQRC_PMO_ERROR, "the options are null");
        }
        return new Pmo().version(2).options(from.options);
    }

    final long context() {
        return contextReference == null ? 0 : contextReference.handle;
    }

    final void fill(Pmo pmo) {
        resolvedQueueName = pmo.resolvedQName();
        resolvedQueueManagerName = pmo.resolvedQMgrName();
        knownDestCount = pmo.knownDestCount();
        unknownDestCount = pmo.unknownDestCount();
        invalidDestCount = pmo.invalidDestCount();
    }
}
