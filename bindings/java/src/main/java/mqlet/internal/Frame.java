package mqlet.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import mqlet.mq.MQC;

/**
 * The memory that a connection shares with Rust, through which its puts and gets pass their
 * structures, and their data if it fits. Rust never frees it, so later connections use it again.
 */
final class Frame implements FrameLayout {
    private static final Queue<ByteBuffer> SPARE = new ConcurrentLinkedQueue<>();

    /** Null once it is another connection's. */
    private ByteBuffer memory = SPARE.poll();
    private long connection;

    /** Makes a connection that will use this memory. */
    interface Connector {
        long connect(ByteBuffer memory) throws Failure;
    }

    synchronized long connect(Connector connector) throws Failure {
        if (memory == null) {
            memory = Native.newFrame().order(ByteOrder.LITTLE_ENDIAN);
        }
        try {
            connection = connector.connect(memory);
            return connection;
        } catch (Failure failure) {
            release();
            throw failure;
        }
    }

    /** For when the connection has ended. */
    synchronized void release() {
        SPARE.add(memory);
        memory = null;
    }

    /** MQPUT to {@code object}, or with an {@code od} MQPUT1. */
    synchronized int put(long object, byte[] od, Md md, Pmo pmo, long context, byte[] properties,
        Buffer data) throws Failure {
        send(md, pmo);
        int length = data.length();
        boolean fits = length <= END - DATA;
        if (fits) {
            memory.put(DATA, data.array(), 0, length);
        }
        int warning = Native.put(
            connection, object, od, context, properties, fits ? null : data.array(), length);
        receive(md, pmo);
        return warning;
    }

    /** Null if there is no message. Otherwise {@code body} has its body. */
    synchronized Got get(long object, Md md, Gmo gmo, int limit, boolean forJms, Buffer body)
        throws Failure {
        send(md, gmo);
        var outsize = Native.get(connection, object, limit, forJms);
        int warning = memory.getInt(WARNING);
        if (warning == MQC.MQRC_NO_MSG_AVAILABLE) {
            return null;
        }
        receive(md, gmo);
        int bodyStart = memory.getInt(PROPERTIES_LENGTH);
        Map<String, Object> properties = Map.of();
        if (outsize == null) {
            body.replace(memory, DATA, memory.getInt(BODY_LENGTH));
        } else if (bodyStart == 0) {
            body.replace(outsize);
        } else {
            properties = Properties.unpack(ByteBuffer.wrap(outsize, 0, bodyStart));
            body.replace(Arrays.copyOfRange(outsize, bodyStart, outsize.length));
        }
        return new Got(warning, memory.getInt(FULL_LENGTH), properties, body);
    }

    private void send(Md md, Structure options) throws Failure {
        if (memory == null) {
            throw new Failure(MQC.MQRC_HCONN_ERROR, "the connection is closed");
        }
        memory.put(MD, md.bytes).put(OPTIONS, options.bytes);
    }

    private void receive(Md md, Structure options) {
        memory.get(MD, md.bytes).get(OPTIONS, options.bytes);
    }
}
