package mqlet.mq;

import java.io.IOException;
import java.io.OutputStreamWriter;
import mqlet.internal.Failure;

/** A call that failed, or that ended with a warning. */
public class MQException extends Exception implements MQReasons {
    /** Where each one is reported as it is thrown, except for 2033. Null turns that off. */
    public static volatile OutputStreamWriter log = new OutputStreamWriter(System.err);

    private static final long serialVersionUID = 1L;

    /** {@code MQCC_FAILED}, or {@code MQCC_WARNING} for a call that took effect. */
    public int completionCode;
    /** One of the {@code MQRC_} codes. */
    public int reasonCode;
    /** The object whose method threw it. */
    public transient Object exceptionSource;

    private boolean isInDoubt;

    /** An exception whose message explains its reason code. */
    public MQException(int completionCode, int reasonCode, Object source) {
        this(completionCode, reasonCode, source, Failure.explain(reasonCode));
    }

    /** An exception with a message of its own. */
    public MQException(int completionCode, int reasonCode, Object source, String explanation) {
        super(explanation);
        this.completionCode = completionCode;
        this.reasonCode = reasonCode;
        exceptionSource = source;
    }

    /** Whether the call may have taken effect. Repeating it may then double a message. */
    public boolean isInDoubt() {
        return isInDoubt;
    }

    static MQException of(Failure failure, Object source) {
        var exception = new MQException(MQCC_FAILED, failure.reason, source, failure.getMessage());
        exception.isInDoubt = failure.isInDoubt;
        return exception.logged();
    }

    /** Throws a call's warning, if it had one. */
    static void warn(int reason, Object source) throws MQException {
        if (reason != MQRC_NONE) {
            throw new MQException(MQCC_WARNING, reason, source).logged();
        }
    }

    private MQException logged() {
        var writer = log;
        if (writer != null) {
            try {
                writer.write(this + System.lineSeparator());
                writer.flush();
            } catch (IOException error) {
                addSuppressed(error);
            }
        }
        return this;
    }
}
