package mqlet.jms;

import static mqlet.mq.MQReasons.*;

import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.TransactionRolledBackException;
import mqlet.internal.Failure;
import mqlet.mq.MQException;

/** The exceptions of JMS for the failures of MQ. Their error code is the reason's number. */
final class Errors {
    private Errors() {
    }

    static JMSException of(Failure failure) {
        var text = failure.getMessage();
        var code = Integer.toString(failure.reason);
        if (failure.isInDoubt) {
            return linked(new InDoubtException(text, code), failure);
        }
        return linked(switch (failure.reason) {
            case MQRC_UNKNOWN_OBJECT_NAME, MQRC_UNKNOWN_ALIAS_BASE_Q, MQRC_UNKNOWN_REMOTE_Q_MGR,
                MQRC_OBJECT_NAME_ERROR, MQRC_Q_DELETED ->
                new InvalidDestinationException(text, code);
            case MQRC_NOT_AUTHORIZED, MQRC_SECURITY_ERROR -> new JMSSecurityException(text, code);
            case MQRC_BACKED_OUT -> new TransactionRolledBackException(text, code);
            case MQRC_Q_FULL, MQRC_Q_SPACE_NOT_AVAILABLE, MQRC_HANDLE_NOT_AVAILABLE,
                MQRC_SYNCPOINT_LIMIT_REACHED, MQRC_MAX_CONNS_LIMIT_REACHED ->
                new ResourceAllocationException(text, code);
            case MQRC_MD_ERROR, MQRC_NOT_CONVERTED, MQRC_SOURCE_CCSID_ERROR,
                MQRC_PROPERTY_NAME_ERROR, MQRC_PROPERTY_NAME_LENGTH_ERR ->
                new MessageFormatException(text, code);
            case MQRC_HCONN_ERROR, MQRC_SYNCPOINT_NOT_AVAILABLE ->
                new IllegalStateException(text, code);
            default -> new JMSException(text, code);
        }, failure);
    }

    /** A commit that is not in doubt and has failed leaves nothing that could be committed. */
    static JMSException ofCommit(Failure failure) {
        var code = Integer.toString(failure.reason);
        return failure.isInDoubt
            ? of(failure)
            : linked(new TransactionRolledBackException(failure.getMessage(), code), failure);
    }

    static boolean endsConnection(Failure failure) {
        return switch (failure.reason) {
            case MQRC_CONNECTION_BROKEN, MQRC_CONNECTION_QUIESCING, MQRC_Q_MGR_QUIESCING,
                MQRC_Q_MGR_STOPPING, MQRC_RECONNECT_FAILED, MQRC_HCONN_ERROR -> true;
            default -> false;
        };
    }

    static JMSException unsupported(String what) {
        return new JMSException("mqlet has no " + what);
    }

    /** What JMS has a point-to-point connection or session throw. */
    static IllegalStateException noTopics() {
        return new IllegalStateException("mqlet has no topics");
    }

    /** Looked up late, since that starts the JVM's logging. */
    static System.Logger logger() {
        return System.getLogger("mqlet.jms");
    }

    /** A log that fails must not end a delivery half-way. The cause may be null. */
    static void warn(String text, Throwable cause) {
        try {
            logger().log(System.Logger.Level.WARNING, text, cause);
        } catch (RuntimeException error) {
            System.err.println("mqlet: cannot log a warning: " + error.getClass().getName());
        }
    }

    static <T extends JMSException> T caused(T exception, Exception cause) {
        exception.setLinkedException(cause);
        exception.initCause(cause);
        return exception;
    }

    private static JMSException linked(JMSException exception, Failure failure) {
        return caused(exception, new MQException(MQCC_FAILED, failure.reason, null));
    }
}
