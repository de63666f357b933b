package mqlet.mq;

import mqlet.internal.Failure;
import mqlet.internal.Gmo;

/** The options of a get, MQGMO. */
public class MQGetMessageOptions {
    /** What to do: {@code MQGMO_} options. */
    public int options = MQC.MQGMO_NO_WAIT;
    /** With {@code MQGMO_WAIT}: milliseconds to wait, or {@code MQWI_UNLIMITED}. */
    public int waitInterval;
    /** Which fields of the message select the one to get: {@code MQMO_} options. */
    public int matchOptions = MQC.MQMO_MATCH_MSG_ID | MQC.MQMO_MATCH_CORREL_ID;
    /** After a get: the queue that the message came from. */
    public String resolvedQueueName = "";
    /** After a get: an {@code MQGS_} code. */
    public char groupStatus = MQC.MQGS_NOT_IN_GROUP;
    /** After a get: an {@code MQSS_} code. */
    public char segmentStatus = MQC.MQSS_NOT_A_SEGMENT;
    /** After a get: an {@code MQSEG_} code. */
    public char segmentation = MQC.MQSEG_INHIBITED;

    /** A get that does not wait, outside the unit of work. */
    public MQGetMessageOptions() {
    }

    static Gmo toGmo(MQGetMessageOptions from) throws Failure {
        if (from == null) {
            throw new Failure(MQC.MQRC_GMO_ERROR, "the options are null");
        }
        return new Gmo().version(2).options(from.options).waitInterval(from.waitInterval)
            .matchOptions(from.matchOptions);
    }

    final void fill(Gmo gmo) {
        resolvedQueueName = gmo.resolvedQName();
        groupStatus = gmo.groupStatus().charAt(0);
        segmentStatus = gmo.segmentStatus().charAt(0);
        segmentation = gmo.segmentation().charAt(0);
    }
}
