package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.HexFormat;
import mqlet.internal.Failure;
import mqlet.internal.Text;
import mqlet.mq.MQC;

/** Message, correlation and group ids: strings in JMS, and 24 bytes in the descriptor. */
final class Ids {
    static final int LENGTH = MQC.MQ_MSG_ID_LENGTH;

    private static final String PREFIX = "ID:";
    private static final byte[] NONE = new byte[LENGTH];

    private Ids() {
    }

    static String toText(byte[] id) {
        return PREFIX + HexFormat.of().formatHex(id);
    }

    /** Null for an id of zeros. */
    static String toTextOrNull(byte[] id) {
        return isNone(id) ? null : toText(id);
    }

    static boolean isNone(byte[] id) {
        return Arrays.equals(id, NONE);
    }

    static boolean isHex(String id) {
        return id.startsWith(PREFIX);
    }

    /** Whether the descriptor's 24 bytes tell this id from all others. */
    static boolean isWhole(String id) throws JMSException {
        var field = toField(id);
        return !isNone(field) && (isHex(id) || field[LENGTH - 1] == 0);
    }

    /** The bytes that the digits after {@code ID:} spell, or else the first 24 of the UTF-8. */
    static byte[] toField(String id) throws JMSException {
        try {
            if (!isHex(id)) {
                return Arrays.copyOf(Text.utf8(id), LENGTH);
            }
            var bytes = HexFormat.of().parseHex(id, PREFIX.length(), id.length());
            if (bytes.length <= LENGTH) {
                return Arrays.copyOf(bytes, LENGTH);
            }
            throw new IllegalArgumentException("there are " + bytes.length + " bytes");
        } catch (IllegalArgumentException error) {
            var text = "an id that starts with ID: must go on with up to 24 bytes in hex";
            throw Errors.caused(new MessageFormatException(text), error);
        } catch (Failure failure) {
            throw Errors.of(failure);
        }
    }
}
