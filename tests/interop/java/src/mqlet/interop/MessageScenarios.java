package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Jms.PATIENCE;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.MQMessage;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;

/** Puts and gets with the base classes. */
final class MessageScenarios {
    @Scenario
    void theDescriptorArrives(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = message("hello");
        sent.messageType = MQMT_REQUEST;
        sent.priority = 7;
        sent.persistence = MQPER_PERSISTENT;
        sent.correlationId = id("order 1");
        sent.replyToQueueName = bench.otherQueue;
        queue.put(sent);
        assertFalse(Arrays.equals(MQMI_NONE, sent.messageId));

        var options = getOptions(MQGMO_NONE, 0);
        var got = new MQMessage();
        queue.get(got, options);
        assertEquals("hello", text(got));
        assertEquals(bench.queue, options.resolvedQueueName.strip());
        assertArrayEquals(sent.messageId, got.messageId);
        assertArrayEquals(id("order 1"), got.correlationId);
        assertEquals(MQMT_REQUEST, got.messageType);
        assertEquals(7, got.priority);
        assertEquals(MQPER_PERSISTENT, got.persistence);
        assertEquals(MQFMT_STRING, got.format);
        assertEquals(1208, got.characterSet);
        assertEquals(bench.otherQueue, got.replyToQueueName.strip());
        assertFalse(got.replyToQueueManagerName.isBlank());
        assertEquals(MQAT_JAVA, got.putApplicationType);
        assertEquals(sent.putDateTime.getTime(), got.putDateTime.getTime());
    }

    @Scenario
    void put1NeedsNoOpen(Bench bench) throws Exception {
        var sent = message("once");
        bench.manager().put(bench.queue, sent);
        var got = await(bench.open());
        assertEquals("once", text(got));
        assertArrayEquals(sent.messageId, got.messageId);
    }

    @Scenario
    void anEmptyQueueSaysSo(Bench bench) throws Exception {
        var queue = bench.open();
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> get(queue, MQGMO_NONE, 0));
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> get(queue, MQGMO_NONE, MOMENT));
        // A wait that has ended takes nothing later.
        put(queue, "late");
        assertHolds(bench.openElsewhere(), "late");
    }

    @Scenario
    void aWaitingGetIsWoken(Bench bench) throws Exception {
        var waiting = bench.openElsewhere();
        var queue = bench.open();
        for (int wait : new int[] {PATIENCE, MQWI_UNLIMITED}) {
            var got = blocked(() -> get(waiting, MQGMO_NONE, wait));
            put(queue, "wake " + wait);
            assertEquals("wake " + wait, text(got.get()));
        }
        assertHolds(queue);
    }

    @Scenario
    void theHighestPriorityComesFirst(Bench bench) throws Exception {
        var queue = bench.open();
        for (var text : new String[] {"1a", "9a", "1b", "5a", "9b"}) {
            var message = message(text);
            message.priority = text.charAt(0) - '0';
            queue.put(message);
        }
        assertHolds(queue, "9a", "9b", "5a", "1a", "1b");
    }

    /** The sizes need every amount of padding, and one, two and three segments. */
    @Scenario
    void messagesOfAnySizeArrive(Bench bench) throws Exception {
        var queue = bench.open();
        for (int size : new int[] {0, 1, 2, 3, 32_176, 32_177, 70_001}) {
            queue.put(message(pattern(size)));
            assertArrayEquals(pattern(size), data(await(queue)), size + " bytes");
        }
        assertHolds(queue);
    }

    @Scenario
    void aShortBufferLeavesTheMessage(Bench bench) throws Exception {
        var queue = bench.open();
        queue.put(message(pattern(100)));
        var got = new MQMessage();
        var error = assertReason(MQRC_TRUNCATED_MSG_FAILED,
            () -> queue.get(got, getOptions(MQGMO_NONE, 0), 10));
        assertEquals(MQCC_WARNING, error.completionCode);
        assertEquals(100, got.getTotalMessageLength());
        assertArrayEquals(pattern(100), data(await(bench.openElsewhere())));
    }

    @Scenario
    void anAcceptedTruncationTakesIt(Bench bench) throws Exception {
        var queue = bench.open();
        queue.put(message(pattern(100)));
        var got = new MQMessage();
        assertReason(MQRC_TRUNCATED_MSG_ACCEPTED,
            () -> queue.get(got, getOptions(MQGMO_ACCEPT_TRUNCATED_MSG, 0), 10));
        assertEquals(100, got.getTotalMessageLength());
        assertArrayEquals(pattern(10), data(got));
        assertHolds(queue);
    }

    @Scenario
    void idsSelectAMessage(Bench bench) throws Exception {
        var queue = bench.open();
        for (var name : new String[] {"a", "b", "c", "d"}) {
            var message = message(name);
            message.messageId = id("message " + name);
            message.correlationId = id("correl " + name);
            queue.put(message);
        }
        var wanted = new MQMessage();
        wanted.messageId = id("message c");
        wanted.correlationId = id("correl b");
        var options = getOptions(MQGMO_NONE, 0);
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> queue.get(wanted, options));

        int[] matches = {MQMO_MATCH_MSG_ID, MQMO_MATCH_CORREL_ID, MQMO_NONE};
        for (int index = 0; index < matches.length; index++) {
            wanted.messageId = id("message c");
            wanted.correlationId = id("correl b");
            options.matchOptions = matches[index];
            queue.get(wanted, options);
            assertEquals("cba".substring(index, index + 1), text(wanted));
        }
        assertHolds(queue, "d");
    }

    @Scenario
    void newIdsAreUnique(Bench bench) throws Exception {
        var queue = bench.open();
        var message = message("again");
        var ids = new HashSet<String>();
        for (int count = 0; count < 3; count++) {
            queue.put(message, putOptions(MQPMO_NEW_MSG_ID | MQPMO_NEW_CORREL_ID));
            ids.add(HexFormat.of().formatHex(message.messageId));
            ids.add(HexFormat.of().formatHex(message.correlationId));
        }
        assertEquals(6, ids.size());
    }

    @Scenario
    void asynchronousPutsAreCounted(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = new MQMessage[] {message("a"), message("b"), message("c")};
        for (var message : sent) {
            queue.put(message, putOptions(MQPMO_ASYNC_RESPONSE | MQPMO_NEW_MSG_ID));
        }
        var status = bench.manager().getAsyncStatus();
        assertEquals(MQRC_NONE, status.reasonCode);
        assertEquals(3, status.putSuccessCount);
        assertEquals(0, bench.manager().getAsyncStatus().putSuccessCount);
        for (var message : sent) {
            assertArrayEquals(message.messageId, await(queue).messageId);
        }
    }

    @Scenario
    void propertiesArrive(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = message("body");
        sent.setStringProperty("colour", "red");
        sent.setIntProperty("count", 5);
        queue.put(sent);
        var got = await(queue);
        assertEquals("red", got.getStringProperty("colour"));
        assertEquals(5, got.getObjectProperty("count"));
        assertEquals("body", text(got));

        queue.put(sent);
        got = get(queue, MQGMO_NO_PROPERTIES, 0);
        assertEquals(0, Collections.list(got.getPropertyNames("%")).size());
        assertEquals("body", text(got));
    }

    @Scenario
    void anExpiredMessageIsGone(Bench bench) throws Exception {
        var queue = bench.open();
        for (int tenths : new int[] {1, 6_000}) {
            var message = message("lives " + tenths);
            message.expiry = tenths;
            queue.put(message);
        }
        Thread.sleep(250);
        var got = await(queue);
        assertEquals("lives 6000", text(got));
        assertTrue(got.expiry > 0 && got.expiry < 6_000, got.expiry + " tenths are left");
    }

    @Scenario
    void aTemporaryQueueTakesAReply(Bench bench) throws Exception {
        var replies = bench.manager().accessQueue(bench.model(), MQOO_INPUT_EXCLUSIVE);
        var request = message("ping");
        request.messageType = MQMT_REQUEST;
        request.replyToQueueName = replies.getName();
        bench.open().put(request);

        var service = bench.connect();
        var asked = await(service.accessQueue(bench.queue, MQOO_INPUT_SHARED));
        var reply = message("pong");
        reply.correlationId = asked.messageId;
        service.put(asked.replyToQueueName, asked.replyToQueueManagerName, reply);

        var got = await(replies);
        assertEquals("pong", text(got));
        assertArrayEquals(request.messageId, got.correlationId);
        replies.close();
        assertReason(MQRC_UNKNOWN_OBJECT_NAME,
            () -> service.accessQueue(asked.replyToQueueName, MQOO_OUTPUT));
    }
}
