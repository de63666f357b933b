package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static mqlet.test.Waiter.waiting;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import mqlet.jms.MQConnectionFactory;
import mqlet.mq.MQSetting;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Corners of our JMS provider where a message could be lost, doubled or cut. */
class DeliveryTest {
    private final Server server = Server.shared();
    private final String queue = server.newQueue();
    private final MQConnectionFactory factory = Provider.ours(server);
    private final Connection connection = Provider.MQLET.connect();
    private final Session session = connection.createSession();

    DeliveryTest() throws JMSException {
    }

    @AfterEach
    void close() throws JMSException {
        connection.close();
    }

    @Test
    void aMessageTooLongForTheChannelIsNeitherCutNorMoved() throws Exception {
        var text = "x".repeat(40_000);
        send(session, queue, text);
        var transacted = connection.createSession(Session.SESSION_TRANSACTED);
        var whole = consumer(transacted, queue);
        factory.set(MQSetting.MESSAGE_SIZE, "32768");
        try (var narrow = factory.createConnection()) {
            narrow.start();
            var consumer = consumer(narrow.createSession(), queue);
            for (int i = 0; i < Server.THRESHOLD; i++) {
                receive(whole);
                transacted.rollback();
                assertEquals("2218",
                    assertThrows(JMSException.class, consumer::receiveNoWait).getErrorCode());
            }
        }
        assertEquals(List.of(text), browse(session, queue));
        assertEquals(0, server.depth(queue + ".BACKOUT"));
    }

    @Test
    void aListenerKeepsEverySessionWhileItsConnectionCloses() throws Exception {
        var heard = new LinkedBlockingQueue<String>();
        var isClosing = new CompletableFuture<Void>();
        send(session, queue, "order");
        consumer(connection.createSession(), queue).setMessageListener(message -> unchecked(() -> {
            heard.add(text(message));
            isClosing.join();
            send(session, queue + ".BACKOUT", "on an older session");
            send(connection.createSession(), queue + ".BACKOUT", "on a new session");
            return null;
        }));
        next(heard);
        var closer = waiting(() -> {
            connection.close();
            return null;
        });
        isClosing.complete(null);
        closer.get();
        assertEquals(List.of(0, 2), List.of(server.depth(queue), server.depth(queue + ".BACKOUT")));
    }

    @Test
    void aListenerCannotAcknowledgeEarlyByReceiving() throws Exception {
        var outcome = new LinkedBlockingQueue<Object>();
        send(session, queue, "order");
        var consumer = consumer(session, queue);
        consumer.setMessageListener(message -> {
            try {
                consumer.setMessageListener(null);
                outcome.add(String.valueOf(consumer.receiveNoWait()));
            } catch (JMSException error) {
                outcome.add(error);
            }
        });
        assertInstanceOf(IllegalStateException.class, next(outcome));
    }

    @Test
    void aTraceThatFailsChangesNoOutcome() throws Exception {
        var logger = Logger.getLogger("mqlet.jms");
        logger.setFilter(record -> {
            throw new UnsupportedOperationException("the test's log is broken");
        });
        factory.setTraceLevel(1);
        try (var traced = factory.createConnection()) {
            traced.start();
            var own = traced.createSession();
            send(own, queue, "order");
            assertEquals("order", text(receive(consumer(own, queue))));
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void aListenerGoesOnAfterReconnectingWithMessagesUnacknowledged() throws Exception {
        try (var relay = new Relay(server.port)) {
            factory.setServer(relay.address());
            factory.set(MQSetting.RECONNECT, "YES");
            try (var relayed = factory.createConnection()) {
                var heard = new LinkedBlockingQueue<Message>();
                relayed.start();
                consumer(relayed.createSession(Session.CLIENT_ACKNOWLEDGE), queue)
                    .setMessageListener(heard::add);
                send(session, queue, "order");
                next(heard);
                relay.cut();
                next(heard).acknowledge();
            }
        }
        assertEquals(0, server.depth(queue));
    }
}
