package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Jms.PATIENCE;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

/** Browse cursors and locks. */
final class BrowseScenarios {
    @Scenario
    void aCursorWalksAndRemovesNothing(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "a", "b");
        assertEquals("a", getText(queue, MQGMO_BROWSE_FIRST));
        assertEquals("b", getText(queue, MQGMO_BROWSE_NEXT));
        assertEquals("b", getText(queue, MQGMO_BROWSE_MSG_UNDER_CURSOR));
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> getText(queue, MQGMO_BROWSE_NEXT));
        assertEquals("a", getText(queue, MQGMO_BROWSE_FIRST));
        assertHolds(queue, "a", "b");
    }

    @Scenario
    void theMessageUnderTheCursorIsTaken(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "a", "b", "c");
        assertReason(MQRC_NO_MSG_UNDER_CURSOR, () -> getText(queue, MQGMO_MSG_UNDER_CURSOR));
        getText(queue, MQGMO_BROWSE_FIRST);
        getText(queue, MQGMO_BROWSE_NEXT);
        assertEquals("b", getText(queue, MQGMO_MSG_UNDER_CURSOR));
        assertEquals("c", getText(queue, MQGMO_BROWSE_NEXT));
        assertHolds(queue, "a", "c");
    }

    @Scenario
    void aBrowseWaits(Bench bench) throws Exception {
        var browser = bench.openElsewhere();
        var queue = bench.open();
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> get(browser, MQGMO_BROWSE_FIRST, MOMENT));
        var seen = blocked(() -> get(browser, MQGMO_BROWSE_FIRST, PATIENCE));
        put(queue, "a");
        assertEquals("a", text(seen.get()));
        assertHolds(queue, "a");
    }

    /** The base classes try a small buffer first, and that try must not move the cursor on. */
    @Scenario
    void aLongMessageIsNotSkipped(Bench bench) throws Exception {
        var queue = bench.open();
        var longText = "long".repeat(2_000);
        put(queue, "a", longText, "c");
        assertEquals("a", getText(queue, MQGMO_BROWSE_FIRST));
        assertEquals(longText, getText(queue, MQGMO_BROWSE_NEXT));
        assertEquals("c", getText(queue, MQGMO_BROWSE_NEXT));
    }

    @Scenario
    void aLockHidesAMessageFromOthers(Bench bench) throws Exception {
        var queue = bench.open();
        var other = bench.openElsewhere();
        put(queue, "a", "b");
        assertEquals("a", getText(queue, MQGMO_BROWSE_FIRST | MQGMO_LOCK));
        assertHolds(other, "b");
        get(queue, MQGMO_UNLOCK, 0);
        assertHolds(other, "a");
        assertReason(MQRC_NO_MSG_LOCKED, () -> get(queue, MQGMO_UNLOCK, 0));
    }
}
