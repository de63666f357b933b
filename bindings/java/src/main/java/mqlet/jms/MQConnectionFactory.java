package mqlet.jms;

import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.internal.Tracer;
import mqlet.mq.MQSetting;

/** Makes connections. The environment gives whatever is not set here. */
public class MQConnectionFactory implements QueueConnectionFactory, Serializable {
    private static final long serialVersionUID = 1L;

    private final EnumMap<MQSetting, String> settings = new EnumMap<>(MQSetting.class);
    private String modelQueueName = "SYSTEM.DEFAULT.MODEL.QUEUE";
    private String queueConfigFileName;
    private int traceLevel;

    /** A factory with nothing set. */
    public MQConnectionFactory() {
    }

    /** Sets anything, spelt as in its environment variable. Null unsets it. */
    public synchronized void set(MQSetting setting, String value) {
        settings.put(setting, value);
    }

    /** Where to connect: {@code host(port)}, or several with commas between. */
    public void setServer(String server) {
        set(MQSetting.SERVER, server);
    }

    /** The server-connection channel. */
    public void setChannel(String channel) {
        set(MQSetting.CHANNEL, channel);
    }

    /** The queue manager wanted. By default, whichever answers. */
    public void setQueueManager(String name) {
        set(MQSetting.QUEUE_MANAGER, name);
    }

    /** The model that temporary queues are made from. */
    public synchronized void setModelQueueName(String name) {
        modelQueueName = name;
    }

    /** A file that gives queues further names, which {@code createQueue} then takes. */
    public synchronized void setQueueConfigFileName(String path) {
        queueConfigFileName = path;
    }

    /**
     * Logs every call to the queue manager to the {@link System.Logger} {@code mqlet.jms}. Level 1
     * shows its start, end and failure; 2 adds its values, 3 its structures and 4 the start of its
     * message. The default is 0, which is off.
     */
    public synchronized void setTraceLevel(int level) {
        if (level < 0 || level > 4) {
            throw new IllegalArgumentException("the level of a trace is 0 to 4, not " + level);
        }
        traceLevel = level;
    }

    @Override
    public Connection createConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public Connection createConnection(String user, String password) throws JMSException {
        return connect(user, password);
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public QueueConnection createQueueConnection(String user, String password) throws JMSException {
        return connect(user, password);
    }

    @Override
    public JMSContext createContext() {
        throw noContext();
    }

    @Override
    public JMSContext createContext(int mode) {
        throw noContext();
    }

    @Override
    public JMSContext createContext(String user, String password) {
        throw noContext();
    }

    @Override
    public JMSContext createContext(String user, String password, int mode) {
        throw noContext();
    }

    final JmsConnection connect(String user, String password) throws JMSException {
        Map<MQSetting, String> all;
        String model;
        String file;
        var tracer = new Tracer();
        synchronized (this) {
            all = new EnumMap<>(settings);
            model = modelQueueName;
            file = queueConfigFileName;
            tracer.set(traceLevel, line -> Errors.logger().log(System.Logger.Level.INFO, line));
        }
        if (user != null && !user.isEmpty()) {
            all.put(MQSetting.USER, user);
            all.put(MQSetting.PASSWORD, password);
        }
        Map<String, JmsQueue> queues = file == null ? Map.of() : QueueFile.read(Path.of(file));
        try {
            return new JmsConnection(new Mqi(all, tracer), model, queues);
        } catch (Failure failure) {
            throw Errors.of(failure);
        }
    }

    static JMSRuntimeException noContext() {
        return new JMSRuntimeException("mqlet has no JMSContext: create a connection instead");
    }
}
