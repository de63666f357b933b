package mqlet.jms;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import mqlet.internal.Buffer;

/** A message of bytes. Its numbers follow its encoding, which by default is Java's. */
final class JmsBytesMessage extends JmsMessage implements BytesMessage {
    private Buffer data;
    /** A body of a kind that only other providers can read keeps its kind when it is sent on. */
    private String domain;

    JmsBytesMessage() {
        this(new Buffer(), Names.BYTES_BODY);
    }

    JmsBytesMessage(Buffer data, String domain) {
        this.data = data;
        this.domain = domain;
    }

    @Override
    public long getBodyLength() throws JMSException {
        return readable().length();
    }

    @Override
    public void reset() {
        isBodyReadOnly = true;
        data.rewind();
    }

    @Override
    public void clearBody() {
        super.clearBody();
        data = new Buffer();
        domain = Names.BYTES_BODY;
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return readInteger(1) != 0;
    }

    @Override
    public byte readByte() throws JMSException {
        return (byte) readInteger(Byte.BYTES);
    }

    @Override
    public int readUnsignedByte() throws JMSException {
        return (int) readInteger(Byte.BYTES);
    }

    @Override
    public short readShort() throws JMSException {
        return (short) readInteger(Short.BYTES);
    }

    @Override
    public int readUnsignedShort() throws JMSException {
        return (int) readInteger(Short.BYTES);
    }

    @Override
    public char readChar() throws JMSException {
        return (char) readInteger(Character.BYTES);
    }

    @Override
    public int readInt() throws JMSException {
        return (int) readInteger(Integer.BYTES);
    }

    @Override
    public long readLong() throws JMSException {
        return readInteger(Long.BYTES);
    }

    @Override
    public float readFloat() throws JMSException {
        return Float.intBitsToFloat((int) readFloat(Float.BYTES));
    }

    @Override
    public double readDouble() throws JMSException {
        return Double.longBitsToDouble(readFloat(Double.BYTES));
    }

    @Override
    public String readUTF() throws JMSException {
        try {
            return readable().readUtf();
        } catch (IOException error) {
            throw translate(error);
        }
    }

    @Override
    public int readBytes(byte[] value) throws JMSException {
        return readBytes(value, value.length);
    }

    @Override
    public int readBytes(byte[] value, int length) throws JMSException {
        Objects.checkFromIndexSize(0, length, value.length);
        if (readable().remaining() == 0) {
            return -1;
        }
        int count = Math.min(length, data.remaining());
        try {
            data.read(value, 0, count);
        } catch (IOException error) {
            throw translate(error);
        }
        return count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        writeInteger(value ? 1 : 0, 1);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        writeInteger(value, Byte.BYTES);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        writeInteger(value, Short.BYTES);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        writeInteger(value, Character.BYTES);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        writeInteger(value, Integer.BYTES);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        writeInteger(value, Long.BYTES);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        writeFloat(Float.floatToIntBits(value), Float.BYTES);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        writeFloat(Double.doubleToLongBits(value), Double.BYTES);
    }

    @Override
    public void writeUTF(String value) throws JMSException {
        try {
            writable().writeUtf(value);
        } catch (IOException error) {
            throw translate(error);
        }
    }

    @Override
    public void writeBytes(byte[] value) throws JMSException {
        writeBytes(value, 0, value.length);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        writable().write(value, offset, length);
    }

    @Override
    public void writeObject(Object value) throws JMSException {
        Objects.requireNonNull(value);
        if (value instanceof Boolean flag) {
            writeBoolean(flag);
        } else if (value instanceof Byte number) {
            writeByte(number);
        } else if (value instanceof Short number) {
            writeShort(number);
        } else if (value instanceof Character character) {
            writeChar(character);
        } else if (value instanceof Integer number) {
            writeInt(number);
        } else if (value instanceof Long number) {
            writeLong(number);
        } else if (value instanceof Float number) {
            writeFloat(number);
        } else if (value instanceof Double number) {
            writeDouble(number);
        } else if (value instanceof String text) {
            writeUTF(text);
        } else if (value instanceof byte[] bytes) {
            writeBytes(bytes);
        } else {
            throw new MessageFormatException("a message cannot hold a " + value.getClass());
        }
    }

    @Override
    public <T> T getBody(Class<T> type) throws JMSException {
        reset();
        return super.getBody(type);
    }

    @Override
    public boolean isBodyAssignableTo(@SuppressWarnings("rawtypes") Class type) {
        return data.length() == 0 || ((Class<?>) type).isAssignableFrom(byte[].class);
    }

    @Override
    Object body() {
        return data.length() == 0 ? null : data.toArray();
    }

    @Override
    String domain() {
        return domain;
    }

    @Override
    Buffer encode(int ccsid, int encoding) {
        return data;
    }

    private long readInteger(int size) throws JMSException {
        try {
            return readable().readInteger(size, encoding());
        } catch (IOException error) {
            throw translate(error);
        }
    }

    private long readFloat(int size) throws JMSException {
        try {
            return readable().readFloat(size, encoding());
        } catch (IOException error) {
            throw translate(error);
        }
    }

    private void writeInteger(long value, int size) throws JMSException {
        writable().writeInteger(value, size, encoding());
    }

    private void writeFloat(long bits, int size) throws JMSException {
        try {
            writable().writeFloat(bits, size, encoding());
        } catch (IOException error) {
            throw translate(error);
        }
    }

    private Buffer readable() throws JMSException {
        if (!isBodyReadOnly) {
            throw new MessageNotReadableException("call reset before reading what was written");
        }
        return data;
    }

    private Buffer writable() throws JMSException {
        checkBodyIsWritable();
        return data;
    }

    private static JMSException translate(IOException error) {
        var text = error.toString();
        return Errors.caused(error instanceof EOFException
            ? new MessageEOFException(text) : new MessageFormatException(text), error);
    }
}
