package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;

/** Message groups and segments. */
final class GroupScenarios {
    private static MQMessage flagged(String text, int flags) throws Exception {
        var message = message(text);
        message.messageFlags = flags;
        return message;
    }

    private static void putMember(MQQueue queue, int number, int flags) throws Exception {
        var message = flagged("member " + number, flags);
        message.groupId = id("group");
        message.messageSequenceNumber = number;
        queue.put(message);
    }

    private static void putSegment(MQQueue queue, String text, int offset, int flags)
        throws Exception {
        var message = flagged(text, flags);
        message.groupId = id("whole");
        message.offset = offset;
        queue.put(message);
    }

    @Scenario
    void logicalOrderNumbersAGroup(Bench bench) throws Exception {
        var queue = bench.open();
        var first = flagged("a", MQMF_MSG_IN_GROUP);
        var last = flagged("b", MQMF_LAST_MSG_IN_GROUP);
        queue.put(first, putOptions(MQPMO_LOGICAL_ORDER));
        assertReason(MQRC_INCOMPLETE_GROUP,
            () -> queue.put(message("stray"), putOptions(MQPMO_LOGICAL_ORDER)));
        queue.put(last, putOptions(MQPMO_LOGICAL_ORDER));
        assertNotEquals(0, first.groupId[0]);
        assertArrayEquals(first.groupId, last.groupId);
        assertEquals(2, last.messageSequenceNumber);
    }

    @Scenario
    void aGroupComesWholeAndInOrder(Bench bench) throws Exception {
        var queue = bench.open();
        putMember(queue, 3, MQMF_LAST_MSG_IN_GROUP);
        putMember(queue, 1, MQMF_MSG_IN_GROUP);
        var options = getOptions(MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE, 0);
        options.matchOptions = MQMO_NONE;
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> queue.get(new MQMessage(), options));
        putMember(queue, 2, MQMF_MSG_IN_GROUP);
        for (int number = 1; number <= 3; number++) {
            var got = new MQMessage();
            queue.get(got, options);
            assertEquals("member " + number, text(got));
            assertEquals(number < 3 ? MQGS_MSG_IN_GROUP : MQGS_LAST_MSG_IN_GROUP,
                options.groupStatus);
        }
    }

    @Scenario
    void aMemberIsMatchedByItsPlace(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "alone");
        putMember(queue, 1, MQMF_MSG_IN_GROUP);
        putMember(queue, 2, MQMF_LAST_MSG_IN_GROUP);
        var wanted = new MQMessage();
        wanted.groupId = id("group");
        wanted.messageSequenceNumber = 2;
        var options = getOptions(MQGMO_NONE, 0);
        options.matchOptions = MQMO_MATCH_GROUP_ID | MQMO_MATCH_MSG_SEQ_NUMBER;
        queue.get(wanted, options);
        assertEquals("member 2", text(wanted));
    }

    @Scenario
    void segmentsAreJoined(Bench bench) throws Exception {
        var queue = bench.open();
        putSegment(queue, "world", 6, MQMF_LAST_SEGMENT);
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> getText(queue, MQGMO_COMPLETE_MSG));
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> getText(queue, MQGMO_ALL_SEGMENTS_AVAILABLE));
        putSegment(queue, "hello ", 0, MQMF_SEGMENT);
        assertEquals("hello world", getText(queue, MQGMO_COMPLETE_MSG));
        assertHolds(queue);
    }

    @Scenario
    void aSegmentIsMatchedByItsOffset(Bench bench) throws Exception {
        var queue = bench.open();
        putSegment(queue, "hello ", 0, MQMF_SEGMENT);
        putSegment(queue, "world", 6, MQMF_LAST_SEGMENT);
        var wanted = new MQMessage();
        wanted.offset = 6;
        var options = getOptions(MQGMO_NONE, 0);
        options.matchOptions = MQMO_MATCH_OFFSET;
        queue.get(wanted, options);
        assertEquals("world", text(wanted));
        assertEquals(MQSS_LAST_SEGMENT, options.segmentStatus);
    }
}
