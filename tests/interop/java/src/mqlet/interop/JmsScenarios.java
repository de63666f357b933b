package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Jms.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.jms.MQQueue;
import com.ibm.msg.client.wmq.WMQConstants;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.jms.DeliveryMode;
import javax.jms.InvalidDestinationException;
import javax.jms.Message;
import javax.jms.Session;

/** JMS without listeners. */
final class JmsScenarios {
    @Scenario
    void headersAndPropertiesArrive(Bench bench) throws Exception {
        var session = session(bench.jms());
        var sent = session.createTextMessage("Grüße, 世界");
        sent.setStringProperty("colour", "red");
        sent.setLongProperty("amount", 1L << 40);
        sent.setJMSType("order");
        sent.setJMSCorrelationID("mine");
        session.createProducer(session.createQueue(bench.queue))
            .send(sent, DeliveryMode.PERSISTENT, 7, 600_000);

        var got = receive(consumer(session, bench.queue));
        assertEquals("Grüße, 世界", textOf(got));
        assertEquals("red", got.getStringProperty("colour"));
        assertEquals(1L << 40, got.getObjectProperty("amount"));
        assertEquals("order", got.getJMSType());
        assertEquals("mine", got.getJMSCorrelationID());
        assertEquals(sent.getJMSMessageID(), got.getJMSMessageID());
        assertEquals(7, got.getJMSPriority());
        assertEquals(DeliveryMode.PERSISTENT, got.getJMSDeliveryMode());
        assertFalse(got.getJMSRedelivered());
        assertEquals(0, bench.open().getCurrentDepth());
    }

    @Scenario
    void aMessageLargerThanASegmentArrives(Bench bench) throws Exception {
        var session = session(bench.jms());
        var sent = session.createBytesMessage();
        sent.writeBytes(pattern(70_001));
        send(session, bench.queue, sent);
        var consumer = consumer(session, bench.queue);
        assertArrayEquals(pattern(70_001), bytesOf(receive(consumer)));
        assertNull(consumer.receiveNoWait());
    }

    @Scenario
    void aReceiveEndsEmptyOrIsWoken(Bench bench) throws Exception {
        var connection = bench.jms();
        var consumer = consumer(session(connection), bench.queue);
        assertNull(consumer.receiveNoWait());
        assertNull(consumer.receive(MOMENT));
        var got = blocked(consumer::receive);
        send(session(connection), bench.queue, "wake");
        assertEquals("wake", textOf(got.get()));
    }

    @Scenario
    void closingEndsAWaitingReceive(Bench bench) throws Exception {
        var connection = bench.jms();
        var got = blocked(consumer(session(connection), bench.queue)::receive);
        Thread.sleep(MOMENT);
        connection.close();
        assertNull(got.get());
        put(bench.open(), "late");
        assertHolds(bench.open(), "late");
    }

    @Scenario
    void aBrowserRemovesNothing(Bench bench) throws Exception {
        var session = session(bench.jms());
        send(session, bench.queue, "a", "b", "c");
        var seen = new ArrayList<String>();
        var messages = session.createBrowser(session.createQueue(bench.queue)).getEnumeration();
        while (messages.hasMoreElements()) {
            seen.add(textOf((Message) messages.nextElement()));
        }
        assertEquals(List.of("a", "b", "c"), seen);
        assertEquals(3, bench.open().getCurrentDepth());
    }

    @Scenario
    void aTransactedSessionCommitsAndRollsBack(Bench bench) throws Exception {
        var session = transacted(bench.jms());
        var queue = session.createQueue(bench.queue);
        send(session, bench.queue, "undone");
        session.rollback();
        session.createProducer(null).send(queue, session.createTextMessage("kept"));
        session.commit();

        var consumer = session.createConsumer(queue);
        assertEquals("kept", receiveText(consumer));
        session.rollback();
        var again = receive(consumer);
        assertTrue(again.getJMSRedelivered());
        assertEquals(2, again.getIntProperty("JMSXDeliveryCount"));
        session.commit();
        session.close();
        assertHolds(bench.open());
    }

    @Scenario
    void whatIsNotAcknowledgedComesBack(Bench bench) throws Exception {
        var connection = bench.jms();
        var session = connection.createSession(false, Session.CLIENT_ACKNOWLEDGE);
        send(session, bench.queue, "a", "b");
        var consumer = consumer(session, bench.queue);
        receive(consumer).acknowledge();
        assertEquals("b", receiveText(consumer));
        session.close();
        assertEquals("b", receiveText(consumer(session(connection), bench.queue)));
    }

    @Scenario
    void selectorsMatchIds(Bench bench) throws Exception {
        var session = session(bench.jms());
        var queue = session.createQueue(bench.queue);
        var sent = new ArrayList<Message>();
        for (var name : List.of("a", "b", "c")) {
            var message = session.createTextMessage(name);
            message.setJMSCorrelationIDAsBytes(id(name));
            send(session, bench.queue, message);
            sent.add(message);
        }
        var byId = "JMSMessageID='" + sent.get(2).getJMSMessageID() + "'";
        assertEquals("c", receiveText(session.createConsumer(queue, byId)));
        var byCorrelation = "JMSCorrelationID='" + sent.get(1).getJMSCorrelationID() + "'";
        var consumer = session.createConsumer(queue, byCorrelation);
        assertEquals("b", receiveText(consumer));
        assertNull(consumer.receiveNoWait());
    }

    /** IBM's client leaves this selector to the queue manager. */
    @Scenario
    void aSelectorMatchesACorrelationIdThatIsText(Bench bench) throws Exception {
        var session = session(bench.jms());
        var start = "longer than a descriptor's field ";
        for (var name : List.of("short", start + 1, start + 2)) {
            var message = session.createTextMessage(name);
            message.setJMSCorrelationID(name);
            send(session, bench.queue, message);
        }
        for (var name : List.of(start + 2, "short")) {
            var selector = "JMSCorrelationID = '" + name.replace("'", "''") + "'";
            var consumer = session.createConsumer(session.createQueue(bench.queue), selector);
            assertEquals(name, receiveText(consumer));
            assertNull(consumer.receiveNoWait());
        }
    }

    @Scenario
    void aTemporaryQueueTakesAReply(Bench bench) throws Exception {
        bench.model();
        var connection = bench.jms();
        var session = session(connection);
        var replies = session.createTemporaryQueue();
        var request = session.createTextMessage("ping");
        request.setJMSReplyTo(replies);
        send(session, bench.queue, request);

        var service = session(bench.jms());
        var asked = receive(consumer(service, bench.queue));
        var reply = service.createTextMessage("pong");
        reply.setJMSCorrelationID(asked.getJMSMessageID());
        try (var producer = service.createProducer(asked.getJMSReplyTo())) {
            producer.send(reply);
        }

        var selector = "JMSCorrelationID='" + request.getJMSMessageID() + "'";
        try (var consumer = session.createConsumer(replies, selector)) {
            assertEquals("pong", receiveText(consumer));
        }
        replies.delete();
        // Without conversations, IBM's client keeps the queue until now.
        connection.close();
        assertThrows(InvalidDestinationException.class,
            () -> service.createProducer(asked.getJMSReplyTo()).send(reply));
    }

    @Scenario
    void asynchronousPutsArriveInOrder(Bench bench) throws Exception {
        var session = session(bench.jms());
        var queue = (MQQueue) session.createQueue(bench.queue);
        queue.setPutAsyncAllowed(WMQConstants.WMQ_PUT_ASYNC_ALLOWED_ENABLED);
        var producer = session.createProducer(queue);
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        var ids = new ArrayList<String>();
        for (int count = 0; count < 5; count++) {
            var message = session.createMessage();
            producer.send(message);
            ids.add(message.getJMSMessageID());
        }
        var consumer = session.createConsumer(queue);
        for (var id : ids) {
            assertEquals(id, receive(consumer).getJMSMessageID());
        }
    }

    /** There are more sessions than one socket takes. */
    @Scenario
    void sessionsKeepTheirOwnUnitsOfWork(Bench bench) throws Exception {
        var connection = bench.jms();
        var sessions = new ArrayList<Session>();
        for (int number = 0; number < 11; number++) {
            sessions.add(transacted(connection));
            send(sessions.get(number), bench.queue, "session " + number);
        }
        sessions.get(3).commit();
        sessions.get(10).commit();
        connection.close();
        var consumer = consumer(session(bench.jms()), bench.queue);
        assertEquals("session 3", receiveText(consumer));
        assertEquals("session 10", receiveText(consumer));
        assertNull(consumer.receiveNoWait());
    }

    @Scenario
    void aPoisonMessageMovesToTheBackoutQueue(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL,
            Map.of(MQIA_BACKOUT_THRESHOLD, 2, MQCA_BACKOUT_REQ_Q_NAME, bench.queue));
        var session = transacted(bench.jms());
        send(session, name, "poison", "good");
        session.commit();
        var consumer = consumer(session, name);
        for (int tries = 0; tries < 2; tries++) {
            assertEquals("poison", receiveText(consumer));
            session.rollback();
        }
        assertEquals("good", receiveText(consumer));
        session.commit();
        assertEquals("poison", receiveText(consumer(session, bench.queue)));
    }
}
