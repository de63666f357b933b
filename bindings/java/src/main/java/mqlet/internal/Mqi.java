package mqlet.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.Xid;
import mqlet.mq.MQSetting;

/**
 * The MQI on one connection. Any thread may call; calls take turns. An {@code int} result is the
 * reason for a warning, or 0. A connection that becomes unreachable is backed out and closed.
 */
public final class Mqi {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long id;
    private final Frame frame;
    private final Tracer tracer;
    private final Cleaner.Cleanable abandonment;

    /** A native method with its arguments. */
    private interface Call<T> {
        T run() throws Failure;
    }

    /** The same, with no result. */
    private interface Action {
        void run() throws Failure;
    }

    /** Connects. The environment gives whatever the settings leave out. */
    public Mqi(Map<MQSetting, String> settings, Tracer tracer) throws Failure {
        this(memory -> Native.connect(packSettings(settings), memory),
            settings.get(MQSetting.QUEUE_MANAGER), tracer);
    }

    private Mqi(Frame.Connector connector, Object target, Tracer tracer) throws Failure {
        this.tracer = tracer;
        var shared = new Frame();
        long connection = call("MQCONN", () -> shared.connect(connector), target);
        id = connection;
        frame = shared;
        abandonment = CLEANER.register(this, () -> {
            Native.abandon(connection);
            shared.release();
        });
    }

    /** Makes another connection to this one's queue manager, unless that no longer answers. */
    public Mqi connectBeside() throws Failure {
        return new Mqi(memory -> Native.connectBeside(id, memory), id, tracer);
    }

    /** Commits, and ends the connection. */
    public void disconnect() throws Failure {
        try {
            run("MQDISC", () -> Native.disconnect(id));
        } finally {
            abandonment.clean();
        }
    }

    /** Backs out, and ends the connection. */
    public void abandon() {
        tracer.report(id, "MQBACK, MQDISC", "Start");
        abandonment.clean();
        tracer.report(id, "MQBACK, MQDISC", "End");
    }

    /** Makes the call that waits for a message or reconnects, or else the next, fail with 2107. */
    public void interrupt() {
        Native.interrupt(id);
    }

    /** Takes back an interrupt that no call has met. */
    public void withdrawInterrupt() {
        Native.withdrawInterrupt(id);
    }

    public String queueManagerName() throws Failure {
        return new String(Native.queueManagerName(id), ISO_8859_1);
    }

    public void begin() throws Failure {
        run("MQBEGIN", () -> Native.begin(id));
    }

    public int commit() throws Failure {
        return call("MQCMIT", () -> Native.commit(id));
    }

    public int backout() throws Failure {
        return call("MQBACK", () -> Native.backout(id));
    }

    public long open(Od od, int options) throws Failure {
        return call("MQOPEN", () -> Native.open(id, od.bytes, options), od.objectName(), options);
    }

    /** Fills in {@code results} even if it fails. */
    public long openList(Od od, int options, List<Or> queues, List<Rr> results) throws Failure {
        var rr = Structure.join(results);
        try {
            return call("MQOPEN",
                () -> Native.openList(id, od.bytes, options, Structure.join(queues), rr), options);
        } finally {
            Structure.split(rr, results);
        }
    }

    public int close(long object, int options) throws Failure {
        return call("MQCLOSE", () -> Native.close(id, object, options), object, options);
    }

    /** {@code context} is the object whose context is passed on, or 0. */
    public int put(long object, Md md, Pmo pmo, long context, Map<String, Object> properties,
        Buffer data) throws Failure {
        return call("MQPUT",
            () -> frame.put(object, null, md, pmo, context, pack(properties), data),
            object, md, pmo, data);
    }

    public int put1(Od od, Md md, Pmo pmo, Map<String, Object> properties, Buffer data)
        throws Failure {
        return call("MQPUT1", () -> frame.put(0, od.bytes, md, pmo, 0, pack(properties), data),
            od.objectName(), md, pmo, data);
    }

    /** Fills in {@code records} and {@code results} even if it fails. */
    public int putList(long object, Md md, Pmo pmo, long context, Buffer data, List<Or> queues,
        List<Pmr> records, List<Rr> results) throws Failure {
        var pmr = Structure.join(records);
        var rr = Structure.join(results);
        try {
            return call("MQPUT", () -> Native.putList(id, object, md.bytes, pmo.bytes, context,
                data.array(), data.length(), Structure.join(queues), pmr, rr),
                object, md, pmo, data);
        } finally {
            Structure.split(pmr, records);
            Structure.split(rr, results);
        }
    }

    /** Null if there is no message. One that is longer than the limit is a warning. */
    public Got get(long object, Md md, Gmo gmo, int limit, Buffer body) throws Failure {
        return get(object, md, gmo, limit, false, body);
    }

    /**
     * As {@link #get}, with the properties apart and {@code md} describing the body. Warning 2362
     * says that the message had been backed out too often and has moved, in this unit of work.
     */
    public Got getForJms(long object, Md md, Gmo gmo) throws Failure {
        return get(object, md, gmo, Integer.MAX_VALUE, true, new Buffer());
    }

    private Got get(long object, Md md, Gmo gmo, int limit, boolean forJms, Buffer body)
        throws Failure {
        return call("MQGET",
            () -> frame.get(object, md, gmo, limit, forJms, body), object, md, gmo);
    }

    public int inquire(long object, int[] selectors, int[] integers, byte[] characters)
        throws Failure {
        return call("MQINQ",
            () -> Native.inquire(id, object, selectors, integers, characters), object);
    }

    public int set(long object, int[] selectors, int[] integers, byte[] characters)
        throws Failure {
        return call("MQSET", () -> Native.set(id, object, selectors, integers, characters), object);
    }

    /** The text of one attribute, without its padding. */
    public String inquireText(long object, int selector) throws Failure {
        return call("MQINQ",
            () -> new String(Native.inquireText(id, object, selector), UTF_8), object, selector);
    }

    public void setText(long object, int selector, String text) throws Failure {
        run("MQSET", () -> Native.setText(id, object, selector, Text.utf8(text)), object, selector);
    }

    /** Hands the connection's units of work to a transaction manager. */
    public void xaOpen() throws Failure {
        run("xa OPEN", () -> Native.xaOpen(id));
    }

    /** Gives {@code XA_OK}, or for a prepare {@code XA_RDONLY}. */
    public int xa(XaVerb verb, Xid xid, int flags) throws Failure {
        var branch = new BranchId(xid);
        return call("xa " + verb,
            () -> Native.xa(id, verb.ordinal(), branch.pack(), flags), branch, flags);
    }

    /** Every prepared branch. */
    public Xid[] xaRecover() throws Failure {
        var packet = call("xa RECOVER", () -> ByteBuffer.wrap(Native.xaRecover(id)));
        var branches = new ArrayList<Xid>();
        while (packet.hasRemaining()) {
            branches.add(new BranchId(packet));
        }
        return branches.toArray(new Xid[0]);
    }

    static byte[] packSettings(Map<MQSetting, String> settings) throws Failure {
        var packet = new Packet();
        for (var setting : settings.entrySet()) {
            if (setting.getValue() != null) {
                packet.number(setting.getKey().ordinal(), 1).text(setting.getValue());
            }
        }
        return packet.toArray();
    }

    private static byte[] pack(Map<String, Object> properties) throws Failure {
        return properties.isEmpty() ? null : Properties.pack(properties);
    }

    private void run(String name, Action action, Object... values) throws Failure {
        call(name, () -> {
            action.run();
            return null;
        }, values);
    }

    private <T> T call(String name, Call<T> call, Object... values) throws Failure {
        tracer.report(id, name, "Start", values);
        try {
            var result = call.run();
            if (tracer.isOn()) {
                var all = Arrays.copyOf(values, values.length + 1);
                all[values.length] = result;
                tracer.report(id, name, "End", all);
            }
            return result;
        } catch (Failure failure) {
            tracer.report(id, name, "Error", failure);
            throw failure;
        } finally {
            // Or the cleaner might end the connection in the middle of its last call.
            Reference.reachabilityFence(this);
        }
    }
}
