package mqlet.mq;

import mqlet.internal.Failure;
import mqlet.internal.Pmr;

/**
 * The descriptor fields that may differ for each queue of a distribution list. A put uses, and
 * fills in, those that {@link MQPutMessageOptions#recordFields} names.
 */
public abstract class MQMessageTracker {
    /** The message's id on this queue. */
    public byte[] messageId = new byte[MQC.MQ_MSG_ID_LENGTH];
    /** Its correlation id. */
    public byte[] correlationId = new byte[MQC.MQ_CORREL_ID_LENGTH];
    /** Its group. */
    public byte[] groupId = new byte[MQC.MQ_GROUP_ID_LENGTH];
    /** Its feedback code. */
    public int feedback = MQC.MQFB_NONE;
    /** Whom to charge. */
    public byte[] accountingToken = new byte[MQC.MQ_ACCOUNTING_TOKEN_LENGTH];

    /** Every field is empty. */
    protected MQMessageTracker() {
    }

    final Pmr toPmr() throws Failure {
        return new Pmr().msgId(messageId).correlId(correlationId).groupId(groupId)
            .feedback(feedback).accountingToken(accountingToken);
    }

    final void fill(Pmr pmr) {
        messageId = pmr.msgId();
        correlationId = pmr.correlId();
        groupId = pmr.groupId();
    }
}
