package mqlet.test;

import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import java.net.MalformedURLException;
import java.nio.file.Path;
import mqlet.jms.MQXAConnectionFactory;
import mqlet.mq.MQSetting;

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

    /** One for the queue managers that a channel table calls QM1. */
    QueueConnectionFactory factory(Path table) throws JMSException, MalformedURLException {
        if (this == MQLET) {
            var factory = new MQXAConnectionFactory();
            factory.set(MQSetting.CCDT, table.toString());
            factory.setQueueManager("QM1");
            return factory;
        }
        var factory = new com.ibm.mq.jakarta.jms.MQQueueConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setCCDTURL(table.toUri().toURL());
        factory.setQueueManager("QM1");
        return factory;
    }

    /** A connection that has been started. */
    QueueConnection connect() throws JMSException {
        var connection = factory().createQueueConnection();
        connection.start();
        return connection;
    }
}
