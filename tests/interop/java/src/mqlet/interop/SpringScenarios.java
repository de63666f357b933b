package mqlet.interop;

import static mqlet.interop.Jms.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import javax.jms.Message;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring's JmsTemplate and listener container. */
final class SpringScenarios {
    private static JmsTemplate template(Bench bench) throws Exception {
        var factory = new CachingConnectionFactory(bench.factory());
        bench.atEnd(factory::destroy);
        var template = new JmsTemplate(factory);
        template.setReceiveTimeout(PATIENCE);
        return template;
    }

    private static DefaultMessageListenerContainer listen(
        Bench bench, SessionAwareMessageListener<Message> listener) throws Exception {
        var container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(bench.factory());
        container.setDestinationName(bench.queue);
        container.setSessionTransacted(true);
        container.setConcurrentConsumers(2);
        container.setMessageListener(listener);
        container.setErrorHandler(error -> { });
        container.afterPropertiesSet();
        bench.atEnd(container::shutdown);
        container.start();
        return container;
    }

    @Scenario
    void aTemplateSendsAndReceives(Bench bench) throws Exception {
        var template = new JmsTemplate(bench.factory());
        template.convertAndSend(bench.queue, "hello");
        assertEquals("hello", template.receiveAndConvert(bench.queue));
        template.setReceiveTimeout(JmsTemplate.RECEIVE_TIMEOUT_NO_WAIT);
        assertNull(template.receive(bench.queue));
    }

    @Scenario
    void aContainerRetriesAFailure(Bench bench) throws Exception {
        var heard = new LinkedBlockingQueue<String>();
        var container = listen(bench, (message, session) -> {
            var text = textOf(message);
            if ("b".equals(text) && !message.getJMSRedelivered()) {
                throw new IllegalStateException("not yet");
            }
            heard.add(text);
        });
        var template = template(bench);
        var texts = List.of("a", "b", "c");
        texts.forEach(text -> template.convertAndSend(bench.queue, text));
        var all = new ArrayList<>(List.of(next(heard), next(heard), next(heard)));
        container.shutdown();
        heard.drainTo(all);
        assertEquals(texts, all.stream().sorted().toList());
        assertHolds(bench.open());
    }

    @Scenario
    void aContainerAnswersATemplate(Bench bench) throws Exception {
        bench.model();
        listen(bench, (request, session) -> {
            try (var producer = session.createProducer(request.getJMSReplyTo())) {
                producer.send(session.createTextMessage(textOf(request) + "!"));
            }
        });
        var reply = template(bench)
            .sendAndReceive(bench.queue, session -> session.createTextMessage("ping"));
        assertEquals("ping!", textOf(reply));
    }
}
