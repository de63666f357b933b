package mqlet.mq;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import mqlet.internal.Tracer;
import mqlet.internal.Version;

/** What holds for every connection of these classes. */
public class MQEnvironment {
    /** The product and its version. */
    @SuppressWarnings("checkstyle:constantname")
    public static final String version_notice = "mqlet " + Version.TEXT;

    static final Tracer TRACER = new Tracer();

    /** All its members are static, so no program needs one. */
    public MQEnvironment() {
    }

    /** Traces to standard error. */
    public static void enableTracing(int level) {
        enableTracing(level, System.err);
    }

    /**
     * Traces every call to a queue manager. Level 1 shows its start, end and failure; 2 adds its
     * values, 3 its structures, and 4 and 5 the start of its message.
     */
    public static void enableTracing(int level, OutputStream stream) {
        if (level < 1 || level > 5) {
            throw new IllegalArgumentException("the level of a trace is 1 to 5, not " + level);
        }
        TRACER.set(level, new PrintStream(stream, true, StandardCharsets.UTF_8)::println);
    }

    /** Ends the trace. Its stream stays open. */
    public static void disableTracing() {
        TRACER.set(0, null);
    }
}
