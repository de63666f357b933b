package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.XAQueueSession;
import javax.transaction.xa.XAResource;
import mqlet.internal.Failure;

/** A session whose work a transaction manager ends. Outside a transaction it refuses messages. */
final class JmsXaSession extends JmsSession implements XAQueueSession {
    private final XAResource resource = new JmsXaResource(this);

    JmsXaSession(JmsConnection connection) throws JMSException {
        super(connection, SESSION_TRANSACTED);
        try {
            mqi.xaOpen();
        } catch (Failure failure) {
            mqi.abandon();
            throw Errors.of(failure);
        }
    }

    @Override
    public XAResource getXAResource() {
        return resource;
    }

    @Override
    public Session getSession() throws JMSException {
        return getQueueSession();
    }

    @Override
    public QueueSession getQueueSession() throws JMSException {
        checkOpen();
        return this;
    }

    @Override
    public void commit() throws JMSException {
        throw managed();
    }

    @Override
    public void rollback() throws JMSException {
        throw managed();
    }

    /** The move lasts when the branch commits. */
    @Override
    void settleMove() {
    }

    private static JMSException managed() {
        return new TransactionInProgressException("only the transaction manager may do that");
    }
}
