package mqlet.interop;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jms.MQConnectionFactory;
import com.ibm.msg.client.wmq.WMQConstants;
import java.util.Hashtable;
import javax.jms.JMSException;

/** One way to a queue manager. Clients get these settings and keep their defaults for the rest. */
record Route(
    String name, Purpose purpose, String host, int port, String channel, String user,
    String password) {
    /** Which scenarios a route is for. */
    enum Purpose {
        /** All that need nothing special. */
        GENERAL,
        /** Its heartbeat interval is two seconds. */
        HEARTBEATS,
        /** It checks passwords, and wrong ones may be tried. */
        PASSWORDS
    }

    /** Reads the components, separated by tabs. An empty user sends no credentials. */
    static Route parse(String text) {
        var parts = text.split("\t", -1);
        return new Route(parts[0], Purpose.valueOf(parts[1]), parts[2],
            Integer.parseInt(parts[3]), parts[4], parts[5], parts[6]);
    }

    Hashtable<String, Object> properties() {
        var properties = new Hashtable<String, Object>();
        properties.put(CMQC.HOST_NAME_PROPERTY, host);
        properties.put(CMQC.PORT_PROPERTY, port);
        properties.put(CMQC.CHANNEL_PROPERTY, channel);
        if (!user.isEmpty()) {
            properties.put(CMQC.USER_ID_PROPERTY, user);
            properties.put(CMQC.PASSWORD_PROPERTY, password);
        }
        return properties;
    }

    MQQueueManager connect() throws MQException {
        return new MQQueueManager("", properties());
    }

    MQConnectionFactory factory() throws JMSException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName(host);
        factory.setPort(port);
        factory.setChannel(channel);
        if (!user.isEmpty()) {
            factory.setStringProperty(WMQConstants.USERID, user);
            factory.setStringProperty(WMQConstants.PASSWORD, password);
        }
        return factory;
    }
}
