package mqlet.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import mqlet.mq.MQC;

/** The data of a message, with one cursor to read and write at. A failed read leaves it there. */
public final class Buffer {
    private static final byte[] EMPTY = {};

    private byte[] bytes;
    private int length;
    private int position;

    /** An empty buffer. */
    public Buffer() {
        this(EMPTY);
    }

    /** Takes over an array. */
    public Buffer(byte[] bytes) {
        this.bytes = bytes;
        length = bytes.length;
    }

    /** Takes over an array, in place of the data. */
    void replace(byte[] with) {
        bytes = with;
        length = with.length;
        position = 0;
    }

    /** Copies some bytes in place of the data. */
    void replace(ByteBuffer from, int offset, int count) {
        // An array is used again, unless it is the much larger one of an earlier message.
        if (bytes.length < count || bytes.length > from.capacity()) {
            bytes = new byte[count];
        }
        from.get(offset, bytes, 0, count);
        length = count;
        position = 0;
    }

    /** The array that starts with the data. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }

    public int length() {
        return length;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return length - position;
    }

    public void seek(int offset) throws EOFException {
        if (offset < 0 || offset > length) {
            throw new EOFException("offset " + offset + " is outside the " + length + " bytes");
        }
        position = offset;
    }

    public void rewind() {
        position = 0;
    }

    /** Makes room for exactly this much, and drops any data beyond it. */
    public void resize(int size) {
        bytes = Arrays.copyOf(bytes, size);
        length = Math.min(length, size);
        position = Math.min(position, size);
    }

    /** Whether these bytes stand at an offset. */
    public boolean has(byte[] wanted, int offset) {
        int end = offset + wanted.length;
        return end <= length && Arrays.equals(bytes, offset, end, wanted, 0, wanted.length);
    }

    /** Moves the cursor past some bytes, and gives their offset. */
    public int take(int count) throws EOFException {
        if (count < 0 || count > remaining()) {
            throw new EOFException(count + " bytes are wanted, and " + remaining() + " are left");
        }
        position += count;
        return position - count;
    }

    public void read(byte[] into, int offset, int count) throws EOFException {
        Objects.checkFromIndexSize(offset, count, into.length);
        System.arraycopy(bytes, take(count), into, offset, count);
    }

    /** Reads an unsigned integer of some bytes, in the order that an MQ encoding gives. */
    public long readInteger(int size, int encoding) throws EOFException {
        return readNumber(size, reversesIntegers(encoding));
    }

    /** Reads the bits of a floating-point number. */
    public long readFloat(int size, int encoding) throws IOException {
        return readNumber(size, reversesFloats(encoding));
    }

    /** Reads what {@link DataOutputStream#writeUTF} writes. */
    public String readUtf() throws IOException {
        var rest = new ByteArrayInputStream(bytes, position, remaining());
        var text = new DataInputStream(rest).readUTF();
        position = length - rest.available();
        return text;
    }

    public void write(byte[] from, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, from.length);
        int at = claim(count);
        System.arraycopy(from, offset, bytes, at, count);
    }

    public void writeInteger(long value, int size, int encoding) {
        writeNumber(value, size, reversesIntegers(encoding));
    }

    public void writeFloat(long bits, int size, int encoding) throws IOException {
        writeNumber(bits, size, reversesFloats(encoding));
    }

    public void writeUtf(String text) throws IOException {
        var encoded = new ByteArrayOutputStream();
        new DataOutputStream(encoded).writeUTF(text);
        write(encoded.toByteArray(), 0, encoded.size());
    }

    private long readNumber(int size, boolean isReversed) throws EOFException {
        int at = take(size);
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | bytes[at + (isReversed ? size - 1 - i : i)] & 0xff;
        }
        return value;
    }

    private void writeNumber(long value, int size, boolean isReversed) {
        int at = claim(size);
        for (int i = 0; i < size; i++) {
            bytes[at + (isReversed ? i : size - 1 - i)] = (byte) (value >> 8 * i);
        }
    }

    /** Makes room at the cursor, moves past it, and gives its offset. */
    private int claim(int count) {
        int end = Math.addExact(position, count);
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
        }
        position = end;
        length = Math.max(length, end);
        return end - count;
    }

    private static boolean reversesIntegers(int encoding) {
        return (encoding & MQC.MQENC_INTEGER_MASK) == MQC.MQENC_INTEGER_REVERSED;
    }

    private static boolean reversesFloats(int encoding) throws IOException {
        int form = encoding & MQC.MQENC_FLOAT_MASK;
        if (form > MQC.MQENC_FLOAT_IEEE_REVERSED) {
            throw new IOException("the floats of encoding " + encoding + " are not IEEE 754's");
        }
        return form == MQC.MQENC_FLOAT_IEEE_REVERSED;
    }
}
