package mqlet.jms;

import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSender;
import mqlet.internal.Pmo;
import mqlet.mq.MQC;

/** Sends with MQPUT to its own queue, or if it has none with MQPUT1 to any. */
final class JmsProducer implements QueueSender {
    private final JmsSession session;
    private final JmsQueue queue;
    private final long handle;

    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLive = Message.DEFAULT_TIME_TO_LIVE;
    // JMS lets a provider pass over these two hints, and MQ has no message without an id or a time.
    private boolean disablesId;
    private boolean disablesTimestamp;
    private volatile boolean isClosed;

    JmsProducer(JmsSession session, Destination destination) throws JMSException {
        this.session = session;
        queue = destination == null ? null : JmsQueue.of(destination);
        handle = session.call(() -> queue == null
            ? 0 : session.mqi.open(queue.toOd(), MQC.MQOO_OUTPUT | MQC.MQOO_FAIL_IF_QUIESCING));
    }

    @Override
    public void send(Message message) throws JMSException {
        send(message, deliveryMode, priority, timeToLive);
    }

    @Override
    public void send(Message message, int mode, int level, long life) throws JMSException {
        checkOpen();
        if (queue == null) {
            throw new UnsupportedOperationException("the producer has no queue: name one");
        }
        put(queue, message, mode, level, life);
    }

    @Override
    public void send(Destination destination, Message message) throws JMSException {
        send(destination, message, deliveryMode, priority, timeToLive);
    }

    @Override
    public void send(Destination destination, Message message, int mode, int level, long life)
        throws JMSException {
        checkOpen();
        if (queue != null) {
            throw new UnsupportedOperationException("the producer has a queue of its own");
        }
        put(JmsQueue.of(destination), message, mode, level, life);
    }

    @Override
    public void send(Queue destination, Message message) throws JMSException {
        send((Destination) destination, message);
    }

    @Override
    public void send(Queue destination, Message message, int mode, int level, long life)
        throws JMSException {
        send((Destination) destination, message, mode, level, life);
    }

    @Override
    public void send(Message message, CompletionListener listener) throws JMSException {
        throw noAsynchronousSend();
    }

    @Override
    public void send(Message message, int mode, int level, long life, CompletionListener listener)
        throws JMSException {
        throw noAsynchronousSend();
    }

    @Override
    public void send(Destination destination, Message message, CompletionListener listener)
        throws JMSException {
        throw noAsynchronousSend();
    }

    @Override
    public void send(Destination destination, Message message, int mode, int level, long life,
        CompletionListener listener) throws JMSException {
        throw noAsynchronousSend();
    }

    @Override
    public void close() throws JMSException {
        if (!isClosed) {
            isClosed = true;
            if (queue != null) {
                session.release(handle);
            }
        }
    }

    @Override
    public Queue getQueue() throws JMSException {
        checkOpen();
        return queue;
    }

    @Override
    public Destination getDestination() throws JMSException {
        return getQueue();
    }

    @Override
    public int getDeliveryMode() throws JMSException {
        checkOpen();
        return deliveryMode;
    }

    @Override
    public void setDeliveryMode(int value) throws JMSException {
        check(value, priority, timeToLive);
        deliveryMode = value;
    }

    @Override
    public int getPriority() throws JMSException {
        checkOpen();
        return priority;
    }

    @Override
    public void setPriority(int value) throws JMSException {
        check(deliveryMode, value, timeToLive);
        priority = value;
    }

    @Override
    public long getTimeToLive() throws JMSException {
        checkOpen();
        return timeToLive;
    }

    @Override
    public void setTimeToLive(long value) throws JMSException {
        check(deliveryMode, priority, value);
        timeToLive = value;
    }

    @Override
    public boolean getDisableMessageID() throws JMSException {
        checkOpen();
        return disablesId;
    }

    @Override
    public void setDisableMessageID(boolean value) throws JMSException {
        checkOpen();
        disablesId = value;
    }

    @Override
    public boolean getDisableMessageTimestamp() throws JMSException {
        checkOpen();
        return disablesTimestamp;
    }

    @Override
    public void setDisableMessageTimestamp(boolean value) throws JMSException {
        checkOpen();
        disablesTimestamp = value;
    }

    @Override
    public long getDeliveryDelay() throws JMSException {
        checkOpen();
        return 0;
    }

    @Override
    public void setDeliveryDelay(long delay) throws JMSException {
        checkOpen();
        if (delay != 0) {
            throw Errors.unsupported("delivery delay");
        }
    }

    private void put(JmsQueue to, Message message, int mode, int level, long life)
        throws JMSException {
        check(mode, level, life);
        if (message == null) {
            throw new MessageFormatException("the message is null");
        }
        long now = System.currentTimeMillis();
        message.setJMSDestination(to);
        message.setJMSDeliveryMode(to.isNonPersistent ? DeliveryMode.NON_PERSISTENT : mode);
        message.setJMSPriority(level);
        message.setJMSTimestamp(now);
        message.setJMSDeliveryTime(now);
        message.setJMSExpiration(life == 0 ? 0 : now + Math.min(life, Long.MAX_VALUE - now));
        message.setJMSMessageID(session.call(() -> {
            var out = new Outbound(message, to);
            int syncpoint = session.putSyncpoint();
            var pmo = new Pmo().version(MQC.MQPMO_VERSION_2)
                .options(syncpoint | MQC.MQPMO_NEW_MSG_ID | MQC.MQPMO_FAIL_IF_QUIESCING);
            if (syncpoint == MQC.MQPMO_SYNCPOINT) {
                session.noteWork();
            }
            if (queue == null) {
                session.mqi.put1(to.toOd(), out.md, pmo, out.properties, out.data);
            } else {
                session.mqi.put(handle, out.md, pmo, 0, out.properties, out.data);
            }
            return Ids.toText(out.md.msgId());
        }));
    }

    private void check(int mode, int level, long life) throws JMSException {
        checkOpen();
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw new JMSException(mode + " is no delivery mode");
        }
        if (level < 0 || level > 9) {
            throw new JMSException("a priority is 0 to 9, not " + level);
        }
        if (life < 0) {
            throw new JMSException("the time to live is negative");
        }
    }

    private void checkOpen() throws IllegalStateException {
        session.checkOpen();
        if (isClosed) {
            throw new IllegalStateException("the producer is closed");
        }
    }

    private static JMSException noAsynchronousSend() {
        return Errors.unsupported("sends with a completion listener");
    }
}
