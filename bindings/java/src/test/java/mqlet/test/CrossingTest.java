package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** What one provider sends, the other reads as the sender's own kind does. */
@ParameterizedClass
@CsvSource({"IBM, IBM", "IBM, MQLET", "MQLET, IBM", "MQLET, MQLET"})
class CrossingTest {
    private static final String TEXT = "Grüße <&> '\"\t世界 😀";

    private final String queue = Server.shared().newQueue();
    private final Connection sender;
    private final Connection receiver;
    private final Session sending;
    private final Session receiving;

    CrossingTest(Provider from, Provider to) throws JMSException {
        sender = from.connect();
        receiver = to.connect();
        sending = sender.createSession();
        receiving = receiver.createSession();
    }

    @AfterEach
    void close() throws JMSException {
        sender.close();
        receiver.close();
    }

    @Test
    void bodies() throws Exception {
        for (var text : new String[] {TEXT, "", null, TEXT.repeat(10_000)}) {
            assertEquals(text, ((TextMessage) cross(sending.createTextMessage(text))).getText());
        }
        var none = cross(sending.createMessage());
        assertFalse(none instanceof TextMessage || none instanceof BytesMessage);

        var noise = new byte[70_001];
        new Random(1).nextBytes(noise);
        var sent = sending.createBytesMessage();
        Object[] values = {true, (byte) -1, (short) -2, '世', -3, -4L, 1.5f, -2.5, "é世"};
        for (var value : values) {
            sent.writeObject(value);
        }
        sent.writeBytes(noise);
        var got = (BytesMessage) cross(sent);
        assertEquals(Arrays.asList(true, 255, (short) -2, '世', -3, -4L, 1.5f, -2.5, "é世"),
            Arrays.asList(got.readBoolean(), got.readUnsignedByte(), got.readShort(),
                got.readChar(), got.readInt(), got.readLong(), got.readFloat(), got.readDouble(),
                got.readUTF()));
        var rest = new byte[noise.length + 1];
        assertEquals(noise.length, got.readBytes(rest));
        assertArrayEquals(noise, Arrays.copyOf(rest, noise.length));
    }

    @Test
    void properties() throws Exception {
        var values = new HashMap<String, Object>(Map.of("flag", true, "b", Byte.MIN_VALUE,
            "s", Short.MAX_VALUE, "i", Integer.MIN_VALUE, "l", Long.MAX_VALUE, "f", 1e-30f,
            "d", Double.NEGATIVE_INFINITY, "text", TEXT, "blank", "  ", "名前", ""));
        values.putAll(Map.of("JMSXGroupID", "batch 7", "JMSXGroupSeq", 2));
        values.put("nothing", null);
        var sent = sending.createMessage();
        for (var value : values.entrySet()) {
            sent.setObjectProperty(value.getKey(), value.getValue());
        }
        var got = cross(sent);
        for (var value : values.entrySet()) {
            assertEquals(value.getValue(), got.getObjectProperty(value.getKey()), value.getKey());
        }
        assertEquals("app", got.getStringProperty("JMSXUserID").strip());
    }

    @Test
    void headers() throws Exception {
        var sent = sending.createTextMessage(TEXT);
        sent.setJMSType("order");
        sent.setJMSCorrelationID("a correlation id of more than 24 bytes");
        sending.createProducer(sending.createQueue(queue))
            .send(sent, DeliveryMode.NON_PERSISTENT, 7, 3_600_000);
        var got = receive(consumer(receiving, queue));
        assertEquals(sent.getJMSMessageID(), got.getJMSMessageID());
        assertEquals(sent.getJMSTimestamp(), got.getJMSTimestamp());
        assertEquals(sent.getJMSExpiration(), got.getJMSExpiration());
        assertEquals("a correlation id of more than 24 bytes", got.getJMSCorrelationID());
        assertEquals("order", got.getJMSType());
        assertEquals(7, got.getJMSPriority());
        assertEquals(DeliveryMode.NON_PERSISTENT, got.getJMSDeliveryMode());
        assertEquals("queue:///" + queue, got.getJMSDestination().toString());
        assertNull(got.getJMSReplyTo());

        var plain = cross(sending.createMessage());
        assertEquals(DeliveryMode.PERSISTENT, plain.getJMSDeliveryMode());
        assertEquals(4, plain.getJMSPriority());
        assertEquals(0, plain.getJMSExpiration());
        assertNull(plain.getJMSCorrelationID());
    }

    @Test
    void requestAndReply() throws Exception {
        var replies = sending.createTemporaryQueue();
        var request = sending.createTextMessage("ping");
        request.setJMSReplyTo(replies);
        var got = cross(request);
        var reply = receiving.createTextMessage("pong");
        reply.setJMSCorrelationID(got.getJMSMessageID());
        receiving.createProducer(got.getJMSReplyTo()).send(reply);

        var selector = "JMSCorrelationID = '" + request.getJMSMessageID() + "'";
        var answer = receive(sending.createConsumer(replies, selector));
        assertEquals("pong", text(answer));
        assertEquals(request.getJMSMessageID(), answer.getJMSCorrelationID());
    }

    @Test
    void aProducerTakesTheOtherProvidersMessage() throws Exception {
        var sent = sending.createBytesMessage();
        sent.writeLong(17);
        sent.setStringProperty("region", "EU");
        send(receiving, queue, cross(sent));
        var foreign = receive(consumer(sending, queue));
        send(receiving, queue, foreign);
        var got = (BytesMessage) receive(consumer(receiving, queue));
        assertEquals(foreign.getJMSMessageID(), got.getJMSMessageID());
        assertEquals(17, got.readLong());
        assertEquals("EU", got.getStringProperty("region"));
    }

    private Message cross(Message message) throws JMSException {
        send(sending, queue, message);
        try (var consumer = consumer(receiving, queue)) {
            return receive(consumer);
        }
    }
}
