package mqlet.mq;

import java.util.GregorianCalendar;
import mqlet.internal.Failure;
import mqlet.internal.Md;
import mqlet.internal.Pmo;
import mqlet.internal.PutTime;
import mqlet.internal.Text;

/** The fields of a message's descriptor, MQMD. Text comes back padded with blanks. */
public abstract class MQMessageDescriptor {
    /** The reports that the sender wants: {@code MQRO_} options. */
    public int report = MQC.MQRO_NONE;
    /** Datagram, request, reply or report: an {@code MQMT_} code. */
    public int messageType = MQC.MQMT_DATAGRAM;
    /** The time left to live, in tenths of a second. */
    public int expiry = MQC.MQEI_UNLIMITED;
    /** What a report reports. */
    public int feedback = MQC.MQFB_NONE;
    /** How numbers are written in the data. The read and write methods follow it. */
    public int encoding = MQC.MQENC_NATIVE;
    /** The CCSID of text in the data. The default stands for UTF-8. */
    public int characterSet = MQC.MQCCSI_Q_MGR;
    /** What the data is: an {@code MQFMT_} name. */
    public String format = MQC.MQFMT_NONE;
    /** 0 to 9, highest first. */
    public int priority = MQC.MQPRI_PRIORITY_AS_Q_DEF;
    /** Whether it survives a restart: an {@code MQPER_} code. */
    public int persistence = MQC.MQPER_PERSISTENCE_AS_Q_DEF;
    /** Its id, of up to 24 bytes. A put makes one if it is all zeros. */
    public byte[] messageId = new byte[MQC.MQ_MSG_ID_LENGTH];
    /** Ties a reply to its request. */
    public byte[] correlationId = new byte[MQC.MQ_CORREL_ID_LENGTH];
    /** How often a get of it was backed out. */
    public int backoutCount;
    /** Where replies and reports go. */
    public String replyToQueueName = "";
    /** The queue manager of that queue. */
    public String replyToQueueManagerName = "";
    /** Who put it. */
    public String userId = "";
    /** Whom to charge. */
    public byte[] accountingToken = new byte[MQC.MQ_ACCOUNTING_TOKEN_LENGTH];
    /** The application's own part of the identity context. */
    public String applicationIdData = "";
    /** The kind of program that put it: an {@code MQAT_} code. */
    public int putApplicationType;
    /** That program's name. */
    public String putApplicationName = "";
    /** The application's own part of the origin context. */
    public String applicationOriginData = "";
    /** The group that it belongs to. */
    public byte[] groupId = new byte[MQC.MQ_GROUP_ID_LENGTH];
    /** Its place in the group, from 1. */
    public int messageSequenceNumber = 1;
    /** Where this segment's data starts in the whole message. */
    public int offset;
    /** Whether it is in a group or is a segment: {@code MQMF_} flags. */
    public int messageFlags = MQC.MQMF_NONE;
    /** The length of the segment that a report is about. */
    public int originalLength = MQC.MQOL_UNDEFINED;
    /** When it was put; null if that is not known. */
    public GregorianCalendar putDateTime;

    private int version = MQC.MQMD_VERSION_2;

    MQMessageDescriptor() {
    }

    /** The version of the MQMD that is sent. Version 1 has no group or segment fields. */
    public int getVersion() {
        return version;
    }

    /** Changes what {@link #getVersion} gives. */
    public void setVersion(int version) {
        this.version = version;
    }

    /** The descriptor for a get: the fields that select a message, or say how to convert it. */
    static Md toMd(MQMessageDescriptor message) throws Failure {
        if (message == null) {
            throw new Failure(MQC.MQRC_MD_ERROR, "the message is null");
        }
        return new Md().version(message.version)
            .encoding(message.encoding)
            .codedCharSetId(Text.resolve(message.characterSet))
            .msgId(message.messageId)
            .correlId(message.correlationId)
            .groupId(message.groupId)
            .msgSeqNumber(message.messageSequenceNumber)
            .offset(message.offset);
    }

    /** The descriptor for a put. It has only the context that the options say to set. */
    static Md toMd(MQMessageDescriptor message, Pmo pmo) throws Failure {
        var md = toMd(message)
            .report(message.report)
            .msgType(message.messageType)
            .expiry(message.expiry)
            .feedback(message.feedback)
            .format(message.format)
            .priority(message.priority)
            .persistence(message.persistence)
            .replyToQ(message.replyToQueueName)
            .replyToQMgr(message.replyToQueueManagerName)
            .msgFlags(message.messageFlags)
            .originalLength(message.originalLength);
        if ((pmo.options() & (MQC.MQPMO_SET_IDENTITY_CONTEXT | MQC.MQPMO_SET_ALL_CONTEXT)) != 0) {
            md.userIdentifier(message.userId)
                .accountingToken(message.accountingToken)
                .applIdentityData(message.applicationIdData);
        }
        if ((pmo.options() & MQC.MQPMO_SET_ALL_CONTEXT) != 0) {
            md.putApplType(message.putApplicationType)
                .putApplName(message.putApplicationName)
                .applOriginData(message.applicationOriginData);
            if (message.putDateTime != null) {
                PutTime.write(md, message.putDateTime);
            }
        }
        return md;
    }

    /** Takes the fields that a put gives back. */
    final void fillAfterPut(Md md) {
        messageId = md.msgId();
        correlationId = md.correlId();
        userId = md.userIdentifier();
        accountingToken = md.accountingToken();
        applicationIdData = md.applIdentityData();
        putApplicationType = md.putApplType();
        putApplicationName = md.putApplName();
        applicationOriginData = md.applOriginData();
        groupId = md.groupId();
        messageSequenceNumber = md.msgSeqNumber();
        offset = md.offset();
        putDateTime = PutTime.read(md);
    }

    /** Takes every field. */
    final void fill(Md md) {
        fillAfterPut(md);
        report = md.report();
        messageType = md.msgType();
        expiry = md.expiry();
        feedback = md.feedback();
        encoding = md.encoding();
        characterSet = md.codedCharSetId();
        format = md.format();
        priority = md.priority();
        persistence = md.persistence();
        backoutCount = md.backoutCount();
        replyToQueueName = md.replyToQ();
        replyToQueueManagerName = md.replyToQMgr();
        messageFlags = md.msgFlags();
        originalLength = md.originalLength();
    }
}
