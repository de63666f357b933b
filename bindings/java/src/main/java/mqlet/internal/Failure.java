package mqlet.internal;

import java.nio.charset.StandardCharsets;
import javax.transaction.xa.XAException;

/** A call that failed. Each API turns it into an exception of its own, which has the stack. */
public final class Failure extends Exception {
    private static final long serialVersionUID = 1L;

    /** The MQI's reason code. */
    public final int reason;
    /** Whether the call may have taken effect. */
    public final boolean isInDoubt;
    /** What a transaction manager must be told. */
    public final int xaCode;

    /** A failure that changed nothing. */
    public Failure(int reason, String detail) {
        this(reason, false, XAException.XAER_RMERR, detail + ": " + explain(reason));
    }

    /** Rust calls this one. */
    Failure(int reason, boolean isInDoubt, int xaCode, String text) {
        super(text, null, false, false);
        this.reason = reason;
        this.isInDoubt = isInDoubt;
        this.xaCode = xaCode;
    }

    /** A reason's number and name, what it means and what to try. */
    public static String explain(int reason) {
        return new String(Native.explain(reason), StandardCharsets.UTF_8);
    }
}
