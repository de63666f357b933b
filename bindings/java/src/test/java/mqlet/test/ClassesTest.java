package mqlet.test;

import static mqlet.mq.MQC.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayOutputStream;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import mqlet.interop.Jms;
import mqlet.mq.MQDistributionListItem;
import mqlet.mq.MQEnvironment;
import mqlet.mq.MQException;
import mqlet.mq.MQGetMessageOptions;
import mqlet.mq.MQMessage;
import mqlet.mq.MQPutMessageOptions;
import mqlet.mq.MQQueue;
import mqlet.mq.MQQueueManager;
import mqlet.mq.MQSetting;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The classes against a queue manager. Reason codes are written as IBM's numbers. */
class ClassesTest {
    private static final int EVERY_USE = MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE
        | MQOO_INQUIRE | MQOO_SET | MQOO_SAVE_ALL_CONTEXT | MQOO_SET_ALL_CONTEXT;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final Server server = Server.shared();
    private final MQQueueManager manager = server.connect();
    private final MQQueue queue = manager.accessQueue(server.newQueue(), EVERY_USE);

    ClassesTest() throws MQException {
        MQException.log = new OutputStreamWriter(log);
    }

    @AfterEach
    void disconnect() throws MQException {
        manager.disconnect();
    }

    @Test
    void theDescriptorSurvivesAndContextPassesOn() throws Exception {
        var sent = message("order");
        sent.priority = 7;
        sent.correlationId = new byte[] {1, 2};
        sent.userId = "clerk";
        sent.putDateTime = GregorianCalendar.from(
            Instant.parse("2024-02-29T23:59:58.760Z").atZone(ZoneOffset.ofHours(9)));
        queue.put(message("other"));
        queue.put(sent, put(MQPMO_SET_ALL_CONTEXT));
        queue.get(new MQMessage());
        var passing = put(MQPMO_PASS_ALL_CONTEXT);
        passing.contextReference = queue;
        queue.put(sent, passing);
        assertEquals(queue.name, passing.resolvedQueueName.strip());

        var got = new MQMessage();
        got.correlationId = new byte[] {1, 2};
        queue.get(got);
        assertEquals("order", got.readLine());
        assertArrayEquals(sent.messageId, got.messageId);
        assertEquals(List.of(7, MQFMT_STRING, "clerk       ", 273, 1208),
            List.of(got.priority, got.format, got.userId, got.encoding, got.characterSet));
        assertEquals(Instant.parse("2024-02-29T23:59:58.760Z"), got.putDateTime.toInstant());
    }

    @Test
    void disconnectingCommits() throws Exception {
        manager.begin();
        queue.put(message("undone"), put(MQPMO_SYNCPOINT));
        assertFails(MQCC_FAILED, 2128, manager::begin);
        manager.backout();
        queue.put(message("kept"), put(MQPMO_SYNCPOINT));
        manager.close();
        manager.disconnect();
        assertEquals(1, server.depth(queue.name));
        assertFalse(manager.isConnected() || queue.isOpen());
        assertFails(MQCC_FAILED, 2018, manager::commit);
        assertFails(MQCC_FAILED, 2018, () -> queue.put(message("late")));
    }

    @Test
    void aConnectionThatIsCollectedBacksOut() throws Exception {
        queue.put(message("order"));
        server.connect().accessQueue(queue.name, MQOO_INPUT_SHARED)
            .get(new MQMessage(), get(MQGMO_SYNCPOINT));
        System.gc();
        var again = new MQMessage();
        queue.get(again, get(MQGMO_WAIT));
        assertEquals(1, again.backoutCount);
    }

    @Test
    void aMessageThatTheHeapCannotHoldGoesBack() throws Exception {
        queue.put(message("x".repeat(TightHeap.LENGTH)));
        var output = server.java(0, "-Xmx16m", TightHeap.class.getName(), queue.name);
        assertEquals("2071 2018", output.strip());
        var again = new MQMessage();
        queue.get(again, get(MQGMO_WAIT));
        assertEquals(TightHeap.LENGTH, again.getMessageLength());
    }

    @Test
    void aLongMessageIsCutOnlyOnRequest() throws Exception {
        queue.put(message("0123456789"));
        var got = new MQMessage();
        assertFails(MQCC_WARNING, 2080, () -> queue.get(got, get(MQGMO_NONE), 4));
        assertEquals(List.of(10, 1), List.of(got.getTotalMessageLength(), queue.getCurrentDepth()));
        assertFails(MQCC_WARNING, 2079, () -> queue.get(got, get(MQGMO_ACCEPT_TRUNCATED_MSG), 4));
        assertEquals("0123", got.readLine());
        log.reset();
        assertFails(MQCC_FAILED, 2033, () -> queue.get(new MQMessage()));
        assertEquals("", log.toString());
    }

    @Test
    void oneMessageObjectTakesEveryLengthInTurn() throws Exception {
        var got = new MQMessage();
        var any = get(MQGMO_NONE);
        any.matchOptions = MQMO_NONE;
        // Up to 64 KiB crosses in shared memory, and more in an array.
        for (int length : new int[] {65_536, 3, 65_537, 0, 65_535, 200_000, 1}) {
            var sent = new byte[length];
            new Random(length).nextBytes(sent);
            var message = new MQMessage();
            message.write(sent);
            queue.put(message);
            queue.get(got, any);
            var read = new byte[got.getDataLength()];
            got.readFully(read);
            assertArrayEquals(sent, read);
        }
    }

    @Test
    void aLateCallLeavesTheNextConnectionAlone() throws Exception {
        manager.disconnect();
        var next = server.connect();
        var reopened = next.accessQueue(queue.name, EVERY_USE);
        var got = new MQMessage();
        var waiter = Waiter.waiting(() -> {
            reopened.get(got, get(MQGMO_WAIT));
            return got.readLine();
        });
        assertFails(MQCC_FAILED, 2018, () -> queue.put(message("late")));
        var sender = server.connect();
        sender.accessQueue(queue.name, MQOO_OUTPUT).put(message("order"));
        assertEquals("order", waiter.get());
        sender.disconnect();
        next.disconnect();
    }

    @Test
    void aGetTellsOfGroups() throws Exception {
        var sent = message("last");
        sent.messageFlags = MQMF_LAST_MSG_IN_GROUP;
        queue.put(sent, put(MQPMO_LOGICAL_ORDER));
        var options = get(MQGMO_BROWSE_FIRST);
        var got = new MQMessage();
        queue.get(got, options);
        assertEquals('L', options.groupStatus);
        assertArrayEquals(sent.groupId, got.groupId);
        assertFalse(Arrays.equals(MQGI_NONE, got.groupId));
    }

    @Test
    void closingWarnsOfWhatIsUnfinished() throws Exception {
        for (var left : Map.of(MQMF_MSG_IN_GROUP, 2241, MQMF_SEGMENT, 2242).entrySet()) {
            var output = manager.accessQueue(queue.name, MQOO_OUTPUT);
            var sent = message("first");
            sent.messageFlags = left.getKey();
            output.put(sent, put(MQPMO_LOGICAL_ORDER));
            assertFails(MQCC_WARNING, left.getValue(), output::close);
            assertFalse(output.isOpen());
            output.close();
        }
    }

    @Test
    void disconnectingEndsAWaitingGet() throws Exception {
        var getter = Waiter.waiting(() -> {
            queue.get(new MQMessage(), get(MQGMO_WAIT));
            return null;
        });
        manager.disconnect();
        var cause = (MQException) assertThrows(ExecutionException.class, getter::get).getCause();
        assertTrue(List.of(2107, 2018).contains(cause.reasonCode), cause::toString);
    }

    @Test
    void attributesAreReadAndChanged() throws Exception {
        queue.setTriggerData("nightly");
        queue.setTriggerType(MQTT_DEPTH);
        queue.setTriggerDepth(5);
        queue.setInhibitPut(MQQA_PUT_INHIBITED);
        assertEquals(List.of("nightly", MQTT_DEPTH, 5, MQQT_LOCAL, 5000, 1),
            List.of(queue.getTriggerData(), queue.getTriggerType(), queue.getTriggerDepth(),
                queue.getQueueType(), queue.getMaximumDepth(), queue.getOpenInputCount()));
        assertFails(MQCC_FAILED, 2051, () -> queue.put(message("refused")));
        assertTrue(log.toString().contains("2051 MQRC_PUT_INHIBITED"), log::toString);
        assertEquals(System.currentTimeMillis(), queue.getCreationDateTime().getTimeInMillis(),
            24 * 3_600_000.0);

        assertEquals(List.of("QM1", 9, MQSP_AVAILABLE, true), List.of(manager.name,
            manager.getMaximumPriority(), manager.getSyncpointAvailability(),
            manager.getDistributionListCapable()));
        try (var process = manager.accessProcess("DEV.PROCESS", MQOO_INQUIRE)) {
            assertEquals(List.of("books", "ledger", "Keeps the books"), List.of(
                process.getApplicationId(), process.getUserData(), process.getDescription()));
        }
    }

    @Test
    void aModelMakesAQueue() throws Exception {
        var made =
            manager.accessQueue("SYSTEM.JMS.TEMPQ.MODEL", MQOO_INQUIRE, "", "DEV.R.*", "");
        assertTrue(made.name.startsWith("DEV.R."), made.name);
        assertEquals(MQQDT_PERMANENT_DYNAMIC, made.getDefinitionType());
        made.closeOption = MQCO_DELETE_PURGE;
        made.close();
        assertFails(MQCC_FAILED, 2019, made::getDefinitionType);
        assertFails(MQCC_FAILED, 2085, () -> manager.accessQueue(made.name, MQOO_INQUIRE));
    }

    @Test
    void aDistributionListReportsOnEachQueue() throws Exception {
        var items = List.of(queue.name, "DEV.MISSING", server.newQueue()).stream().map(name -> {
            var item = new MQDistributionListItem();
            item.queueName = name;
            item.correlationId = name.getBytes();
            return item;
        }).toArray(MQDistributionListItem[]::new);
        try (var list = manager.accessDistributionList(items, MQOO_OUTPUT)) {
            assertEquals(List.of(0, 2085), List.of(items[0].reasonCode, items[1].reasonCode));
            assertSame(items[1], list.getFirstDistributionListItem().getNextDistributedItem());
            var options = put(MQPMO_NEW_MSG_ID);
            options.recordFields = MQPMRF_MSG_ID | MQPMRF_CORREL_ID;
            assertFails(MQCC_WARNING, 2136, () -> list.put(message("to all"), options));
            assertEquals(List.of(2, 1, 2137), List.of(list.getValidDestinationCount(),
                list.getInvalidDestinationCount(), items[1].reasonCode));
        }
        var got = new MQMessage();
        queue.get(got);
        assertArrayEquals(items[0].messageId, got.messageId);
        assertArrayEquals(Arrays.copyOf(queue.name.getBytes(), 24), got.correlationId);
        assertEquals(1, server.depth(items[2].queueName));
    }

    @Test
    void badArgumentsAreRefusedWithTheirReasons() throws Exception {
        var longId = message("x");
        longId.messageId = new byte[25];
        assertFails(MQCC_FAILED, 2026, () -> queue.put(longId));
        assertFails(MQCC_FAILED, 2026, () -> queue.put(null));
        assertFails(MQCC_FAILED, 2173, () -> queue.put(message("x"), null));
        assertFails(MQCC_FAILED, 2186, () -> queue.get(new MQMessage(), null));
        assertFails(MQCC_FAILED, 2005, () -> queue.get(new MQMessage(), get(MQGMO_NONE), -1));
        assertFails(MQCC_FAILED, 2152, () -> manager.accessQueue("Q".repeat(49), MQOO_OUTPUT));
        assertFails(MQCC_FAILED, 2058, () -> new MQQueueManager("OTHER", server.settings()));
        assertFails(MQCC_FAILED, 2277,
            () -> new MQQueueManager("", Map.of(MQSetting.SERVER, "127.0.0.1(no port)")));
        assertEquals(0, queue.getCurrentDepth());
    }

    @Test
    void eachLevelOfTheTraceAddsToTheLast() throws Exception {
        var marks = List.of("# MQPUT Start", "Value = ", "priority = -1", "message: 4142");
        for (int level = 1; level <= 5; level++) {
            var trace = new ByteArrayOutputStream();
            MQEnvironment.enableTracing(level, trace);
            queue.put(message("AB"));
            MQEnvironment.disableTracing();
            manager.commit();
            var text = trace.toString();
            assertEquals(marks.subList(0, Math.min(level, 4)),
                marks.stream().filter(text::contains).toList(), text);
            assertFalse(text.contains("MQCMIT"));
        }
    }

    private static void assertFails(int completion, int reason, Executable call) {
        var error = assertThrows(MQException.class, call);
        assertEquals(List.of(completion, reason), List.of(error.completionCode, error.reasonCode),
            error::getMessage);
    }

    private static MQMessage message(String text) throws Exception {
        var message = new MQMessage();
        message.format = MQFMT_STRING;
        message.writeString(text);
        return message;
    }

    private static MQPutMessageOptions put(int options) {
        var put = new MQPutMessageOptions();
        put.options = options;
        return put;
    }

    private static MQGetMessageOptions get(int options) {
        var get = new MQGetMessageOptions();
        get.options = options;
        get.waitInterval = Jms.PATIENCE;
        return get;
    }
}
