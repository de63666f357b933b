package mqlet.mq;

import java.io.CharConversionException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import mqlet.internal.Buffer;
import mqlet.internal.Failure;
import mqlet.internal.Got;
import mqlet.internal.Md;
import mqlet.internal.Text;

/**
 * A message: its descriptor, and its data with one cursor to read and write at. Numbers follow
 * {@link #encoding} and strings {@link #characterSet}; a character that cannot be converted is an
 * error. A message is for one thread at a time.
 */
public class MQMessage extends MQMessageDescriptor implements DataInput, DataOutput {
    /** The most bytes of a character, with a shift or a byte-order mark before it. */
    private static final int LONGEST_CHARACTER = 6;

    Buffer data = new Buffer();
    private int totalLength;

    /** An empty message. */
    public MQMessage() {
    }

    /** The length that the last message got had on its queue, even if it was too long to get. */
    public int getTotalMessageLength() {
        return totalLength;
    }

    /** The length of the data. */
    public int getMessageLength() throws IOException {
        return data.length();
    }

    /** How many bytes are after the cursor. */
    public int getDataLength() throws IOException {
        return data.remaining();
    }

    /** Where the cursor is. */
    public int getDataOffset() throws IOException {
        return data.position();
    }

    /** Moves the cursor. */
    public void setDataOffset(int offset) throws IOException {
        data.seek(offset);
    }

    /** Moves the cursor. */
    public void seek(int position) throws IOException {
        data.seek(position);
    }

    /** Drops the data, and keeps the descriptor. */
    public void clearMessage() throws IOException {
        data = new Buffer();
    }

    /** Makes room for this many bytes, and drops any data beyond them. No get needs it. */
    public void resizeBuffer(int size) throws IOException {
        if (size < 0) {
            throw new IOException("the size " + size + " is negative");
        }
        data.resize(size);
    }

    @Override
    public int skipBytes(int count) throws IOException {
        data.take(count);
        return count;
    }

    @Override
    public void readFully(byte[] bytes) throws IOException {
        data.read(bytes, 0, bytes.length);
    }

    @Override
    public void readFully(byte[] bytes, int offset, int length) throws IOException {
        data.read(bytes, offset, length);
    }

    @Override
    public boolean readBoolean() throws IOException {
        return readByte() != 0;
    }

    @Override
    public byte readByte() throws IOException {
        return (byte) readUnsignedByte();
    }

    @Override
    public int readUnsignedByte() throws IOException {
        return (int) data.readInteger(Byte.BYTES, encoding);
    }

    @Override
    public short readShort() throws IOException {
        return (short) readUnsignedShort();
    }

    @Override
    public int readUnsignedShort() throws IOException {
        return (int) data.readInteger(Short.BYTES, encoding);
    }

    @Override
    public char readChar() throws IOException {
        return (char) readUnsignedShort();
    }

    @Override
    public int readInt() throws IOException {
        return (int) data.readInteger(Integer.BYTES, encoding);
    }

    @Override
    public long readLong() throws IOException {
        return data.readInteger(Long.BYTES, encoding);
    }

    @Override
    public float readFloat() throws IOException {
        return Float.intBitsToFloat((int) data.readFloat(Float.BYTES, encoding));
    }

    @Override
    public double readDouble() throws IOException {
        return Double.longBitsToDouble(data.readFloat(Double.BYTES, encoding));
    }

    @Override
    public String readUTF() throws IOException {
        return data.readUtf();
    }

    /** The same as {@link #readShort}. */
    public short readInt2() throws IOException {
        return readShort();
    }

    /** The same as {@link #readUnsignedShort}. */
    public int readUInt2() throws IOException {
        return readUnsignedShort();
    }

    /** The same as {@link #readInt}. */
    public int readInt4() throws IOException {
        return readInt();
    }

    /** The same as {@link #readLong}. */
    public long readInt8() throws IOException {
        return readLong();
    }

    /** Reads this many bytes as text. */
    public String readStringOfByteLength(int length) throws IOException {
        int start = data.take(length);
        data.seek(start);
        var text = decode(length);
        data.take(length);
        return text;
    }

    /** Reads this many characters, which may be more bytes. */
    public String readString(int length) throws IOException {
        // No character is shorter than a byte, so this never reads too far.
        int size = length;
        int cuts = 0;
        while (size >= 0 && size <= data.remaining()) {
            try {
                var text = decode(size);
                if (text.length() >= length) {
                    data.take(size);
                    return text;
                }
                size += length - text.length();
                cuts = 0;
            } catch (CharConversionException error) {
                if (++cuts == LONGEST_CHARACTER || ++size > data.remaining()) {
                    throw error;
                }
            }
        }
        throw new EOFException("fewer than " + length + " characters are left");
    }

    /** Reads text up to a line feed, a carriage return or both. Null at the end of the data. */
    @Override
    public String readLine() throws IOException {
        if (data.remaining() == 0) {
            return null;
        }
        var feed = encode("\n");
        var carriageReturn = encode("\r");
        int start = data.position();
        int end = start;
        while (end < data.length() && !data.has(feed, end) && !data.has(carriageReturn, end)) {
            end += feed.length;
        }
        var line = readStringOfByteLength(Math.min(end, data.length()) - start);
        for (var ending : new byte[][] {carriageReturn, feed}) {
            if (data.has(ending, data.position())) {
                data.take(ending.length);
            }
        }
        return line;
    }

    @Override
    public void write(int value) throws IOException {
        data.writeInteger(value, Byte.BYTES, encoding);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        data.write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        data.write(bytes, offset, length);
    }

    @Override
    public void writeBoolean(boolean value) throws IOException {
        write(value ? 1 : 0);
    }

    @Override
    public void writeByte(int value) throws IOException {
        write(value);
    }

    @Override
    public void writeShort(int value) throws IOException {
        data.writeInteger(value, Short.BYTES, encoding);
    }

    @Override
    public void writeChar(int value) throws IOException {
        writeShort(value);
    }

    @Override
    public void writeInt(int value) throws IOException {
        data.writeInteger(value, Integer.BYTES, encoding);
    }

    @Override
    public void writeLong(long value) throws IOException {
        data.writeInteger(value, Long.BYTES, encoding);
    }

    @Override
    public void writeFloat(float value) throws IOException {
        data.writeFloat(Float.floatToIntBits(value), Float.BYTES, encoding);
    }

    @Override
    public void writeDouble(double value) throws IOException {
        data.writeFloat(Double.doubleToLongBits(value), Double.BYTES, encoding);
    }

    @Override
    public void writeBytes(String text) throws IOException {
        for (char character : text.toCharArray()) {
            write(character);
        }
    }

    @Override
    public void writeChars(String text) throws IOException {
        for (char character : text.toCharArray()) {
            writeChar(character);
        }
    }

    @Override
    public void writeUTF(String text) throws IOException {
        data.writeUtf(text);
    }

    /** The same as {@link #writeShort}. */
    public void writeInt2(int value) throws IOException {
        writeShort(value);
    }

    /** The same as {@link #writeInt}. */
    public void writeInt4(int value) throws IOException {
        writeInt(value);
    }

    /** The same as {@link #writeLong}. */
    public void writeInt8(long value) throws IOException {
        writeLong(value);
    }

    /** Writes text, with no length and no end mark. */
    public void writeString(String text) throws IOException {
        write(encode(text));
    }

    final void fill(Md md, Got got) {
        fill(md);
        totalLength = got.fullLength();
    }

    private byte[] encode(String text) throws CharConversionException {
        try {
            return Text.encode(text, characterSet, encoding);
        } catch (Failure failure) {
            throw new CharConversionException(failure.getMessage());
        }
    }

    /** The text in the next bytes. The cursor stays. */
    private String decode(int size) throws CharConversionException {
        try {
            return Text.decode(data.array(), data.position(), size, characterSet, encoding);
        } catch (Failure failure) {
            throw new CharConversionException(failure.getMessage());
        }
    }
}
