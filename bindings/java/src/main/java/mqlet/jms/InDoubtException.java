package mqlet.jms;

import jakarta.jms.JMSException;

/** A send or a commit that may have taken effect. Repeating it may double a message. */
public class InDoubtException extends JMSException {
    private static final long serialVersionUID = 1L;

    InDoubtException(String text, String errorCode) {
        super(text, errorCode);
    }
}
