package mqlet.jms;

import java.util.Set;

/** The names of the properties that mean something to the provider. */
final class Names {
    // Properties that a program sees, and that stand for fields of the message descriptor.
    static final String APP_ID = "JMSXAppID";
    static final String USER_ID = "JMSXUserID";
    static final String DELIVERY_COUNT = "JMSXDeliveryCount";
    static final String GROUP_ID = "JMSXGroupID";
    static final String GROUP_SEQ = "JMSXGroupSeq";
    static final String PUT_APPL_TYPE = "JMS_HITACHI_PutApplType";
    static final String CCSID = "JMS_HITACHI_CodedCharSetId";
    static final String ENCODING = "JMS_HITACHI_Encoding";
    static final String FEEDBACK = "JMS_HITACHI_Feedback";
    static final String MSG_TYPE = "JMS_HITACHI_MsgType";
    static final String REPORT = "JMS_HITACHI_Report";
    static final String FORMAT = "JMS_HITACHI_Format";
    static final String LAST_IN_GROUP = "JMS_HITACHI_MQMF_LAST_MSG_IN_GROUP";

    static final Set<String> MAPPED = Set.of(APP_ID, USER_ID, DELIVERY_COUNT, GROUP_ID, GROUP_SEQ,
        PUT_APPL_TYPE, CCSID, ENCODING, FEEDBACK, MSG_TYPE, REPORT, FORMAT, LAST_IN_GROUP);

    // Where IBM's provider keeps the headers of JMS in the MQRFH2.
    static final String RFH_DOMAIN = "mcd.Msd";
    static final String RFH_NULL_BODY = "mcd.msgbody";
    static final String RFH_TYPE = "mcd.Type";
    static final String RFH_DESTINATION = "jms.Dst";
    static final String RFH_REPLY_TO = "jms.Rto";
    static final String RFH_TIMESTAMP = "jms.Tms";
    static final String RFH_EXPIRATION = "jms.Exp";
    static final String RFH_CORRELATION_ID = "jms.Cid";
    static final String RFH_PRIORITY = "jms.Pri";
    static final String RFH_DELIVERY_MODE = "jms.Dlv";
    static final String RFH_GROUP_ID = "jms.Gid";
    static final String RFH_GROUP_SEQ = "jms.Seq";

    // The values of RFH_DOMAIN.
    static final String NO_BODY = "jms_none";
    static final String TEXT_BODY = "jms_text";
    static final String BYTES_BODY = "jms_bytes";

    private Names() {
    }

    /** Whether JMS keeps this name for providers, and this provider gives it no meaning. */
    static boolean isForeign(String name) {
        return name.startsWith("JMS") && !MAPPED.contains(name);
    }
}
