package mqlet.mq;

/** One queue of a distribution list, and how the last call ended for it. */
public class MQDistributionListItem extends MQMessageTracker {
    /** The queue. */
    public String queueName = "";
    /** Its queue manager; blank for the one connected to. */
    public String queueManagerName = "";
    /** An {@code MQCC_} code. */
    public int completionCode = MQC.MQCC_OK;
    /** An {@code MQRC_} code. */
    public int reasonCode = MQC.MQRC_NONE;

    MQDistributionListItem next;

    /** An item that names no queue yet. */
    public MQDistributionListItem() {
    }

    /** The item after it in the list that it was last opened with, or null. */
    public MQDistributionListItem getNextDistributedItem() {
        return next;
    }
}
