package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.MQDistributionListItem;
import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.MQXQH;
import com.ibm.mq.headers.pcf.PCFException;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Opening, attributes, kinds of queue, and PCF. */
final class QueueScenarios {
    @Scenario
    void attributesAreInquired(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "a", "b");
        int[] selectors = {MQIA_CURRENT_Q_DEPTH, MQCA_Q_NAME, MQIA_Q_TYPE, MQIA_OPEN_INPUT_COUNT};
        var integers = new int[3];
        var characters = new byte[MQ_Q_NAME_LENGTH];
        queue.inquire(selectors, integers, characters);
        assertArrayEquals(new int[] {2, MQQT_LOCAL, 1}, integers);
        assertEquals(bench.queue, new String(characters, bench.route.charset()).strip());
        assertReason(MQRC_SELECTOR_NOT_FOR_TYPE,
            () -> queue.getAttributeString(MQCA_BASE_Q_NAME, MQ_Q_NAME_LENGTH));
    }

    @Scenario
    void attributesAreSet(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of());
        var queue = bench.manager().accessQueue(name, MQOO_SET | MQOO_INQUIRE);
        queue.setTriggerDepth(12);
        // IBM's client would pad it with ASCII blanks, even among EBCDIC.
        queue.setTriggerData(String.format("%-64s", "for the monitor"));
        assertEquals(12, queue.getTriggerDepth());
        assertEquals("for the monitor", queue.getTriggerData().strip());
        assertReason(MQRC_TRIGGER_DEPTH_ERROR, () -> queue.setTriggerDepth(0));
    }

    @Scenario
    void anOpenAllowsOnlyWhatItAskedFor(Bench bench) throws Exception {
        var output = bench.manager().accessQueue(bench.queue, MQOO_OUTPUT);
        assertReason(MQRC_NOT_OPEN_FOR_INPUT, () -> getText(output, MQGMO_NONE));
        var input = bench.manager().accessQueue(bench.queue, MQOO_INPUT_EXCLUSIVE);
        assertReason(MQRC_NOT_OPEN_FOR_OUTPUT, () -> put(input, "a"));
        assertReason(MQRC_NOT_OPEN_FOR_BROWSE, () -> getText(input, MQGMO_BROWSE_FIRST));
        assertReason(MQRC_OBJECT_IN_USE, bench::openElsewhere);
    }

    @Scenario
    void anUnknownQueueIsRefused(Bench bench) {
        var name = bench.newName();
        assertReason(MQRC_UNKNOWN_OBJECT_NAME, () -> bench.open(name));
        assertReason(MQRC_UNKNOWN_OBJECT_NAME, () -> bench.manager().put(name, message("a")));
    }

    @Scenario
    void inhibitsStopPutsAndGets(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of());
        var queue = bench.open(name);
        var switches = bench.connect().accessQueue(name, MQOO_SET);
        var waiting = blocked(() -> await(queue));
        switches.setInhibitGet(MQQA_GET_INHIBITED);
        assertReason(MQRC_GET_INHIBITED, () -> {
            throw assertThrows(ExecutionException.class, waiting::get).getCause();
        });
        put(queue, "a");
        assertReason(MQRC_GET_INHIBITED, () -> getText(queue, MQGMO_NONE));
        switches.setInhibitGet(MQQA_GET_ALLOWED);
        switches.setInhibitPut(MQQA_PUT_INHIBITED);
        assertReason(MQRC_PUT_INHIBITED, () -> put(queue, "b"));
        assertHolds(queue, "a");
    }

    @Scenario
    void limitsRefusePuts(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of(MQIA_MAX_Q_DEPTH, 1, MQIA_MAX_MSG_LENGTH, 4));
        var queue = bench.open(name);
        assertReason(MQRC_MSG_TOO_BIG_FOR_Q, () -> put(queue, "12345"));
        put(queue, "1234");
        assertReason(MQRC_Q_FULL, () -> put(queue, "b"));

        queue.put(message("c"), putOptions(MQPMO_ASYNC_RESPONSE));
        var status = bench.manager().getAsyncStatus();
        assertEquals(MQRC_Q_FULL, status.reasonCode);
        assertEquals(1, status.putFailureCount);
        assertEquals(name, status.objectName.strip());
        assertHolds(queue, "1234");
    }

    @Scenario
    void anAliasResolves(Bench bench) throws Exception {
        var alias = bench.define(MQQT_ALIAS, Map.of(MQCA_BASE_Q_NAME, bench.queue));
        var options = putOptions(MQPMO_NONE);
        bench.open(alias).put(message("a"), options);
        assertEquals(bench.queue, options.resolvedQueueName.strip());
        assertHolds(bench.open(), "a");
    }

    @Scenario
    void aPermanentDynamicQueueOutlivesItsMaker(Bench bench) throws Exception {
        var model =
            bench.define(MQQT_MODEL, Map.of(MQIA_DEFINITION_TYPE, MQQDT_PERMANENT_DYNAMIC));
        var name = bench.newName();
        var made = bench.manager().accessQueue(model, MQOO_OUTPUT, "", name, "");
        put(made, "a");
        made.close();
        var queue = bench.open(name);
        queue.setCloseOptions(MQCO_DELETE);
        assertReason(MQRC_Q_NOT_EMPTY, queue::close);
        var again = bench.open(name);
        again.setCloseOptions(MQCO_DELETE_PURGE);
        again.close();
        assertReason(MQRC_UNKNOWN_OBJECT_NAME, () -> bench.open(name));
    }

    @Scenario
    void aRemoteQueueFillsItsTransmissionQueue(Bench bench) throws Exception {
        var transmission = bench.define(MQQT_LOCAL, Map.of(MQIA_USAGE, MQUS_TRANSMISSION));
        var remote = bench.define(MQQT_REMOTE, Map.of(MQCA_REMOTE_Q_NAME, "ORDERS",
            MQCA_REMOTE_Q_MGR_NAME, "FAR", MQCA_XMIT_Q_NAME, transmission));
        var sent = message("abroad");
        bench.manager().put(remote, sent);
        var got = await(bench.open(transmission));
        assertEquals(MQFMT_XMIT_Q_HEADER, got.format);
        assertArrayEquals(sent.messageId, got.correlationId);
        var header = new MQXQH(got);
        assertEquals("ORDERS", header.getRemoteQName().strip());
        assertEquals("FAR", header.getRemoteQMgrName().strip());
        assertArrayEquals(sent.messageId, header.getMsgDesc().getMsgId());
        assertEquals("abroad", text(got));
    }

    private static MQDistributionListItem[] destinations(String... names) {
        var items = new MQDistributionListItem[names.length];
        for (int index = 0; index < names.length; index++) {
            items[index] = new MQDistributionListItem();
            items[index].queueName = names[index];
        }
        return items;
    }

    @Scenario
    void aDistributionListReachesEachQueue(Bench bench) throws Exception {
        var items = destinations(bench.queue, bench.otherQueue);
        var list = bench.manager().accessDistributionList(items, MQOO_OUTPUT);
        items[1].correlationId = id("second");
        var options = putOptions(MQPMO_NEW_MSG_ID);
        options.recordFields = MQPMRF_MSG_ID | MQPMRF_CORREL_ID;
        list.put(message("all"), options);
        assertEquals(2, options.knownDestCount);
        assertArrayEquals(items[0].messageId, await(bench.open()).messageId);
        var second = await(bench.open(bench.otherQueue));
        assertArrayEquals(id("second"), second.correlationId);
        assertEquals("all", text(second));
    }

    @Scenario
    void aDistributionListHasAResultPerQueue(Bench bench) throws Exception {
        var closed = bench.define(MQQT_LOCAL, Map.of(MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED));
        var items = destinations(closed, bench.queue);
        var list = bench.manager().accessDistributionList(items, MQOO_OUTPUT);
        assertReason(MQRC_MULTIPLE_REASONS,
            () -> list.put(message("some"), putOptions(MQPMO_NONE)));
        assertEquals(MQRC_PUT_INHIBITED, items[0].reasonCode);
        assertEquals(MQRC_NONE, items[1].reasonCode);
        assertHolds(bench.open(), "some");
    }

    @Scenario
    void contextIsSetAndPassedOn(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of());
        var manager = bench.manager();
        var sent = message("a");
        sent.userId = "clerk";
        sent.applicationIdData = "till 4";
        sent.putApplicationName = "shop";
        var setting = putOptions(MQPMO_SET_ALL_CONTEXT);
        assertReason(MQRC_NOT_OPEN_FOR_SET_ALL, () -> bench.open(name).put(sent, setting));
        manager.accessQueue(name, MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT).put(sent, setting);

        var passing = putOptions(MQPMO_PASS_IDENTITY_CONTEXT);
        var input = manager.accessQueue(name, MQOO_INPUT_SHARED | MQOO_SAVE_ALL_CONTEXT);
        passing.contextReference = input;
        assertEquals("shop", await(input).putApplicationName.strip());
        manager.accessQueue(name, MQOO_OUTPUT | MQOO_PASS_IDENTITY_CONTEXT)
            .put(new MQMessage(), passing);
        var passed = await(input);
        assertEquals("clerk", passed.userId.strip());
        assertEquals("till 4", passed.applicationIdData.strip());
        assertNotEquals("shop", passed.putApplicationName.strip());
    }

    @Scenario
    void pcfManagesAQueue(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of(MQCA_Q_DESC, "made by PCF"));
        var twice = assertThrows(PCFException.class,
            () -> bench.command(MQCMD_CREATE_Q, name, MQQT_LOCAL, Map.of()));
        assertEquals(MQRCCF_OBJECT_ALREADY_EXISTS, twice.getReason());
        bench.command(MQCMD_CHANGE_Q, name, MQQT_LOCAL, Map.of(MQIA_MAX_Q_DEPTH, 77));
        bench.manager().put(name, message("a"));

        var found = bench.command(MQCMD_INQUIRE_Q, name, 0, Map.of())[0];
        assertEquals("made by PCF", found.getStringParameterValue(MQCA_Q_DESC).strip());
        assertEquals(77, found.getIntParameterValue(MQIA_MAX_Q_DEPTH));
        assertEquals(1, found.getIntParameterValue(MQIA_CURRENT_Q_DEPTH));
        bench.command(MQCMD_CLEAR_Q, name, 0, Map.of());
        assertHolds(bench.open(name));

        var unknown = assertThrows(PCFException.class,
            () -> bench.command(MQCMD_INQUIRE_Q, bench.newName(), 0, Map.of()));
        assertEquals(MQRC_UNKNOWN_OBJECT_NAME, unknown.getReason());
    }
}
