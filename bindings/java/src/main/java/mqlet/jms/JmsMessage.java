package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import mqlet.internal.Buffer;
import mqlet.internal.Md;
import mqlet.internal.Text;
import mqlet.mq.MQC;

/** A message with no body, and what those with one share. */
class JmsMessage extends MessageProperties {
    boolean isBodyReadOnly;
    /** The session that received it, if one did. */
    JmsSession session;
    /** Describes the body that was received, even after the properties are cleared. */
    Md origin;

    @Override
    public void acknowledge() throws JMSException {
        if (session != null) {
            session.acknowledge();
        }
    }

    @Override
    public void clearBody() {
        isBodyReadOnly = false;
        origin = null;
    }

    @Override
    public <T> T getBody(Class<T> type) throws JMSException {
        if (!isBodyAssignableTo(type)) {
            throw new MessageFormatException("the body is not a " + type.getName());
        }
        return type.cast(body());
    }

    @Override
    public boolean isBodyAssignableTo(@SuppressWarnings("rawtypes") Class type)
        throws JMSException {
        var body = body();
        return body == null || type.isInstance(body);
    }

    /** Leaves out the body and the properties, which may be confidential. */
    @Override
    public String toString() {
        return domain() + " " + getJMSMessageID();
    }

    /** Null if there is none. */
    Object body() throws JMSException {
        return null;
    }

    /** The kind of body, as IBM's provider names it. */
    String domain() {
        return Names.NO_BODY;
    }

    /** The body as it travels; null for text that is null. */
    Buffer encode(int ccsid, int encoding) throws JMSException {
        return new Buffer();
    }

    String format() {
        var format = getStringProperty(Names.FORMAT);
        return format != null || origin == null ? format : origin.format();
    }

    final int ccsid() throws JMSException {
        int usual = origin == null ? Text.UTF8 : origin.codedCharSetId();
        return Text.resolve(getIntProperty(Names.CCSID, usual));
    }

    final int encoding() throws JMSException {
        int usual = origin == null ? MQC.MQENC_NATIVE : origin.encoding();
        return getIntProperty(Names.ENCODING, usual);
    }

    final void checkBodyIsWritable() throws JMSException {
        if (isBodyReadOnly) {
            throw new MessageNotWriteableException("the body is read-only until clearBody");
        }
    }
}
