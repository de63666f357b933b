package mqlet.test;

import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import mqlet.jms.MQXAConnectionFactory;

/** A JMS provider, with its defaults. */
enum Provider {
    IBM, MQLET;

    static MQXAConnectionFactory ours(Server server) {
        var factory = new MQXAConnectionFactory();
        server.settings().forEach(factory::set);
        return factory;
    }

    QueueConnectionFactory factory() throws JMSException {
        if (this == MQLET) {
            return ours(Server.shared());
        }
        var factory = new com.ibm.mq.jakarta.jms.MQQueueConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setConnectionNameList(Server.shared().address());
        factory.setChannel(Server.CHANNEL);
        return factory;
    }

    /** A connection that has been started. */
    QueueConnection connect() throws JMSException {
        var connection = factory().createQueueConnection();
        connection.start();
        return connection;
    }
}
