package mqlet.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;

/** An MQI structure as Rust holds it: little-endian integers and ISO 8859-1 text. */
public abstract class Structure {
    final byte[] bytes;
    private final int misfitReason;

    Structure(byte[] bytes, int misfitReason) {
        this.bytes = bytes;
        this.misfitReason = misfitReason;
    }

    final int getInt(int offset) {
        return bytes[offset] & 0xff | (bytes[offset + 1] & 0xff) << 8
            | (bytes[offset + 2] & 0xff) << 16 | bytes[offset + 3] << 24;
    }

    final void setInt(int offset, int value) {
        bytes[offset] = (byte) value;
        bytes[offset + 1] = (byte) (value >> 8);
        bytes[offset + 2] = (byte) (value >> 16);
        bytes[offset + 3] = (byte) (value >> 24);
    }

    /** The text with its padding. */
    @SuppressWarnings("deprecation") // It reads ISO 8859-1, and is small enough to be inlined.
    final String getText(int offset, int size) {
        return new String(bytes, 0, offset, size);
    }

    /** Pads with blanks. Null is no text. */
    final void setText(int offset, int size, String value, String field) throws Failure {
        var text = value == null ? "" : value;
        if (text.length() > size) {
            text = text.stripTrailing();
            checkFits(text.length(), size, field);
        }
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character > 0xff) {
                throw new Failure(misfitReason, field + " has a character outside ISO 8859-1");
            }
            bytes[offset + i] = (byte) character;
        }
        Arrays.fill(bytes, offset + text.length(), offset + size, (byte) ' ');
    }

    final byte[] getBytes(int offset, int size) {
        return Arrays.copyOfRange(bytes, offset, offset + size);
    }

    /** Pads with zeros. Null is all zeros. */
    final void setBytes(int offset, int size, byte[] value, String field) throws Failure {
        Arrays.fill(bytes, offset, offset + size, (byte) 0);
        if (value != null) {
            checkFits(value.length, size, field);
            System.arraycopy(value, 0, bytes, offset, value.length);
        }
    }

    private void checkFits(int length, int size, String field) throws Failure {
        if (length > size) {
            throw new Failure(misfitReason, field + " has room for " + size + ", not " + length);
        }
    }

    static byte[] latin1(String text) {
        return text.getBytes(ISO_8859_1);
    }

    /** The structure's name, then a line for each pair of a field's name and its value. */
    static String show(String name, Object... fields) {
        var text = new StringBuilder("*** ").append(name);
        for (int i = 0; i < fields.length; i += 2) {
            text.append("\n    ").append(fields[i]).append(" = ")
                .append(Tracer.show(fields[i + 1]));
        }
        return text.toString();
    }

    /** Structures of one kind, end to end. */
    static byte[] join(List<? extends Structure> records) {
        var joined = new Buffer();
        records.forEach(record -> joined.write(record.bytes, 0, record.bytes.length));
        return joined.toArray();
    }

    /** The reverse of {@link #join}. */
    static void split(byte[] joined, List<? extends Structure> records) {
        int offset = 0;
        for (var record : records) {
            System.arraycopy(joined, offset, record.bytes, 0, record.bytes.length);
            offset += record.bytes.length;
        }
    }
}
