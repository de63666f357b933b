package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;

/** Also makes connections whose sessions a JTA transaction manager can enlist. */
public class MQXAConnectionFactory extends MQConnectionFactory implements XAQueueConnectionFactory {
    private static final long serialVersionUID = 1L;

    /** A factory with nothing set. */
    public MQXAConnectionFactory() {
    }

    @Override
    public XAConnection createXAConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public XAConnection createXAConnection(String user, String password) throws JMSException {
        return connect(user, password);
    }

    @Override
    public XAQueueConnection createXAQueueConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public XAQueueConnection createXAQueueConnection(String user, String password)
        throws JMSException {
        return connect(user, password);
    }

    @Override
    public XAJMSContext createXAContext() {
        throw noContext();
    }

    @Override
    public XAJMSContext createXAContext(String user, String password) {
        throw noContext();
    }
}
