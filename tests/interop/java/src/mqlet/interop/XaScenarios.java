package mqlet.interop;

import static javax.transaction.xa.XAResource.*;
import static mqlet.interop.Jms.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.jms.XAConnection;
import javax.jms.XASession;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.function.Executable;

/** Two-phase commit, with each scenario as its own transaction manager. */
final class XaScenarios {
    private final String global = UUID.randomUUID().toString();
    private final Branch branch = new Branch(global, "1");

    /** A connection with one session. */
    private record Member(XAConnection connection, XASession session, XAResource resource) {
        static Member of(Bench bench) throws Exception {
            assumeTrue(System.getenv("MQLET_TEST_XA") != null, "needs MQLET_TEST_XA");
            var connection = bench.route.xaFactory().createXAConnection();
            bench.atEnd(connection::close);
            connection.start();
            var session = connection.createXASession();
            return new Member(connection, session, session.getXAResource());
        }

        void sendIn(Branch branch, int start, int end, String queue, String text) throws Exception {
            resource.start(branch, start);
            var plain = session.createQueue("queue:///" + queue + "?targetClient=1");
            try (var producer = session.createProducer(plain)) {
                producer.send(session.createTextMessage(text));
            }
            resource.end(branch, end);
        }

        /** Moves the first message from one queue to the other. */
        void moveIn(Branch branch, Bench bench) throws Exception {
            resource.start(branch, TMNOFLAGS);
            String text;
            try (var consumer = consumer(session, bench.queue)) {
                text = receiveText(consumer);
            }
            resource.end(branch, TMSUSPEND);
            sendIn(branch, TMRESUME, TMSUCCESS, bench.otherQueue, text);
        }
    }

    private static void assertCode(int code, Executable call) {
        assertEquals(code, assertThrows(XAException.class, call).errorCode);
    }

    private List<Branch> inDoubt(Member member) throws XAException {
        return Branch.recover(member.resource, TMSTARTRSCAN | TMENDRSCAN)
            .filter(found -> found.global().startsWith(global)).toList();
    }

    @Scenario
    void aMoveShowsOnlyAfterTheSecondPhase(Bench bench) throws Exception {
        var member = Member.of(bench);
        put(bench.open(), "order");
        member.moveIn(branch, bench);
        assertEquals(XA_OK, member.resource.prepare(branch));
        assertHolds(bench.open());
        assertHolds(bench.open(bench.otherQueue));
        member.resource.commit(branch, false);
        assertHolds(bench.open());
        assertHolds(bench.open(bench.otherQueue), "order");
    }

    @Scenario
    void anotherConnectionRecoversAndRollsBack(Bench bench) throws Exception {
        var first = Member.of(bench);
        put(bench.open(), "order");
        first.moveIn(branch, bench);
        first.resource.prepare(branch);
        first.connection.close();

        var second = Member.of(bench);
        assertEquals(List.of(branch), inDoubt(second));
        second.resource.rollback(branch);
        assertEquals(List.of(), inDoubt(second));
        assertEquals(1, await(bench.open()).backoutCount);
        assertHolds(bench.open(bench.otherQueue));
    }

    /** IBM's client asks for 15 at a time. */
    @Scenario
    void manyBranchesAreRecovered(Bench bench) throws Exception {
        var member = Member.of(bench);
        var branches = IntStream.range(5, 22)
            .mapToObj(number -> new Branch(global + number, "q".repeat(number + 43))).toList();
        for (var each : branches) {
            member.sendIn(each, TMNOFLAGS, TMSUCCESS, bench.queue, "undone");
            member.resource.prepare(each);
        }
        var found = inDoubt(member);
        for (var each : branches) {
            member.resource.rollback(each);
        }
        assertEquals(branches.size(), found.size());
        assertTrue(found.containsAll(branches));
        assertHolds(bench.open());
    }

    @Scenario
    void suspendedBranchesStayApart(Bench bench) throws Exception {
        var member = Member.of(bench);
        var other = new Branch(global + "other", "1");
        member.sendIn(branch, TMNOFLAGS, TMSUSPEND, bench.queue, "a");
        member.sendIn(other, TMNOFLAGS, TMSUCCESS, bench.queue, "undone");
        member.sendIn(branch, TMRESUME, TMSUCCESS, bench.queue, "b");
        member.sendIn(branch, TMJOIN, TMSUCCESS, bench.queue, "c");
        member.resource.rollback(other);
        member.resource.commit(branch, true);
        assertHolds(bench.open(), "a", "b", "c");
    }

    @Scenario
    void aCloseUndoesWhatIsNotPrepared(Bench bench) throws Exception {
        var first = Member.of(bench);
        put(bench.open(), "order");
        first.moveIn(branch, bench);
        first.connection.close();
        assertEquals("order", text(await(bench.open())));
        assertHolds(bench.open(bench.otherQueue));
        assertCode(XAException.XAER_NOTA, () -> Member.of(bench).resource.commit(branch, true));
    }
}
