package mqlet.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static mqlet.mq.MQC.*;
import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static mqlet.test.Waiter.waiting;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.TransactionRolledBackException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import mqlet.jms.MQConnectionFactory;
import mqlet.mq.MQMessage;
import mqlet.mq.MQSetting;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to our JMS provider. */
class ProviderTest {
    private final Server server = Server.shared();
    private final String queue = server.newQueue();
    private final MQConnectionFactory factory = Provider.ours(server);
    private final Connection connection = Provider.MQLET.connect();
    private final Session session = connection.createSession();

    ProviderTest() throws JMSException {
    }

    @AfterEach
    void close() throws JMSException {
        connection.close();
    }

    @Test
    void headersAndPropertiesReachTheDescriptor() throws Exception {
        var sent = session.createTextMessage("あ");
        sent.setJMSCorrelationID("abc");
        sent.setJMSReplyTo(session.createQueue("queue://QM2/REPLIES"));
        sent.setStringProperty("JMSXGroupID", "ID:01");
        sent.setIntProperty("JMSXGroupSeq", 3);
        sent.setBooleanProperty("JMS_HITACHI_MQMF_LAST_MSG_IN_GROUP", true);
        sent.setIntProperty("JMS_HITACHI_CodedCharSetId", 943);
        sent.setIntProperty("JMS_HITACHI_Feedback", MQFB_APPL_FIRST);
        sent.setIntProperty("JMS_HITACHI_Report", MQRO_PASS_CORREL_ID);
        session.createProducer(session.createQueue("queue:///" + queue + "?targetClient=1"))
            .send(sent, DeliveryMode.NON_PERSISTENT, 6, 3_600_000);

        var got = getRaw(queue);
        assertEquals(MQFMT_STRING, got.format);
        assertEquals(943, got.characterSet);
        assertEquals(2, got.getMessageLength());
        assertEquals(0x82a0, got.readUnsignedShort());
        assertArrayEquals(Arrays.copyOf("abc".getBytes(UTF_8), 24), got.correlationId);
        assertArrayEquals(Arrays.copyOf(new byte[] {1}, 24), got.groupId);
        assertEquals(List.of(3, MQMT_REQUEST, MQFB_APPL_FIRST, MQRO_PASS_CORREL_ID, 6),
            List.of(got.messageSequenceNumber, got.messageType, got.feedback, got.report,
                got.priority));
        assertNotEquals(0, got.messageFlags & MQMF_LAST_MSG_IN_GROUP);
        assertEquals(MQPER_NOT_PERSISTENT, got.persistence);
        assertEquals(36_000, got.expiry, 1_200);
        assertEquals("REPLIES", got.replyToQueueName.strip());
        assertEquals("QM2", got.replyToQueueManagerName.strip());
    }

    @Test
    void aRequestWithoutJmsGetsAReplyWithoutAHeader() throws Exception {
        var request = new MQMessage();
        request.format = MQFMT_STRING;
        request.characterSet = 37;
        request.replyToQueueName = queue;
        request.write(new byte[] {(byte) 0xc8, (byte) 0x89});
        putRaw(request);

        var got = receive(consumer(session, queue));
        assertEquals("Hi", text(got));
        assertEquals(37, got.getIntProperty("JMS_HITACHI_CodedCharSetId"));
        assertEquals(request.putDateTime.getTimeInMillis(), got.getJMSTimestamp());
        session.createProducer(got.getJMSReplyTo()).send(session.createTextMessage("ho"));
        assertEquals("ho", getRaw(queue).readLine());
    }

    @Test
    void aMessageThatCannotBeReadIsStillDelivered() throws Exception {
        var badHeader = new MQMessage();
        badHeader.format = MQFMT_RF_HEADER_2;
        badHeader.writeString("RFH ");
        for (int word : new int[] {2, 68, 273, 1208, 0x20202020, 0x20202020, 0, 1208, 28}) {
            badHeader.writeInt(word);
        }
        badHeader.writeString("<usr><n dt='i4'>x</n></usr> ");
        putRaw(badHeader);
        var badText = new MQMessage();
        badText.format = MQFMT_STRING;
        badText.write(new byte[] {'R', (byte) 0xff});
        putRaw(badText);

        var consumer = consumer(session, queue);
        assertEquals(68, receive(consumer).getBody(byte[].class).length);
        var text = (TextMessage) receive(consumer);
        assertThrows(MessageFormatException.class, text::getText);
        send(session, "queue:///" + queue + "?targetClient=1", text);
        assertEquals(0x52ff, getRaw(queue).readUnsignedShort());
    }

    @Test
    void aMapMessageArrivesAsBytesAndCanBeSentOn() throws Exception {
        try (var ibm = Provider.IBM.connect()) {
            var theirs = ibm.createSession();
            var map = theirs.createMapMessage();
            map.setInt("order", 17);
            send(theirs, queue, map);
            send(session, queue, receive(consumer(session, queue)));
            assertEquals(Map.of("order", 17),
                receive(consumer(theirs, queue)).getBody(Map.class));
            assertThrows(MessageFormatException.class, () -> send(session, queue, map));
        }
    }

    @Test
    void theMoveToTheBackoutQueueIsPartOfTheUnitOfWork() throws Exception {
        send(session, queue, "poison");
        var transacted = connection.createSession(Session.SESSION_TRANSACTED);
        var consumer = consumer(transacted, queue);
        for (int i = 0; i < Server.THRESHOLD; i++) {
            receive(consumer);
            transacted.rollback();
        }
        send(transacted, queue + ".BACKOUT", "other work");
        assertNull(consumer.receiveNoWait());
        assertEquals(List.of(), browse(session, queue + ".BACKOUT"));
        transacted.rollback();
        assertEquals(List.of("poison"), browse(session, queue));

        assertNull(consumer.receiveNoWait());
        transacted.rollback();
        assertEquals(List.of(), browse(session, queue));
        assertEquals(List.of("poison"), browse(session, queue + ".BACKOUT"));
    }

    @Test
    void withNoBackoutQueueItBecomesADeadLetter() throws Exception {
        send(session, "DEV.NO.BACKOUT.QUEUE", "poison");
        var client = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        var consumer = consumer(client, "DEV.NO.BACKOUT.QUEUE");
        receive(consumer);
        client.recover();

        // With nowhere to go, it is delivered. The user may not pass context to this queue.
        var manager = server.connect();
        var letters = manager.accessQueue("DEV.DEAD.LETTER.QUEUE", MQOO_SET);
        letters.setInhibitPut(MQQA_PUT_INHIBITED);
        assertEquals("poison", text(consumer.receiveNoWait()));
        client.recover();
        letters.setInhibitPut(MQQA_PUT_ALLOWED);
        manager.disconnect();
        assertNull(consumer.receiveNoWait());

        var letter = getRaw("DEV.DEAD.LETTER.QUEUE");
        assertEquals(MQFMT_DEAD_LETTER_HEADER, letter.format);
        assertEquals("DLH ", letter.readString(4));
        assertEquals(List.of(1, 2362), List.of(letter.readInt(), letter.readInt()));
        assertEquals("DEV.NO.BACKOUT.QUEUE", letter.readString(48).strip());
    }

    @Test
    void aTransactedListenerThatThrowsIsRolledBack() throws Exception {
        var transacted = connection.createSession(Session.SESSION_TRANSACTED);
        var heard = new LinkedBlockingQueue<Class<?>>();
        consumer(transacted, queue).setMessageListener(message -> unchecked(() -> {
            send(transacted, queue + ".BACKOUT", "answer " + message.getJMSRedelivered());
            assertTrue(message.getJMSRedelivered(), "the test's listener refuses the first one");
            transacted.commit();
            return heard.add(assertThrows(JMSException.class, connection::close).getClass());
        }));
        send(session, queue, "order");
        assertEquals(IllegalStateException.class, next(heard));
        assertEquals(List.of("answer true"), browse(session, queue + ".BACKOUT"));
    }

    @Test
    void anotherThreadCanSendAndCloseDuringAReceive() throws Exception {
        var consumer = consumer(session, queue);
        var receiver = waiting(consumer::receive);
        send(session, queue, "on the same session");
        assertEquals("on the same session", text(receiver.get()));

        receiver = waiting(consumer::receive);
        receiver.thread().interrupt();
        assertInstanceOf(InterruptedException.class,
            assertThrows(ExecutionException.class, receiver::get).getCause().getCause());

        receiver = waiting(consumer::receive);
        consumer.close();
        assertNull(receiver.get());
    }

    @Test
    void aBreakReachesTheExceptionListenerAndRollsBack() throws Exception {
        var own = new Server(null);
        try (own; var doomed = Provider.ours(own).createConnection()) {
            var heard = new LinkedBlockingQueue<JMSException>();
            doomed.setExceptionListener(heard::add);
            var transacted = doomed.createSession(Session.SESSION_TRANSACTED);
            var consumer = consumer(transacted, queue);
            send(transacted, queue, "never committed");
            doomed.start();
            own.close();
            assertThrows(JMSException.class, consumer::receive);
            assertEquals("2009", next(heard).getErrorCode());
            assertThrows(TransactionRolledBackException.class, transacted::commit);
        }
    }

    @Test
    void whatItLacksIsRefused() throws Exception {
        var destination = session.createQueue(queue);
        for (var selector : List.of("region = 'EU'", "JMSMessageID <> 'a'", "JMSMessageID = 'ID:x'",
            "JMSMessageID = 'a' AND JMSMessageID = 'b'", "JMSMessageID='a' OR JMSCorrelationID='b'",
            "JMSMessageID = '" + "''".repeat(100_000) + "'")) {
            assertThrows(InvalidSelectorException.class,
                () -> session.createConsumer(destination, selector), selector);
        }
        assertThrows(JMSException.class, session::createMapMessage);
        assertThrows(JMSException.class, session::createObjectMessage);
        assertThrows(JMSException.class, session::createStreamMessage);
        assertThrows(IllegalStateException.class, () -> session.createTopic("news"));
        assertThrows(InvalidDestinationException.class,
            () -> session.createQueue("queue:///Q?priority=5"));
        assertThrows(InvalidDestinationException.class, () -> send(session, "Q".repeat(49), "x"));
        assertThrows(JMSException.class, () -> session.createProducer(null).setDeliveryDelay(1));
        assertThrows(MessageFormatException.class, () -> send(session, queue, "half \ud83d"));
        assertEquals(0, server.depth(queue));
    }

    @Test
    void aSelectorNeverWidens() throws Exception {
        var sent = session.createTextMessage("order");
        sent.setJMSCorrelationID("abc");
        send(session, queue, sent);
        var destination = session.createQueue(queue);
        var id = "JMSMessageID = '" + sent.getJMSMessageID() + "'";
        for (var selector : List.of("JMSCorrelationID = ''", "JMSMessageID = 'ID:00'",
            id + " AND JMSCorrelationID = 'ab'")) {
            assertNull(session.createConsumer(destination, selector).receiveNoWait(), selector);
        }
        var both = session.createConsumer(destination, "JMSCorrelationID = 'abc' and " + id);
        assertEquals("order", text(both.receiveNoWait()));
    }

    @Test
    void temporaryQueuesComeFromTheModelThatIsSet() throws Exception {
        factory.setModelQueueName("SYSTEM.JMS.TEMPQ.MODEL");
        String name;
        try (var other = factory.createConnection()) {
            var temporary = other.createSession().createTemporaryQueue();
            name = temporary.getQueueName();
            assertTrue(name.startsWith("queue://QM1/JMS"), name);
            var message = session.createMessage();
            send(session, name, message);
            assertEquals(DeliveryMode.PERSISTENT, message.getJMSDeliveryMode());
            assertThrows(InvalidDestinationException.class,
                () -> session.createConsumer(temporary));
        }
        assertThrows(InvalidDestinationException.class, () -> send(session, name, "late"));
    }

    @Test
    void theQueueFileNamesQueues(@TempDir Path folder) throws Exception {
        var file = folder.resolve("queues.properties");
        factory.setQueueConfigFileName(file.toString());
        var text = "QueueImplClass=any\n# Orders\n\nQueue.1.DisplayName=orders\n"
            + "queue.1.queuename = " + queue + " \nQueue.1.QueueManagerName=QM1";
        for (var bytes : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16),
            ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_8))) {
            Files.write(file, bytes);
            try (var other = factory.createConnection()) {
                send(other.createSession(), "orders", "bare");
            }
            assertEquals("bare", getRaw(queue).readLine());
        }
        try (var other = factory.createConnection()) {
            var message = session.createMessage();
            message.setIntProperty("kept", 1);
            send(other.createSession(), "orders", message);
            assertEquals(1, receive(consumer(session, queue)).getIntProperty("kept"));
        }
        for (var bad : Map.of("Queue.2.DisplayName=payments", "Queue.2 has no QueueName",
            "Queue.1.QueueName=\"Q\"", "has quotes", "", "defines no queue",
            "Queue.1.QueueName=A\nQueue.1.QueueName=B", "Queue.1.QueueName is given twice",
            "Queue.1.QueueName=A\nqueue.1.queuename=B", "is given twice",
            "Queue.1.DisplayName=été", "Queue.1.DisplayName is not in UTF-8").entrySet()) {
            Files.writeString(file, bad.getKey(), ISO_8859_1);
            var error = assertThrows(JMSException.class, factory::createConnection);
            assertTrue(error.getMessage().contains(bad.getValue()), error::getMessage);
        }
    }

    @Test
    void theTraceGoesToTheLogAndHasNoPassword() throws Exception {
        var lines = new StringBuffer();
        var logger = Logger.getLogger("mqlet.jms");
        logger.setFilter(record -> lines.append(record.getMessage()).append('\n').isEmpty());
        factory.setTraceLevel(4);
        factory.set(MQSetting.APPLICATION, "traced");
        try (var traced = factory.createConnection("app", "not-for-logs")) {
            send(traced.createSession(), queue, "AB");
        } finally {
            logger.setFilter(null);
        }
        assertTrue(lines.toString().contains("# MQPUT End"), lines::toString);
        assertTrue(lines.toString().contains("message: 4142"));
        assertFalse(lines.toString().contains("not-for-logs"));
    }

    private void putRaw(MQMessage message) throws Exception {
        var manager = server.connect();
        manager.accessQueue(queue, MQOO_OUTPUT).put(message);
        manager.disconnect();
    }

    private MQMessage getRaw(String from) throws Exception {
        var manager = server.connect();
        var message = new MQMessage();
        manager.accessQueue(from, MQOO_INPUT_SHARED).get(message);
        manager.disconnect();
        return message;
    }
}
