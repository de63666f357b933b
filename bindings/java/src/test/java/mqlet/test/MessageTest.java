package mqlet.test;

import static org.junit.jupiter.api.Assertions.*;

import java.io.CharConversionException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import mqlet.mq.MQC;
import mqlet.mq.MQMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our message and constants beside IBM's. */
class MessageTest {
    @ParameterizedTest
    @CsvSource({"273, 1208, aé世😀", "546, 819, aé", "273, 37, aé", "546, 943, aあ世",
        "273, 1200, aé世"})
    void dataIsWrittenAndReadAsByIbmsClass(int encoding, int ccsid, String text) throws Exception {
        var theirs = new com.ibm.mq.MQMessage();
        var ours = new MQMessage();
        theirs.encoding = ours.encoding = encoding;
        theirs.characterSet = ours.characterSet = ccsid;
        theirs.writeString(text);
        ours.writeString(text);
        write(theirs);
        write(ours);
        theirs.seek(0);
        ours.seek(0);
        assertArrayEquals(
            read(theirs, theirs.getMessageLength()), read(ours, ours.getMessageLength()));

        ours.seek(0);
        assertEquals(text, ours.readString(text.length()));
        assertEquals(List.of(true, (short) -2, '世', 3, -4L, 1.5f, -2.5, "é\0"),
            List.of(ours.readBoolean(), ours.readInt2(), ours.readChar(), ours.readInt4(),
                ours.readInt8(), ours.readFloat(), ours.readDouble(), ours.readUTF()));
        assertThrows(EOFException.class, ours::readByte);
    }

    @ParameterizedTest
    @CsvSource({"1208", "500", "1200"})
    void linesEndInThreeWays(int ccsid) throws Exception {
        var message = new MQMessage();
        message.characterSet = ccsid;
        message.writeString("a\r\nb\ré\n\nd");
        message.seek(0);
        for (var line : Arrays.asList("a", "b", "é", "", "d", null)) {
            assertEquals(line, message.readLine());
        }
    }

    @Test
    void noCharacterIsReplaced() throws Exception {
        var message = new MQMessage();
        message.write(new byte[] {'a', (byte) 0xff});
        message.seek(0);
        assertThrows(CharConversionException.class, () -> message.readString(2));
        assertThrows(CharConversionException.class, () -> message.readStringOfByteLength(2));
        assertThrows(EOFException.class, () -> message.readString(3));
        message.characterSet = 819;
        assertThrows(CharConversionException.class, () -> message.writeString("世"));
        assertEquals(0, message.getDataOffset());
    }

    @Test
    void constantsHaveIbmsValues() throws Exception {
        var ours = new HashMap<String, Object>();
        for (var field : MQC.class.getFields()) {
            ours.put(field.getName(), field.get(null));
        }
        var different = new ArrayList<String>();
        int compared = 0;
        for (var theirs : com.ibm.mq.constants.CMQC.class.getFields()) {
            var name = theirs.getName();
            // These grow with each release of IBM's, or name its platform.
            if (ours.containsKey(name) && !name.matches(".*_(CURRENT_.*|LAST_USED)|MQPL_NATIVE")) {
                compared++;
                if (!Objects.deepEquals(theirs.get(null), ours.get(name))) {
                    different.add(name + ": " + theirs.get(null) + ", " + ours.get(name));
                }
            }
        }
        assertEquals(List.of(), different);
        assertTrue(compared > 1_000, compared + " constants");
    }

    private static void write(DataOutput message) throws IOException {
        message.writeBoolean(true);
        message.writeShort(-2);
        message.writeChar('世');
        message.writeInt(3);
        message.writeLong(-4);
        message.writeFloat(1.5f);
        message.writeDouble(-2.5);
        message.writeUTF("é\0");
    }

    private static byte[] read(DataInput message, int length) throws IOException {
        var bytes = new byte[length];
        message.readFully(bytes);
        return bytes;
    }
}
