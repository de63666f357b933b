package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import mqlet.jms.MQConnectionFactory;
import mqlet.mq.MQC;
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
    void aLogThatFailsChangesNoOutcome() throws Exception {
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

            var heard = new LinkedBlockingQueue<String>();
            send(own, queue, "again");
            consumer(own, queue).setMessageListener(message -> {
                assertTrue(unchecked(message::getJMSRedelivered), "the first one is refused");
                heard.add(text(message));
            });
            assertEquals("again", next(heard));
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void aQueueThatFailsIsReportedOnceAndHoldsUpNoOther() throws Exception {
        var inhibited = server.newQueue();
        send(session, inhibited, "late");
        var manager = server.connect();
        var control = manager.accessQueue(inhibited, MQC.MQOO_SET);
        control.setInhibitGet(MQC.MQQA_GET_INHIBITED);
        var errors = new LinkedBlockingQueue<JMSException>();
        connection.setExceptionListener(errors::add);
        var heard = new LinkedBlockingQueue<String>();
        var listening = connection.createSession();
        for (var name : List.of(inhibited, queue)) {
            consumer(listening, name).setMessageListener(message -> heard.add(text(message)));
        }
        assertEquals("2016", next(errors).getErrorCode());
        for (int i = 0; i < 10; i++) {
            send(session, queue, "order");
            assertEquals("order", next(heard));
        }
        control.setInhibitGet(MQC.MQQA_GET_ALLOWED);
        manager.disconnect();
        assertEquals("late", next(heard));
        assertEquals(0, errors.size());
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
