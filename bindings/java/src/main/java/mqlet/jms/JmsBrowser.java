package mqlet.jms;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mqlet.mq.MQC;

/** Looks at a queue's messages. Each enumeration has a cursor of its own until it ends. */
final class JmsBrowser implements QueueBrowser {
    private final JmsSession session;
    private final JmsQueue queue;
    private final Selector selector;
    private final Set<Source> cursors = ConcurrentHashMap.newKeySet();
    /** Opened at once, so that a wrong queue fails the browser's creation. */
    private Source unused;
    private volatile boolean isClosed;

    JmsBrowser(JmsSession session, JmsQueue queue, Selector selector) throws JMSException {
        this.session = session;
        this.queue = queue;
        this.selector = selector;
        unused = open();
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
    public Enumeration<Message> getEnumeration() throws JMSException {
        checkOpen();
        var cursor = unused == null ? open() : unused;
        unused = null;
        return new Walk(cursor);
    }

    @Override
    public void close() throws JMSException {
        isClosed = true;
        for (var cursor : cursors) {
            release(cursor);
        }
    }

    private Source open() throws JMSException {
        var cursor = new Source(session, queue, selector, MQC.MQOO_BROWSE);
        cursors.add(cursor);
        return cursor;
    }

    private void release(Source cursor) throws JMSException {
        if (cursors.remove(cursor)) {
            cursor.close();
        }
    }

    private void checkOpen() throws IllegalStateException {
        session.checkOpen();
        if (isClosed) {
            throw new IllegalStateException("the browser is closed");
        }
    }

    /** One pass over the queue. A failure is thrown, so that it never looks like the end. */
    private final class Walk implements Enumeration<Message> {
        private final Source cursor;
        private Message next;
        private boolean hasEnded;

        Walk(Source cursor) {
            this.cursor = cursor;
        }

        @Override
        public boolean hasMoreElements() {
            try {
                if (next == null && !hasEnded) {
                    checkOpen();
                    next = session.call(cursor::browse);
                    hasEnded = next == null;
                    if (hasEnded) {
                        release(cursor);
                    }
                }
                return next != null;
            } catch (JMSException error) {
                throw new JMSRuntimeException(error.getMessage(), error.getErrorCode(), error);
            }
        }

        @Override
        public Message nextElement() {
            if (!hasMoreElements()) {
                throw new NoSuchElementException();
            }
            var message = next;
            next = null;
            return message;
        }
    }
}
