package mqlet.interop;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jms.MQConnectionFactory;
import com.ibm.mq.jms.MQXAConnectionFactory;
import com.ibm.msg.client.wmq.WMQConstants;
import java.nio.charset.Charset;
import java.util.Hashtable;
import javax.jms.JMSException;

/** One way to a queue manager. Clients get these settings and keep their defaults for the rest. */
record Route(
    String name, Purpose purpose, int port, String channel, String user, String password,
    Route admin) {
    /** Every route leads through a recording proxy. */
    static final String HOST = "127.0.0.1";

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
        var purpose = Purpose.valueOf(parts[1]);
        int port = Integer.parseInt(parts[2]);
        var admin = new Route(parts[0], purpose, port, parts[6], parts[7], parts[8], null);
        return new Route(parts[0], purpose, port, parts[3], parts[4], parts[5], admin);
    }

    /** That of character attributes, which the base classes hand over unconverted. */
    Charset charset() {
        return Charset.forName(name.startsWith("EBCDIC") ? "IBM500" : "ISO-8859-1");
    }

    Hashtable<String, Object> properties() {
        var properties = new Hashtable<String, Object>();
        properties.put(CMQC.HOST_NAME_PROPERTY, HOST);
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
        return aim(new MQConnectionFactory());
    }

    MQXAConnectionFactory xaFactory() throws JMSException {
        return aim(new MQXAConnectionFactory());
    }

    private <T extends MQConnectionFactory> T aim(T factory) throws JMSException {
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName(HOST);
        factory.setPort(port);
        factory.setChannel(channel);
        if (!user.isEmpty()) {
            factory.setStringProperty(WMQConstants.USERID, user);
            factory.setStringProperty(WMQConstants.PASSWORD, password);
        }
        return factory;
    }
}
