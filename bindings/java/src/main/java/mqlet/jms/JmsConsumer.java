package mqlet.jms;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import java.util.concurrent.TimeUnit;
import mqlet.internal.Failure;
import mqlet.mq.MQC;

/** Receives from one queue. It reads nothing ahead, so other consumers lose nothing to it. */
final class JmsConsumer implements QueueReceiver {
    final JmsQueue queue;
    final Source source;
    /** Changes only in the session's turn. */
    volatile MessageListener listener;

    private final JmsSession session;
    private final Selector selector;
    private volatile boolean isClosed;

    JmsConsumer(JmsSession session, JmsQueue queue, Selector selector) throws JMSException {
        this.session = session;
        this.queue = queue;
        this.selector = selector;
        source = new Source(
            session, queue, selector, MQC.MQOO_INPUT_AS_Q_DEF | MQC.MQOO_SAVE_ALL_CONTEXT);
    }

    @Override
    public Message receive() throws JMSException {
        return receiveWithin(Long.MAX_VALUE);
    }

    @Override
    public Message receive(long timeout) throws JMSException {
        return receiveWithin(timeout == 0 ? Long.MAX_VALUE : Math.max(timeout, 0));
    }

    @Override
    public Message receiveNoWait() throws JMSException {
        return receiveWithin(0);
    }

    @Override
    public Queue getQueue() throws JMSException {
        checkOpen();
        return queue;
    }

    @Override
    public String getMessageSelector() throws JMSException {
        checkOpen();
        return selector.text;
    }

    @Override
    public MessageListener getMessageListener() throws JMSException {
        checkOpen();
        return listener;
    }

    @Override
    public void setMessageListener(MessageListener value) throws JMSException {
        session.call(() -> {
            checkOpen();
            if (value != null && session instanceof JmsXaSession) {
                throw new IllegalStateException(
                    "no transaction would cover the listener of an XA session: call receive");
            }
            listener = value;
            session.dispatcher.update();
            return null;
        });
    }

    /** Waits for its listener to return, and ends a waiting receive. */
    @Override
    public void close() throws JMSException {
        session.turns.enter();
        try {
            if (!isClosed) {
                isClosed = true;
                listener = null;
                session.consumers.remove(this);
                session.turns.signal();
                source.close();
            }
        } finally {
            session.turns.exit();
        }
    }

    private Message receiveWithin(long millis) throws JMSException {
        checkOpen();
        if (session.dispatcher.isInUse()) {
            throw new IllegalStateException("a session with a listener cannot also receive");
        }
        var connection = session.connection;
        // Closing ends the receives that it finds, and any that it would wait for without end.
        boolean endsOnClosing =
            !connection.isClosing() || millis == Long.MAX_VALUE && connection.isInListener();
        long start = System.nanoTime();
        long left = millis;
        while (true) {
            session.turns.enterToWait();
            try {
                if (isClosed || session.isClosed()) {
                    return null;
                }
                boolean isLast = endsOnClosing && connection.isClosing();
                var message = attempt(isLast ? 0 : left);
                if (message != null || isLast) {
                    return message;
                }
            } catch (Failure failure) {
                throw session.failed(failure);
            } catch (InterruptedException error) {
                Thread.currentThread().interrupt();
                throw Errors.caused(new JMSException("the receive was interrupted"), error);
            } finally {
                session.turns.exit();
            }
            left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            if (left <= 0) {
                return null;
            }
        }
    }

    private Message attempt(long millis) throws Failure, JMSException, InterruptedException {
        if (millis > 0 && Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (!session.connection.isDelivering() && !session.connection.isInListener()) {
            // A close may be waiting for a listener, and signal this session only afterwards.
            session.turns.pause(Math.min(millis, Turns.SLICE_MILLIS));
            return null;
        }
        var message = source.take(session.turns.allowedWait(millis));
        try {
            session.acknowledgeAutomatically();
        } catch (InDoubtException error) {
            // The message may have left its queue for good. JMS prefers a duplicate to a loss.
            return message;
        }
        return message;
    }

    private void checkOpen() throws IllegalStateException {
        session.checkOpen();
        if (isClosed) {
            throw new IllegalStateException("the consumer is closed");
        }
    }
}
