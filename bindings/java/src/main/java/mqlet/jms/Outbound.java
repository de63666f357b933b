package mqlet.jms;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.LinkedHashMap;
import java.util.Map;
import mqlet.internal.Buffer;
import mqlet.internal.Failure;
import mqlet.internal.Md;
import mqlet.mq.MQC;

/** A JMS message as a descriptor, properties and data, in the form that IBM's provider writes. */
final class Outbound {
    private static final int LONGEST_EXPIRY = 999_999_999;

    final Md md = new Md().version(MQC.MQMD_VERSION_2);
    final Map<String, Object> properties = new LinkedHashMap<>();
    final Buffer data;

    private final JmsMessage message;

    /** The producer has set the message's destination, delivery mode, priority and times. */
    Outbound(Message given, JmsQueue queue) throws JMSException, Failure {
        message = given instanceof JmsMessage ours ? ours : copy(given);
        md.format(message.format()).codedCharSetId(message.ccsid()).encoding(message.encoding());
        var body = message.encode(md.codedCharSetId(), md.encoding());
        data = body == null ? new Buffer() : body;

        properties.put(Names.RFH_DOMAIN, message.domain());
        if (body == null) {
            properties.put(Names.RFH_NULL_BODY, null);
        }
        add(Names.RFH_TYPE, message.getJMSType());
        add(Names.RFH_DESTINATION, queue);
        mapReply();
        mapDelivery();
        mapGroup();
        boolean needsHeader = message.getJMSType() != null;
        for (var property : message.properties.entrySet()) {
            if (!Names.MAPPED.contains(property.getKey())) {
                properties.put(property.getKey(), property.getValue());
                needsHeader = true;
            }
        }
        if (queue.header != JmsQueue.Header.ALWAYS
            && (queue.header == JmsQueue.Header.NEVER || !needsHeader)) {
            properties.clear();
        }
    }

    private void mapReply() throws JMSException, Failure {
        int type = MQC.MQMT_DATAGRAM;
        if (message.getJMSReplyTo() != null) {
            var replyTo = JmsQueue.of(message.getJMSReplyTo());
            md.replyToQ(replyTo.name).replyToQMgr(replyTo.manager);
            add(Names.RFH_REPLY_TO, replyTo);
            type = MQC.MQMT_REQUEST;
        }
        var correlationId = message.getJMSCorrelationID();
        md.correlId(message.getJMSCorrelationIDAsBytes())
            .msgType(message.getIntProperty(Names.MSG_TYPE, type))
            .report(message.getIntProperty(Names.REPORT, MQC.MQRO_NONE))
            .feedback(message.getIntProperty(Names.FEEDBACK, MQC.MQFB_NONE));
        add(Names.RFH_CORRELATION_ID, correlationId);
    }

    private void mapDelivery() {
        boolean isPersistent = message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT;
        md.persistence(isPersistent ? MQC.MQPER_PERSISTENT : MQC.MQPER_NOT_PERSISTENT)
            .priority(message.getJMSPriority());
        add(Names.RFH_TIMESTAMP, message.getJMSTimestamp());
        add(Names.RFH_DELIVERY_MODE, message.getJMSDeliveryMode());
        if (message.getJMSPriority() != Message.DEFAULT_PRIORITY) {
            add(Names.RFH_PRIORITY, message.getJMSPriority());
        }
        if (message.getJMSExpiration() != 0) {
            // Rounded up, and never cut down: a message must not expire early.
            long tenths = (message.getJMSExpiration() - message.getJMSTimestamp() + 99) / 100;
            md.expiry(tenths > LONGEST_EXPIRY ? MQC.MQEI_UNLIMITED : (int) tenths);
            add(Names.RFH_EXPIRATION, message.getJMSExpiration());
        }
    }

    private void mapGroup() throws JMSException, Failure {
        var group = message.getStringProperty(Names.GROUP_ID);
        md.msgSeqNumber(message.getIntProperty(Names.GROUP_SEQ, 1));
        if (group != null) {
            boolean isLast = message.getBooleanProperty(Names.LAST_IN_GROUP);
            md.groupId(Ids.toField(group))
                .msgFlags(isLast ? MQC.MQMF_LAST_MSG_IN_GROUP : MQC.MQMF_MSG_IN_GROUP);
        }
        add(Names.RFH_GROUP_ID, group);
        add(Names.RFH_GROUP_SEQ, message.getObjectProperty(Names.GROUP_SEQ));
    }

    /** Headers travel as text, whatever their type. */
    private void add(String name, Object value) {
        if (value != null) {
            properties.put(name, value.toString());
        }
    }

    /** Another provider's message, without the properties that are that provider's own. */
    private static JmsMessage copy(Message foreign) throws JMSException {
        var copy = copyBody(foreign);
        copy.setJMSCorrelationID(foreign.getJMSCorrelationID());
        copy.setJMSReplyTo(foreign.getJMSReplyTo());
        copy.setJMSType(foreign.getJMSType());
        copy.setJMSDeliveryMode(foreign.getJMSDeliveryMode());
        copy.setJMSPriority(foreign.getJMSPriority());
        copy.setJMSTimestamp(foreign.getJMSTimestamp());
        copy.setJMSExpiration(foreign.getJMSExpiration());
        for (var names = foreign.getPropertyNames(); names.hasMoreElements();) {
            var name = (String) names.nextElement();
            if (!Names.isForeign(name)) {
                copy.setObjectProperty(name, foreign.getObjectProperty(name));
            }
        }
        return copy;
    }

    private static JmsMessage copyBody(Message foreign) throws JMSException {
        if (foreign instanceof TextMessage text) {
            return new JmsTextMessage(text.getText());
        }
        if (foreign instanceof BytesMessage bytes) {
            bytes.reset();
            var data = new byte[Math.toIntExact(bytes.getBodyLength())];
            bytes.readBytes(data);
            bytes.reset();
            return new JmsBytesMessage(new Buffer(data), Names.BYTES_BODY);
        }
        if (foreign instanceof MapMessage || foreign instanceof ObjectMessage
            || foreign instanceof StreamMessage) {
            throw new MessageFormatException("mqlet sends only text and bytes");
        }
        return new JmsMessage();
    }
}
