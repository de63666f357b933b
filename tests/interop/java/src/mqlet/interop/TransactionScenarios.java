package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

/** Units of work. */
final class TransactionScenarios {
    @Scenario
    void aPutShowsOnCommit(Bench bench) throws Exception {
        var other = bench.openElsewhere();
        bench.open().put(message("kept"), putOptions(MQPMO_SYNCPOINT));
        assertHolds(other);
        var got = blocked(() -> await(other));
        bench.manager().commit();
        assertEquals("kept", text(got.get()));
    }

    @Scenario
    void aBackoutUndoesPutsAndGets(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "a", "b");
        assertEquals(0, get(queue, MQGMO_SYNCPOINT, 0).backoutCount);
        queue.put(message("undone"), putOptions(MQPMO_SYNCPOINT));
        bench.manager().backout();
        var again = get(queue, MQGMO_SYNCPOINT, 0);
        assertEquals("a", text(again));
        assertEquals(1, again.backoutCount);
        bench.manager().commit();
        bench.manager().backout();
        assertHolds(queue, "b");
    }

    /** IBM's client makes this put asynchronous by itself. */
    @Scenario
    void put1JoinsTheUnit(Bench bench) throws Exception {
        var manager = bench.manager();
        manager.put(bench.queue, message("undone"), putOptions(MQPMO_SYNCPOINT));
        manager.backout();
        manager.put(bench.queue, message("kept"), putOptions(MQPMO_SYNCPOINT));
        manager.commit();
        assertHolds(bench.open(), "kept");
    }

    @Scenario
    void onlyAPersistentMessageJoinsIfAsked(Bench bench) throws Exception {
        var queue = bench.open();
        for (int persistence : new int[] {MQPER_NOT_PERSISTENT, MQPER_PERSISTENT}) {
            var message = message("persistence " + persistence);
            message.persistence = persistence;
            queue.put(message);
            get(queue, MQGMO_SYNCPOINT_IF_PERSISTENT, 0);
        }
        bench.manager().backout();
        assertHolds(queue, "persistence 1");
    }

    @Scenario
    void aDisconnectCommits(Bench bench) throws Exception {
        var leaving = bench.connect();
        leaving.accessQueue(bench.queue, MQOO_OUTPUT)
            .put(message("kept"), putOptions(MQPMO_SYNCPOINT));
        leaving.disconnect();
        assertHolds(bench.open(), "kept");
    }

    @Scenario
    void connectionsOnOneSocketHaveTheirOwnUnits(Bench bench) throws Exception {
        var second = bench.connect();
        bench.open().put(message("undone"), putOptions(MQPMO_SYNCPOINT));
        second.accessQueue(bench.queue, MQOO_OUTPUT)
            .put(message("kept"), putOptions(MQPMO_SYNCPOINT));
        second.commit();
        bench.manager().backout();
        assertHolds(bench.open(), "kept");
    }
}
