package mqlet.jms;

import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.mq.MQC;

/** A session. Every message is got under syncpoint, so acknowledging it is a commit. */
class JmsSession extends PointToPointSession {
    final JmsConnection connection;
    final Mqi mqi;
    final Turns turns;
    final Dispatcher dispatcher = new Dispatcher(this);
    final List<JmsConsumer> consumers = new CopyOnWriteArrayList<>();

    private final int mode;
    private volatile boolean isClosed;
    /** Whether the unit of work holds a message that the program sent or has seen. */
    private boolean hasWork;
    private boolean hasReportedBreak;

    /** Work on the session's connection. */
    interface Call<T> {
        T run() throws Failure, JMSException;
    }

    JmsSession(JmsConnection connection, int mode) throws JMSException {
        this.connection = connection;
        this.mode = mode;
        mqi = connection.connect();
        turns = new Turns(mqi);
    }

    @Override
    public Message createMessage() throws JMSException {
        checkOpen();
        return new JmsMessage();
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        checkOpen();
        return new JmsBytesMessage();
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(String text) throws JMSException {
        checkOpen();
        return new JmsTextMessage(text);
    }

    @Override
    public Queue createQueue(String name) throws JMSException {
        checkOpen();
        var named = name == null ? null : connection.namedQueues.get(name);
        return named == null ? JmsQueue.parse(name) : named;
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        checkOpen();
        return connection.createTemporaryQueue();
    }

    @Override
    public QueueSender createSender(Queue queue) throws JMSException {
        return new JmsProducer(this, queue);
    }

    @Override
    public MessageProducer createProducer(Destination destination) throws JMSException {
        return new JmsProducer(this, destination);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue) throws JMSException {
        return createConsumer(queue, null);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue, String selector) throws JMSException {
        return createConsumer(queue, selector);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null);
    }

    /** JMS gives {@code noLocal} a meaning only for topics. */
    @Override
    public MessageConsumer createConsumer(Destination destination, String selector, boolean noLocal)
        throws JMSException {
        return createConsumer(destination, selector);
    }

    @Override
    public QueueReceiver createConsumer(Destination destination, String selector)
        throws JMSException {
        if (destination instanceof JmsTemporaryQueue queue && queue.owner != connection) {
            throw new InvalidDestinationException(queue + " belongs to another connection");
        }
        var consumer = new JmsConsumer(this, JmsQueue.of(destination), new Selector(selector));
        consumers.add(consumer);
        return consumer;
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, String selector) throws JMSException {
        return new JmsBrowser(this, JmsQueue.of(queue), new Selector(selector));
    }

    @Override
    public boolean getTransacted() throws JMSException {
        return getAcknowledgeMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        checkOpen();
        return mode;
    }

    @Override
    public void commit() throws JMSException {
        checkTransacted(true);
        call(this::commitWork);
    }

    @Override
    public void rollback() throws JMSException {
        checkTransacted(true);
        call(this::backOutWork);
    }

    @Override
    public void recover() throws JMSException {
        checkTransacted(false);
        call(this::backOutWork);
    }

    /** Waits for a listener to return, ends a waiting receive, and backs out. */
    @Override
    public void close() throws JMSException {
        checkNotInListener();
        turns.enter();
        try {
            if (!isClosed) {
                isClosed = true;
                turns.signal();
                mqi.abandon();
                connection.sessions.remove(this);
            }
        } finally {
            turns.exit();
        }
    }

    /** Runs a call in its turn. */
    final <T> T call(Call<T> call) throws JMSException {
        turns.enter();
        try {
            checkOpen();
            return call.run();
        } catch (Failure failure) {
            throw failed(failure);
        } finally {
            turns.exit();
        }
    }

    /** Closes an object, unless it has gone with the session or the connection. */
    final void release(long handle) throws JMSException {
        turns.enter();
        try {
            if (!isClosed) {
                mqi.close(handle, MQC.MQCO_NONE);
            }
        } catch (Failure failure) {
            var error = failed(failure);
            if (!Errors.endsConnection(failure)) {
                throw error;
            }
        } finally {
            turns.exit();
        }
    }

    final void acknowledge() throws JMSException {
        if (getAcknowledgeMode() == CLIENT_ACKNOWLEDGE) {
            call(this::commitWork);
        }
    }

    // The methods from here to the checks need the session's turn.

    /** The option that a put needs. */
    final int putSyncpoint() {
        return mode == SESSION_TRANSACTED ? MQC.MQPMO_SYNCPOINT : MQC.MQPMO_NO_SYNCPOINT;
    }

    final void noteWork() {
        hasWork = true;
    }

    /** Acknowledges what the program has been given, if that is the session's job. */
    final void acknowledgeAutomatically() throws JMSException {
        if (hasWork && (mode == AUTO_ACKNOWLEDGE || mode == DUPS_OK_ACKNOWLEDGE)) {
            commitWork();
        }
    }

    /** Makes a move to the backout queue last, unless that would commit the program's own work. */
    void settleMove() throws JMSException {
        if (!hasWork) {
            commitWork();
        }
    }

    /** Gets fail with 2003 until a backout, which only a transaction leaves to the program. */
    final void outliveBackout(Failure failure) throws Failure {
        if (failure.reason == MQC.MQRC_BACKED_OUT && mode != SESSION_TRANSACTED) {
            backOutWork();
        }
    }

    final Void backOutWork() throws Failure {
        hasWork = false;
        mqi.backout();
        return null;
    }

    /** The exception for a failure. The connection's listener hears once that it has broken. */
    final JMSException failed(Failure failure) {
        if (Errors.endsConnection(failure) && !hasReportedBreak) {
            hasReportedBreak = true;
            connection.report(Errors.of(failure));
        }
        return Errors.of(failure);
    }

    private Void commitWork() throws JMSException {
        hasWork = false;
        try {
            mqi.commit();
            return null;
        } catch (Failure failure) {
            failed(failure);
            var error = Errors.ofCommit(failure);
            if (failure.reason != MQC.MQRC_BACKED_OUT && !Errors.endsConnection(failure)) {
                try {
                    mqi.backout();
                } catch (Failure second) {
                    error.addSuppressed(failed(second));
                }
            }
            throw error;
        }
    }

    final boolean isClosed() {
        return isClosed;
    }

    final boolean consumes(JmsQueue queue) {
        return consumers.stream().anyMatch(consumer -> consumer.queue.equals(queue));
    }

    final void checkOpen() throws IllegalStateException {
        if (isClosed) {
            throw new IllegalStateException("the session is closed");
        }
    }

    final void checkNotInListener() throws IllegalStateException {
        if (dispatcher.isCurrentThread()) {
            throw new IllegalStateException("a listener cannot stop or close what runs it");
        }
    }

    private void checkTransacted(boolean mustBe) throws JMSException {
        if (getTransacted() != mustBe) {
            var state = mustBe ? "not transacted" : "transacted";
            throw new IllegalStateException("the session is " + state);
        }
    }
}
