package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Message-driven use, through Spring's listener container. */
class SpringTest {
    @ParameterizedTest
    @EnumSource(Provider.class)
    void theContainerAnswersRequestsAndSetsPoisonAside(Provider provider) throws Exception {
        var queue = Server.shared().newQueue();
        var refusals = new AtomicInteger();
        var container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(provider.factory());
        container.setDestinationName(queue);
        container.setSessionTransacted(true);
        container.setConcurrentConsumers(2);
        container.setErrorHandler(error -> refusals.incrementAndGet());
        container.setMessageListener((SessionAwareMessageListener<TextMessage>) this::answer);
        container.afterPropertiesSet();
        container.start();

        var cache = new CachingConnectionFactory(provider.factory());
        try {
            var template = new JmsTemplate(cache);
            template.setReceiveTimeout(PATIENCE);
            template.convertAndSend(queue, "no number");
            for (int i = 0; i < 3; i++) {
                var request = Integer.toString(i);
                var reply = template.sendAndReceive(queue, to -> to.createTextMessage(request));
                assertEquals(Integer.toString(i + 1), text(reply));
            }
            assertEquals("no number", template.receiveAndConvert(queue + ".BACKOUT"));
        } finally {
            container.shutdown();
            cache.destroy();
        }
        assertEquals(Server.THRESHOLD, refusals.get());
        assertEquals(0, Server.shared().depth(queue));
    }

    private void answer(TextMessage request, Session session) throws JMSException {
        var next = Integer.toString(Integer.parseInt(request.getText()) + 1);
        try (var producer = session.createProducer(request.getJMSReplyTo())) {
            producer.send(session.createTextMessage(next));
        }
    }
}
