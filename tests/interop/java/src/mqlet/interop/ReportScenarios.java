package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.MQDLH;
import com.ibm.mq.headers.MQTM;
import java.util.Map;

/** The messages that a queue manager makes by itself. */
final class ReportScenarios {
    private static MQMessage asking(Bench bench, int report) throws Exception {
        var message = message(pattern(150));
        message.report = report;
        message.replyToQueueName = bench.otherQueue;
        return message;
    }

    private static MQMessage assertReport(Bench bench, int feedback) throws Exception {
        var report = await(bench.open(bench.otherQueue));
        assertEquals(MQMT_REPORT, report.messageType);
        assertEquals(feedback, report.feedback);
        return report;
    }

    @Scenario
    void arrivalAndDeliveryAreConfirmed(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = asking(bench, MQRO_COA_WITH_DATA | MQRO_COD);
        queue.put(sent);
        var arrival = assertReport(bench, MQFB_COA);
        assertArrayEquals(sent.messageId, arrival.correlationId);
        assertArrayEquals(pattern(100), data(arrival));
        assertHolds(bench.open(bench.otherQueue));
        await(queue);
        assertEquals(0, assertReport(bench, MQFB_COD).getDataLength());
    }

    @Scenario
    void expiryIsReported(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = asking(bench, MQRO_EXPIRATION_WITH_FULL_DATA | MQRO_PASS_CORREL_ID);
        sent.correlationId = id("mine");
        sent.expiry = 1;
        queue.put(sent);
        Thread.sleep(250);
        assertHolds(queue);
        var report = assertReport(bench, MQFB_EXPIRATION);
        assertArrayEquals(id("mine"), report.correlationId);
        assertArrayEquals(pattern(150), data(report));
    }

    @Scenario
    void aReportThatCannotBeDeliveredIsADeadLetter(Bench bench) throws Exception {
        var deadLetters = System.getenv("MQLET_TEST_DEAD_LETTERS");
        assumeTrue(deadLetters != null, "needs mqlet's own queue manager");
        var sent = asking(bench, MQRO_COA_WITH_FULL_DATA);
        sent.replyToQueueName = bench.define(MQQT_LOCAL, Map.of(MQIA_MAX_Q_DEPTH, 0));
        bench.open().put(sent);
        var got = new MQMessage();
        got.correlationId = sent.messageId;
        bench.open(deadLetters).get(got);
        assertEquals(MQFMT_DEAD_LETTER_HEADER, got.format);
        var header = new MQDLH(got);
        assertEquals(MQRC_Q_FULL, header.getReason());
        assertEquals(sent.replyToQueueName.strip(), header.getDestQName().strip());
        assertArrayEquals(pattern(150), data(got));
    }

    @Scenario
    void aReportNeedsAReplyQueue(Bench bench) throws Exception {
        var sent = asking(bench, MQRO_EXCEPTION);
        sent.replyToQueueName = "";
        assertReason(MQRC_MISSING_REPLY_TO_Q, () -> bench.open().put(sent));
    }

    @Scenario
    void theFirstMessageTriggers(Bench bench) throws Exception {
        var name = bench.define(MQQT_LOCAL, Map.of(
            MQIA_TRIGGER_CONTROL, MQTC_ON,
            MQIA_TRIGGER_TYPE, MQTT_FIRST,
            MQCA_TRIGGER_DATA, "go",
            MQCA_INITIATION_Q_NAME, bench.queue,
            MQCA_PROCESS_NAME, "SYSTEM.DEFAULT.PROCESS"));
        var monitor = bench.open();
        put(bench.manager().accessQueue(name, MQOO_OUTPUT), "a", "b");
        var got = await(monitor);
        assertEquals(MQFMT_TRIGGER, got.format);
        var trigger = new MQTM(got);
        assertEquals(name, trigger.getQName().strip());
        assertEquals("SYSTEM.DEFAULT.PROCESS", trigger.getProcessName().strip());
        assertEquals("go", trigger.getTriggerData().strip());
        assertHolds(monitor);
    }
}
