package mqlet.jms;

import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XASession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.internal.Od;
import mqlet.mq.MQC;

/**
 * A connection. Each session has a channel of its own, since a channel has one unit of work. This
 * one's checks the credentials and holds the temporary queues.
 */
final class JmsConnection implements XAQueueConnection {
    final Map<String, JmsQueue> namedQueues;
    final Set<JmsSession> sessions = new CopyOnWriteArraySet<>();

    private final Mqi mqi;
    private final String modelQueue;
    private final Map<JmsTemporaryQueue, Long> temporaryQueues = new HashMap<>();
    private final Object reporting = new Object();
    private volatile ExceptionListener exceptionListener;
    private volatile String clientId;
    private volatile boolean isUsed;
    private volatile boolean isStarted;
    private volatile boolean isClosing;
    private volatile boolean isClosed;

    JmsConnection(Mqi mqi, String modelQueue, Map<String, JmsQueue> namedQueues) {
        this.mqi = mqi;
        this.modelQueue = modelQueue;
        this.namedQueues = namedQueues;
    }

    @Override
    public Session createSession() throws JMSException {
        return createSession(Session.AUTO_ACKNOWLEDGE);
    }

    @Override
    public Session createSession(int mode) throws JMSException {
        return createQueueSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    @Override
    public Session createSession(boolean isTransacted, int mode) throws JMSException {
        return createQueueSession(isTransacted, mode);
    }

    @Override
    public QueueSession createQueueSession(boolean isTransacted, int mode) throws JMSException {
        use();
        if (!isTransacted
            && (mode < Session.AUTO_ACKNOWLEDGE || mode > Session.DUPS_OK_ACKNOWLEDGE)) {
            throw new JMSException(mode + " is no way to acknowledge messages");
        }
        return add(new JmsSession(this, isTransacted ? Session.SESSION_TRANSACTED : mode));
    }

    @Override
    public XASession createXASession() throws JMSException {
        return createXAQueueSession();
    }

    @Override
    public XAQueueSession createXAQueueSession() throws JMSException {
        use();
        return add(new JmsXaSession(this));
    }

    @Override
    public String getClientID() throws JMSException {
        checkOpen();
        return clientId;
    }

    /** Only subscriptions have a use for one, so it is merely kept. */
    @Override
    public void setClientID(String id) throws JMSException {
        checkOpen();
        if (isUsed) {
            throw new IllegalStateException("the client id must be set before anything else");
        }
        if (id == null || id.isEmpty()) {
            throw new InvalidClientIDException("the client id is empty");
        }
        clientId = id;
        isUsed = true;
    }

    @Override
    public ConnectionMetaData getMetaData() throws JMSException {
        checkOpen();
        return new MetaData();
    }

    @Override
    public ExceptionListener getExceptionListener() throws JMSException {
        checkOpen();
        return exceptionListener;
    }

    @Override
    public void setExceptionListener(ExceptionListener listener) throws JMSException {
        checkOpen();
        exceptionListener = listener;
    }

    @Override
    public void start() throws JMSException {
        use();
        if (!isStarted) {
            isStarted = true;
            sessions.forEach(session -> session.turns.signal());
        }
    }

    @Override
    public void stop() throws JMSException {
        use();
        checkNotInListener();
        isStarted = false;
        sessions.forEach(session -> session.turns.signal());
    }

    @Override
    public void close() throws JMSException {
        checkNotInListener();
        // A listener may use any of the sessions until it returns.
        isClosing = true;
        sessions.forEach(session -> session.turns.signal());
        isClosed = true;
        for (var session : sessions) {
            session.close();
        }
        // Neither a temporary queue that is being made nor one to delete may wait to reconnect.
        mqi.interrupt();
        synchronized (temporaryQueues) {
            for (var queue : List.copyOf(temporaryQueues.keySet())) {
                try {
                    mqi.interrupt();
                    delete(queue);
                } catch (JMSException error) {
                    // The queue manager deletes a temporary dynamic queue by itself.
                    if (!queue.isNonPersistent) {
                        Errors.warn(queue + " is left", error);
                    }
                }
            }
            temporaryQueues.clear();
        }
        mqi.abandon();
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(Destination destination, String selector,
        ServerSessionPool pool, int maxMessages) throws JMSException {
        throw Errors.unsupported("connection consumers");
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(Queue queue, String selector,
        ServerSessionPool pool, int maxMessages) throws JMSException {
        throw Errors.unsupported("connection consumers");
    }

    @Override
    public ConnectionConsumer createSharedConnectionConsumer(Topic topic, String subscription,
        String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public ConnectionConsumer createDurableConnectionConsumer(Topic topic, String subscription,
        String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public ConnectionConsumer createSharedDurableConnectionConsumer(Topic topic,
        String subscription, String selector, ServerSessionPool pool, int maxMessages)
        throws JMSException {
        throw Errors.noTopics();
    }

    boolean isDelivering() {
        return isStarted && !isClosing;
    }

    boolean isClosing() {
        return isClosing;
    }

    /** Whether this thread runs a listener, which a stop or a close waits for. */
    boolean isInListener() {
        return sessions.stream().anyMatch(session -> session.dispatcher.isCurrentThread());
    }

    /** A channel for a session. */
    Mqi connect() throws JMSException {
        try {
            return mqi.connectBeside();
        } catch (Failure failure) {
            throw Errors.of(failure);
        }
    }

    /** Tells the exception listener, on a thread where it may close the connection. */
    void report(JMSException error) {
        var listener = exceptionListener;
        if (isClosed) {
            return;
        }
        if (listener == null) {
            Errors.warn(error.getMessage(), null);
            return;
        }
        new Thread(() -> {
            synchronized (reporting) {
                listener.onException(error);
            }
        }, "mqlet-jms-exception").start();
    }

    JmsTemporaryQueue createTemporaryQueue() throws JMSException {
        synchronized (temporaryQueues) {
            checkOpen();
            try {
                var od = new Od().objectName(modelQueue).dynamicQName("JMS*");
                long handle = mqi.open(od, MQC.MQOO_INQUIRE | MQC.MQOO_FAIL_IF_QUIESCING);
                var name = od.objectName().stripTrailing();
                if (name.equals(modelQueue.stripTrailing())) {
                    mqi.close(handle, MQC.MQCO_NONE);
                    throw new Failure(MQC.MQRC_Q_TYPE_ERROR, name + " is not a model queue");
                }
                var kind = new int[1];
                mqi.inquire(handle, new int[] {MQC.MQIA_DEFINITION_TYPE}, kind, new byte[0]);
                var queue = new JmsTemporaryQueue(
                    this, mqi.queueManagerName(), name, kind[0] == MQC.MQQDT_TEMPORARY_DYNAMIC);
                temporaryQueues.put(queue, handle);
                return queue;
            } catch (Failure failure) {
                if (Errors.endsConnection(failure)) {
                    report(Errors.of(failure));
                }
                throw Errors.of(failure);
            }
        }
    }

    void delete(JmsTemporaryQueue queue) throws JMSException {
        if (sessions.stream().anyMatch(session -> session.consumes(queue))) {
            throw new IllegalStateException(queue + " still has a consumer");
        }
        synchronized (temporaryQueues) {
            var handle = temporaryQueues.get(queue);
            if (handle != null) {
                try {
                    mqi.close(handle, MQC.MQCO_DELETE_PURGE);
                } catch (Failure failure) {
                    throw Errors.of(failure);
                }
                temporaryQueues.remove(queue);
            }
        }
    }

    private <S extends JmsSession> S add(S session) throws JMSException {
        sessions.add(session);
        // Another thread may have closed the connection while the session was connecting.
        if (isClosed) {
            session.close();
        }
        checkOpen();
        return session;
    }

    private void checkNotInListener() throws IllegalStateException {
        for (var session : sessions) {
            session.checkNotInListener();
        }
    }

    private void use() throws IllegalStateException {
        checkOpen();
        isUsed = true;
    }

    private void checkOpen() throws IllegalStateException {
        if (isClosed) {
            throw new IllegalStateException("the connection is closed");
        }
    }
}
