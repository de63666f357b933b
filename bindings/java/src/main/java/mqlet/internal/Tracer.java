package mqlet.internal;

import java.util.HexFormat;
import java.util.function.Consumer;

/**
 * Reports calls. Level 1 shows their start, end and failure; 2 adds their values, 3 their
 * structures and 4 the start of each message.
 */
public final class Tracer {
    private static final int MOST_DATA = 64;

    private volatile Target target;

    /** How much is reported, and where. */
    private record Target(int level, Consumer<String> sink) {
    }

    /** Level 0 turns it off. */
    public void set(int level, Consumer<String> sink) {
        target = level == 0 ? null : new Target(level, sink);
    }

    boolean isOn() {
        return target != null;
    }

    /** Reports one end of a call, with those of its values that the level asks for. */
    void report(long connection, String call, String event, Object... values) {
        var current = target;
        if (current == null) {
            return;
        }
        var text = new StringBuilder(show(Thread.currentThread().getName()));
        text.append(" # ").append(call).append(' ').append(event);
        text.append(" Hconn = ").append(connection);
        for (var value : values) {
            if (value instanceof Failure failure) {
                text.append(": ").append(show(failure.getMessage()));
            } else if (value instanceof Structure) {
                text.append(current.level() >= 3 ? "\n" + value : "");
            } else if (value instanceof Buffer data) {
                text.append(current.level() >= 4 ? showData(data) : "");
            } else if (value instanceof Got got) {
                text.append(current.level() >= 4 ? showData(got.body()) : "");
            } else if (value != null && current.level() >= 2) {
                text.append(" Value = ").append(show(value));
            }
        }
        try {
            current.sink().accept(text.toString());
        } catch (RuntimeException error) {
            // The call may have taken effect, and its caller must hear of that.
            target = null;
            System.err.println("mqlet: the trace has stopped: " + show(error));
        }
    }

    /** Bytes as hex digits, and text that cannot forge a line or drive a terminal. */
    static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value.toString().stripTrailing().replaceAll("\\p{Cc}", "\ufffd");
    }

    private static String showData(Buffer data) {
        return "\nmessage size: " + data.length() + "\nmessage: "
            + HexFormat.of().formatHex(data.array(), 0, Math.min(data.length(), MOST_DATA));
    }
}
