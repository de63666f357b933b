package mqlet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import mqlet.mq.MQC;

/** Strings to and from a message's character set. No character is ever replaced. */
public final class Text {
    /** The CCSID of UTF-8, which is the client's own. */
    public static final int UTF8 = 1208;

    private Text() {
    }

    /** The default stands for UTF-8, and must say so: a queue manager would put in its own. */
    public static int resolve(int ccsid) {
        return ccsid == MQC.MQCCSI_Q_MGR ? UTF8 : ccsid;
    }

    public static byte[] encode(String text, int ccsid, int encoding) throws Failure {
        return isUtf8(ccsid) ? utf8(text) : Native.convert(utf8(text), UTF8, ccsid, encoding);
    }

    public static String decode(byte[] bytes, int offset, int length, int ccsid, int encoding)
        throws Failure {
        if (isUtf8(ccsid)) {
            var text = new String(bytes, offset, length, UTF_8);
            // Java puts this character in place of bad bytes. Rust tells them from the real one.
            if (text.indexOf('\ufffd') < 0) {
                return text;
            }
        }
        var part = Arrays.copyOfRange(bytes, offset, offset + length);
        return new String(Native.convert(part, resolve(ccsid), UTF8, encoding), UTF_8);
    }

    public static byte[] utf8(String text) throws Failure {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && text.codePointAt(i++) <= 0xffff) {
                throw new Failure(MQC.MQRC_NOT_CONVERTED, "the text has half a surrogate pair");
            }
        }
        return text.getBytes(UTF_8);
    }

    private static boolean isUtf8(int ccsid) {
        return resolve(ccsid) == UTF8;
    }
}
