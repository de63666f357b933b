package mqlet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import mqlet.mq.MQC;

/** Several values in one array, to cross into Rust: big-endian numbers, bytes after a length. */
final class Packet {
    private final Buffer buffer = new Buffer();

    Packet number(long value, int size) {
        buffer.writeInteger(value, size, MQC.MQENC_INTEGER_NORMAL);
        return this;
    }

    Packet bytes(byte[] value) {
        number(value.length, Integer.BYTES);
        buffer.write(value, 0, value.length);
        return this;
    }

    Packet text(String value) throws Failure {
        return bytes(Text.utf8(value));
    }

    byte[] toArray() {
        return buffer.toArray();
    }

    static byte[] readBytes(ByteBuffer packet) {
        var bytes = new byte[packet.getInt()];
        packet.get(bytes);
        return bytes;
    }

    static String readText(ByteBuffer packet) {
        return new String(readBytes(packet), UTF_8);
    }
}
