package mqlet.jms;

import jakarta.jms.JMSException;
import java.util.Map;
import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.internal.Tracer;
import mqlet.mq.MQSetting;

/** A factory's values, as they were when it made a connection. */
final class Configuration {
    final String modelQueue;
    final Map<String, JmsQueue> namedQueues;
    private final Map<MQSetting, String> settings;
    private final Tracer tracer;

    Configuration(Map<MQSetting, String> settings, String modelQueue,
        Map<String, JmsQueue> namedQueues, Tracer tracer) {
        this.settings = settings;
        this.modelQueue = modelQueue;
        this.namedQueues = namedQueues;
        this.tracer = tracer;
    }

    Mqi connect() throws JMSException {
        try {
            return new Mqi(settings, tracer);
        } catch (Failure failure) {
            throw Errors.of(failure);
        }
    }
}
