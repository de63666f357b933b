package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.ObjectMessage;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;

/** Refuses the parts of a session that this provider does not have. */
abstract class PointToPointSession implements QueueSession {
    @Override
    public void run() {
        throw new JMSRuntimeException("mqlet has no listeners on a session");
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        throw Errors.unsupported("map messages");
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        throw Errors.unsupported("object messages");
    }

    @Override
    public ObjectMessage createObjectMessage(Serializable object) throws JMSException {
        return createObjectMessage();
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        throw Errors.unsupported("stream messages");
    }

    @Override
    public MessageListener getMessageListener() throws JMSException {
        return null;
    }

    @Override
    public void setMessageListener(MessageListener listener) throws JMSException {
        throw Errors.unsupported("listeners on a session: set one on a consumer");
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name, String selector)
        throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name, String selector,
        boolean noLocal) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name, String selector,
        boolean noLocal) throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name)
        throws JMSException {
        throw Errors.noTopics();
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name, String selector)
        throws JMSException {
        throw Errors.noTopics();
    }
}
