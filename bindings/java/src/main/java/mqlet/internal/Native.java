package mqlet.internal;

import java.nio.ByteBuffer;

/**
 * The methods that the Rust library implements. Each call to the queue manager is one of them.
 * Connections and objects are numbers, never pointers; structures are their canonical bytes, and
 * text is UTF-8. An {@code int} result is the reason for a warning, or 0.
 */
final class Native {
    static {
        NativeLibrary.load();
    }

    private Native() {
    }

    static native ByteBuffer newFrame() throws Failure;

    static native long connect(byte[] settings, ByteBuffer frame) throws Failure;

    static native long connectBeside(long other, ByteBuffer frame) throws Failure;

    static native void disconnect(long connection) throws Failure;

    static native void abandon(long connection);

    static native void interrupt(long connection);

    static native void withdrawInterrupt(long connection);

    static native byte[] queueManagerName(long connection) throws Failure;

    static native void begin(long connection) throws Failure;

    static native int commit(long connection) throws Failure;

    static native int backout(long connection) throws Failure;

    static native long open(long connection, byte[] od, int options) throws Failure;

    static native int close(long connection, long object, int options) throws Failure;

    static native int put(long connection, long object, byte[] od, long context,
        byte[] properties, byte[] data, int length) throws Failure;

    static native byte[] get(long connection, long object, int limit, boolean forJms)
        throws Failure;

    static native long openList(long connection, byte[] od, int options, byte[] queues,
        byte[] results) throws Failure;

    static native int putList(long connection, long object, byte[] md, byte[] pmo, long context,
        byte[] data, int length, byte[] queues, byte[] records, byte[] results) throws Failure;

    static native int inquire(long connection, long object, int[] selectors, int[] integers,
        byte[] characters) throws Failure;

    static native int set(long connection, long object, int[] selectors, int[] integers,
        byte[] characters) throws Failure;

    static native byte[] inquireText(long connection, long object, int selector) throws Failure;

    static native void setText(long connection, long object, int selector, byte[] text)
        throws Failure;

    static native void xaOpen(long connection) throws Failure;

    static native int xa(long connection, int verb, byte[] xid, int flags) throws Failure;

    static native byte[] xaRecover(long connection) throws Failure;

    static native byte[] convert(byte[] text, int from, int to, int encoding) throws Failure;

    static native byte[] explain(int reason);
}
