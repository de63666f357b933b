package mqlet.jms;

import jakarta.jms.DeliveryMode;
import java.util.Map;
import mqlet.internal.Got;
import mqlet.internal.Md;
import mqlet.internal.PutTime;
import mqlet.mq.MQC;

/** Makes a JMS message of whatever a get brought. It never fails, so no message is lost here. */
final class Inbound {
    private final Md md;
    private final Map<String, Object> header;
    private final JmsMessage message;

    private Inbound(Md md, Got got) {
        this.md = md;
        header = got.properties();
        message = withBody(got);
    }

    static JmsMessage read(Md md, Got got, JmsQueue source) {
        var inbound = new Inbound(md, got);
        inbound.mapHeaders(source);
        inbound.mapProperties();
        var message = inbound.message;
        message.origin = md;
        message.isBodyReadOnly = true;
        message.arePropertiesReadOnly = true;
        return message;
    }

    private JmsMessage withBody(Got got) {
        var domain = text(Names.RFH_DOMAIN);
        boolean isEmpty = got.body().length() == 0;
        if (Names.TEXT_BODY.equals(domain) && isEmpty && header.containsKey(Names.RFH_NULL_BODY)) {
            return new JmsTextMessage((String) null);
        }
        if (Names.NO_BODY.equals(domain) && isEmpty) {
            return new JmsMessage();
        }
        if (domain != null && domain.startsWith("jms_") && !domain.equals(Names.NO_BODY)) {
            return domain.equals(Names.TEXT_BODY) && !startsWithHeader()
                ? new JmsTextMessage(got.body()) : new JmsBytesMessage(got.body(), domain);
        }
        return md.format().equals(MQC.MQFMT_STRING)
            ? new JmsTextMessage(got.body()) : new JmsBytesMessage(got.body(), Names.BYTES_BODY);
    }

    /** Whether a header, such as that of a dead letter, is left in front of the body. */
    private boolean startsWithHeader() {
        return md.format().startsWith("MQ") && !md.format().equals(MQC.MQFMT_STRING);
    }

    private void mapHeaders(JmsQueue source) {
        var destination = JmsQueue.parseReceived(header.get(Names.RFH_DESTINATION));
        message.setJMSDestination(destination == null ? source : destination);
        message.setJMSMessageID(Ids.toText(md.msgId()));
        message.setJMSCorrelationID(id(Names.RFH_CORRELATION_ID, md.correlId()));
        message.setJMSReplyTo(replyTo());
        message.setJMSType(text(Names.RFH_TYPE));
        message.setJMSRedelivered(md.backoutCount() > 0);
        message.setJMSPriority(md.priority());
        message.setJMSDeliveryMode(md.persistence() == MQC.MQPER_PERSISTENT
            ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);

        long timestamp = time(Names.RFH_TIMESTAMP);
        if (timestamp == 0) {
            var putTime = PutTime.read(md);
            timestamp = putTime == null ? 0 : putTime.getTimeInMillis();
        }
        message.setJMSTimestamp(timestamp);
        message.setJMSDeliveryTime(timestamp);
        long expiration = time(Names.RFH_EXPIRATION);
        if (expiration == 0 && md.expiry() != MQC.MQEI_UNLIMITED) {
            expiration = System.currentTimeMillis() + 100L * md.expiry();
        }
        message.setJMSExpiration(expiration);
    }

    /** A requester that wrote no JMS header gets none in its reply. */
    private JmsQueue replyTo() {
        var name = md.replyToQ().stripTrailing();
        if (name.isEmpty()) {
            return null;
        }
        var manager = md.replyToQMgr().stripTrailing();
        var stated = JmsQueue.parseReceived(header.get(Names.RFH_REPLY_TO));
        if (stated != null) {
            return new JmsQueue(manager, name, stated.header, stated.isNonPersistent);
        }
        var form = header.isEmpty() ? JmsQueue.Header.NEVER : JmsQueue.Header.ALWAYS;
        return new JmsQueue(manager, name, form, false);
    }

    private void mapProperties() {
        var properties = message.properties;
        header.forEach((name, value) -> {
            // The names in every folder but the application's have a dot.
            if (name.indexOf('.') < 0 && !Names.MAPPED.contains(name)) {
                properties.put(name, value);
            }
        });
        properties.put(Names.APP_ID, md.putApplName().stripTrailing());
        properties.put(Names.USER_ID, md.userIdentifier().stripTrailing());
        properties.put(Names.DELIVERY_COUNT, md.backoutCount() + 1);
        properties.put(Names.PUT_APPL_TYPE, md.putApplType());
        properties.put(Names.CCSID, md.codedCharSetId());
        properties.put(Names.ENCODING, md.encoding());
        properties.put(Names.FEEDBACK, md.feedback());
        properties.put(Names.MSG_TYPE, md.msgType());
        properties.put(Names.REPORT, md.report());
        properties.put(Names.FORMAT, md.format());
        if ((md.msgFlags() & (MQC.MQMF_MSG_IN_GROUP | MQC.MQMF_LAST_MSG_IN_GROUP)) != 0) {
            properties.put(Names.GROUP_ID, id(Names.RFH_GROUP_ID, md.groupId()));
            properties.put(Names.GROUP_SEQ, md.msgSeqNumber());
            properties.put(Names.LAST_IN_GROUP, (md.msgFlags() & MQC.MQMF_LAST_MSG_IN_GROUP) != 0);
        }
    }

    /** The header has an id as its sender wrote it; the descriptor only 24 bytes. */
    private String id(String name, byte[] field) {
        var stated = text(name);
        return stated == null ? Ids.toTextOrNull(field) : stated;
    }

    private String text(String name) {
        var value = header.get(name);
        return value == null ? null : value.toString();
    }

    /** 0 if the header states none that can be read. */
    private long time(String name) {
        try {
            return header.get(name) == null ? 0 : Long.parseLong(text(name));
        } catch (NumberFormatException unreadable) {
            return 0;
        }
    }
}
