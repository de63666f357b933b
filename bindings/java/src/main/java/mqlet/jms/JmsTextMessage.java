package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import mqlet.internal.Buffer;
import mqlet.internal.Failure;
import mqlet.internal.Text;
import mqlet.mq.MQC;

/** A message of text. Bad bytes fail {@link #getText} and not the receive, so none is lost. */
final class JmsTextMessage extends JmsMessage implements TextMessage {
    private String text;
    /** The body as it was received. */
    private Buffer received;

    JmsTextMessage(String text) {
        this.text = text;
    }

    JmsTextMessage(Buffer received) {
        this.received = received;
    }

    @Override
    public String getText() throws JMSException {
        if (text == null && received != null) {
            try {
                text = Text.decode(received.array(), 0, received.length(),
                    origin.codedCharSetId(), origin.encoding());
            } catch (Failure failure) {
                throw Errors.of(failure);
            }
        }
        return text;
    }

    @Override
    public void setText(String value) throws JMSException {
        checkBodyIsWritable();
        text = value;
    }

    @Override
    public void clearBody() {
        super.clearBody();
        text = null;
        received = null;
    }

    @Override
    Object body() throws JMSException {
        return getText();
    }

    @Override
    String domain() {
        return Names.TEXT_BODY;
    }

    @Override
    String format() {
        var format = super.format();
        return format == null ? MQC.MQFMT_STRING : format;
    }

    @Override
    Buffer encode(int ccsid, int encoding) throws JMSException {
        if (received != null && ccsid == origin.codedCharSetId() && encoding == origin.encoding()) {
            return received;
        }
        try {
            return getText() == null ? null : new Buffer(Text.encode(text, ccsid, encoding));
        } catch (Failure failure) {
            throw Errors.of(failure);
        }
    }
}
