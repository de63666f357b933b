package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static mqlet.test.Waiter.waiting;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.BytesMessage;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.QueueConnection;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** One set of scenarios, which IBM's provider and ours must both pass. */
@ParameterizedClass
@EnumSource(Provider.class)
class JmsScenarioTest {
    private final String queue = Server.shared().newQueue();
    private final Provider provider;
    private final QueueConnection connection;
    private final Session session;

    JmsScenarioTest(Provider provider) throws JMSException {
        this.provider = provider;
        connection = provider.connect();
        session = connection.createSession();
    }

    @AfterEach
    void close() throws JMSException {
        connection.close();
    }

    @Test
    void messagesComeByPriorityAndThenInOrder() throws Exception {
        var sender = connection.createQueueSession(false, Session.DUPS_OK_ACKNOWLEDGE)
            .createSender(null);
        sender.send(session.createQueue(queue), session.createTextMessage("first"));
        sender.send(session.createQueue(queue), session.createTextMessage("second"));
        sender.setPriority(9);
        sender.send(session.createQueue(queue), session.createTextMessage("urgent"));
        assertEquals(List.of("urgent", "first", "second"), browse(session, queue));

        var consumer = consumer(session, queue);
        assertEquals("urgent", text(receive(consumer)));
        assertEquals("first", text(receive(consumer)));
        assertEquals("second", text(consumer.receiveNoWait()));
        assertNull(consumer.receiveNoWait());
        assertNull(consumer.receive(20));
        session.close();
        assertEquals(0, Server.shared().depth(queue));
    }

    @Test
    void aTransactionHoldsSendsAndReceives() throws Exception {
        var transacted = connection.createSession(Session.SESSION_TRANSACTED);
        send(transacted, queue, "undone");
        transacted.rollback();
        send(transacted, queue, "kept");
        assertEquals(List.of(), browse(session, queue));
        transacted.commit();

        var consumer = consumer(transacted, queue);
        assertFalse(receive(consumer).getJMSRedelivered());
        transacted.rollback();
        var again = receive(consumer);
        assertEquals("kept", text(again));
        assertTrue(again.getJMSRedelivered());
        assertEquals(2, again.getIntProperty("JMSXDeliveryCount"));
        transacted.commit();
        transacted.close();
        assertEquals(0, Server.shared().depth(queue));
    }

    @Test
    void closingBacksOut() throws Exception {
        send(session, queue, "stays");
        var transacted = connection.createSession(Session.SESSION_TRANSACTED);
        receive(consumer(transacted, queue));
        send(transacted, queue, "goes");
        connection.close();
        try (var other = provider.connect()) {
            assertEquals(List.of("stays"), browse(other.createSession(), queue));
        }
    }

    @Test
    void theClientAcknowledgesAllThatItHasReceived() throws Exception {
        send(session, queue, "a", "b", "c");
        var client = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        var consumer = consumer(client, queue);
        receive(consumer);
        client.recover();
        var first = receive(consumer);
        assertEquals("a", text(first));
        receive(consumer);
        first.acknowledge();
        receive(consumer);
        client.close();
        assertEquals(List.of("c"), browse(session, queue));
        assertThrows(IllegalStateException.class, first::acknowledge);
    }

    @Test
    void selectorsChooseById() throws Exception {
        var ids = List.of("it's", "ID:0a0b", "an id that is longer than 24 bytes: 1",
            "an id that is longer than 24 bytes: 2");
        send(session, queue, "none");
        for (var id : ids) {
            var message = session.createTextMessage(id);
            message.setJMSCorrelationID(id);
            send(session, queue, message);
        }
        var last = session.createTextMessage("last");
        send(session, queue, last);

        assertEquals("last", select("JMSMessageID = '" + last.getJMSMessageID() + "'"));
        assertEquals(ids.get(3), select("JMSCorrelationID = '" + ids.get(3) + "'"));
        assertEquals("it's", select("JMSCorrelationID='it''s'"));
        assertEquals("ID:0a0b", select("JMSCorrelationID = 'ID:0a0b" + "00".repeat(22) + "'"));
        assertNull(select("JMSCorrelationID = 'other'"));
        assertEquals(List.of("none", ids.get(2)), browse(session, queue));
    }

    @Test
    void aReplyComesBackOnATemporaryQueue() throws Exception {
        var replies = session.createTemporaryQueue();
        var request = session.createTextMessage("ping");
        request.setJMSReplyTo(replies);
        send(session, queue, request);
        try (var server = provider.connect()) {
            var serving = server.createSession();
            var got = receive(consumer(serving, queue));
            serving.createProducer(got.getJMSReplyTo()).send(serving.createTextMessage("pong"));
        }
        var consumer = session.createConsumer(replies);
        assertEquals("pong", text(receive(consumer)));
        assertThrows(JMSException.class, replies::delete);
        consumer.close();
        replies.delete();
        assertThrows(InvalidDestinationException.class,
            () -> send(session, replies.getQueueName(), "late"));
    }

    @Test
    void aStoppedConnectionDeliversNothing() throws Exception {
        connection.stop();
        send(session, queue, "held");
        var consumer = consumer(session, queue);
        assertNull(consumer.receive(50));
        var receiver = waiting(consumer::receive);
        connection.start();
        assertEquals("held", text(receiver.get()));
    }

    @Test
    void closingTheConnectionWakesAReceive() throws Exception {
        var receiver = waiting(consumer(session, queue)::receive);
        connection.close();
        assertNull(receiver.get());
    }

    @Test
    void listenersShareASession() throws Exception {
        var other = Server.shared().newQueue();
        var heard = new LinkedBlockingQueue<String>();
        connection.stop();
        var listening = connection.createSession();
        consumer(listening, queue).setMessageListener(message -> heard.add(text(message)));
        consumer(listening, other).setMessageListener(message -> heard.add(text(message)));
        connection.start();
        send(session, queue, "here");
        send(session, other, "there");
        assertEquals(Set.of("here", "there"), Set.of(next(heard), next(heard)));
        connection.close();
        assertEquals(0, Server.shared().depth(queue) + Server.shared().depth(other));
    }

    @Test
    void stoppingWaitsForTheListener() throws Exception {
        var heard = new LinkedBlockingQueue<String>();
        var release = new CountDownLatch(1);
        send(session, queue, "slow");
        consumer(connection.createSession(), queue).setMessageListener(message -> {
            heard.add("began");
            heard.add(unchecked(() -> {
                release.await();
                return "ended";
            }));
        });
        assertEquals("began", next(heard));
        var stopper = waiting(() -> {
            connection.stop();
            return heard.poll();
        });
        release.countDown();
        assertEquals("ended", stopper.get());
    }

    @Test
    void aListenerThatThrowsGetsItsMessageAgainUntilTheThreshold() throws Exception {
        var poison = session.createTextMessage("poison");
        poison.setIntProperty("order", 17);
        send(session, queue, poison);
        send(session, queue, "sound");
        var heard = new LinkedBlockingQueue<String>();
        consumer(connection.createSession(), queue).setMessageListener(message -> {
            heard.add(text(message) + unchecked(() -> message.getIntProperty("JMSXDeliveryCount")));
            if (text(message).equals("poison")) {
                throw new IllegalArgumentException("the test's listener refuses this message");
            }
        });
        assertEquals(Set.of("poison1", "poison2", "poison3", "sound1"),
            Set.of(next(heard), next(heard), next(heard), next(heard)));

        var moved = receive(consumer(session, queue + ".BACKOUT"));
        assertEquals(poison.getJMSMessageID(), moved.getJMSMessageID());
        assertEquals(17, moved.getIntProperty("order"));
        connection.close();
        assertEquals(0, Server.shared().depth(queue));
        assertNull(heard.poll());
    }

    @Test
    void sessionsGoToTheQueueManagerOfTheirConnection(@TempDir Path folder) throws Exception {
        var entry = """
            {"name": "%s", "type": "clientConnection",
             "connectionManagement": {"clientWeight": 50, "affinity": "none"},
             "clientConnection": {"queueManager": "QM1",
               "connection": [{"host": "127.0.0.1", "port": %d}]}}""";
        try (var second = new Server(null)) {
            var table = Files.writeString(folder.resolve("ccdt.json"), "{\"channel\": ["
                + entry.formatted(Server.CHANNEL, Server.shared().port) + ", "
                + entry.formatted(Server.CHANNEL, second.port) + "]}");
            try (var either = provider.factory(table).createConnection()) {
                for (int i = 0; i < 16; i++) {
                    send(either.createSession(), queue, "order");
                }
            }
            assertEquals(List.of(0, 16),
                Stream.of(Server.shared().depth(queue), second.depth(queue)).sorted().toList());
        }
    }

    @Test
    void propertiesConvertAsTheSpecificationSays() throws Exception {
        var message = session.createMessage();
        message.setByteProperty("small", (byte) -5);
        message.setStringProperty("digits", "12");
        message.setFloatProperty("real", 1.5f);
        assertEquals(-5L, message.getLongProperty("small"));
        assertEquals("-5", message.getStringProperty("small"));
        assertEquals(12, message.getShortProperty("digits"));
        assertEquals(1.5, message.getDoubleProperty("real"));
        assertFalse(message.getBooleanProperty("missing"));
        assertThrows(MessageFormatException.class, () -> message.getIntProperty("real"));
        assertThrows(MessageFormatException.class, () -> message.getBooleanProperty("small"));
        assertThrows(NumberFormatException.class, () -> message.getIntProperty("missing"));
        assertThrows(MessageFormatException.class, () -> message.setObjectProperty("c", List.of()));
        assertThrows(MessageFormatException.class, () -> message.setIntProperty("JMSXOwn", 1));
        assertThrows(IllegalArgumentException.class, () -> message.setIntProperty("", 1));
    }

    @Test
    void aMessageReceivedIsReadOnly() throws Exception {
        var bytes = session.createBytesMessage();
        bytes.writeShort((short) 7);
        assertThrows(MessageNotReadableException.class, bytes::readShort);
        send(session, queue, bytes);
        send(session, queue, "text");
        var consumer = consumer(session, queue);

        var got = (BytesMessage) receive(consumer);
        assertThrows(MessageEOFException.class, got::readInt);
        assertEquals(7, got.readShort());
        assertEquals(-1, got.readBytes(new byte[1]));
        assertThrows(MessageNotWriteableException.class, () -> got.writeInt(1));
        assertThrows(MessageNotWriteableException.class, () -> got.setIntProperty("n", 1));
        assertThrows(MessageFormatException.class, () -> got.getBody(String.class));

        var text = (TextMessage) receive(consumer);
        assertThrows(MessageNotWriteableException.class, () -> text.setText("new"));
        text.clearBody();
        text.setText("new");
        send(session, queue, text);
        assertEquals("new", text(receive(consumer)));
    }

    @Test
    void misuseThrowsWhatTheSpecificationSays() throws Exception {
        assertThrows(InvalidDestinationException.class, () -> consumer(session, "DEV.MISSING"));
        assertThrows(IllegalStateException.class, session::commit);
        assertThrows(IllegalStateException.class, () -> connection.setClientID("late"));
        assertThrows(IllegalStateException.class,
            connection.createSession(Session.SESSION_TRANSACTED)::recover);
        assertThrows(IllegalStateException.class,
            connection.createQueueSession(false, Session.AUTO_ACKNOWLEDGE)::createTemporaryTopic);
        var producer = session.createProducer(session.createQueue(queue));
        var message = session.createMessage();
        assertThrows(JMSException.class, () -> producer.setPriority(10));
        assertThrows(UnsupportedOperationException.class,
            () -> producer.send(session.createQueue(queue), message));
        session.close();
        assertThrows(IllegalStateException.class, () -> producer.send(message));
        assertThrows(IllegalStateException.class, session::createMessage);
    }

    private String select(String selector) throws JMSException {
        try (var consumer = session.createConsumer(session.createQueue(queue), selector)) {
            var message = consumer.receiveNoWait();
            return message == null ? null : text(message);
        }
    }
}
