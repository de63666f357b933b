package mqlet.jms;

import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import mqlet.internal.Failure;
import mqlet.internal.Gmo;
import mqlet.internal.Md;
import mqlet.mq.MQC;

/** A message selector: {@code JMSMessageID = '…'}, {@code JMSCorrelationID = '…'}, or both. */
final class Selector {
    private static final String MESSAGE_ID = "JMSMessageID";
    private static final String CORRELATION_ID = "JMSCorrelationID";
    private static final String TERM =
        "\\s*+(" + MESSAGE_ID + "|" + CORRELATION_ID + ")\\s*+=\\s*+'([^']*+(?:''[^']*+)*+)'\\s*+";
    private static final Pattern SYNTAX = Pattern.compile(TERM + "(?:(?i:AND)\\s" + TERM + ")?");

    /** Null if it selects every message. */
    final String text;
    /** Whether the queue manager's matching decides. If not, {@link #accepts} has the last word. */
    final boolean isExact;

    private final byte[] messageId;
    private final byte[] correlationId;
    private final String correlationText;

    Selector(String given) throws JMSException {
        text = given == null || given.isBlank() ? null : given;
        var terms = text == null ? Map.<String, String>of() : terms(text);
        var messageText = terms.get(MESSAGE_ID);
        correlationText = terms.get(CORRELATION_ID);
        try {
            messageId = messageText == null ? null : Ids.toField(messageText);
            correlationId = correlationText == null ? null : Ids.toField(correlationText);
            // To the queue manager, an id of zeros matches any.
            isExact = (messageId == null || !Ids.isNone(messageId))
                && (correlationText == null || Ids.isWhole(correlationText));
        } catch (MessageFormatException error) {
            throw Errors.caused(new InvalidSelectorException(error.getMessage()), error);
        }
    }

    /** A descriptor for a get, which {@code gmo} is told to match. */
    Md toMd(Gmo gmo) throws Failure {
        gmo.matchOptions((messageId == null ? 0 : MQC.MQMO_MATCH_MSG_ID)
            | (correlationId == null ? 0 : MQC.MQMO_MATCH_CORREL_ID));
        return new Md().version(MQC.MQMD_VERSION_2).msgId(messageId).correlId(correlationId);
    }

    /** Whether a message that the queue manager matched is really selected. */
    boolean accepts(Md md, Map<String, Object> properties) {
        if (isExact) {
            return true;
        }
        if (messageId != null && !Arrays.equals(messageId, md.msgId())) {
            return false;
        }
        if (correlationText == null) {
            return true;
        }
        // A program without JMS can echo only the 24 bytes.
        return properties.get(Names.RFH_CORRELATION_ID) instanceof String id && !Ids.isHex(id)
            ? id.equals(correlationText)
            : !Ids.isNone(correlationId);
    }

    private static Map<String, String> terms(String text) throws InvalidSelectorException {
        var match = SYNTAX.matcher(text);
        if (text.length() > MQC.MQ_SELECTOR_LENGTH || !match.matches()
            || match.group(1).equals(match.group(3))) {
            throw new InvalidSelectorException("a selector must be " + MESSAGE_ID + " = '...', "
                + CORRELATION_ID + " = '...', or both with AND between");
        }
        var terms = new HashMap<String, String>();
        for (int group = 1; group < match.groupCount() && match.group(group) != null; group += 2) {
            terms.put(match.group(group), match.group(group + 1).replace("''", "'"));
        }
        return terms;
    }
}
