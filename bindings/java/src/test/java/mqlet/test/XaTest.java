package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static org.junit.jupiter.api.Assertions.*;

import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.TransactionManager;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import jakarta.jms.IllegalStateException;
import jakarta.jms.TransactionInProgressException;
import jakarta.transaction.RollbackException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.XAResource;
import mqlet.samples.OrderBook;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Narayana's transactions across a queue and an H2 database. */
class XaTest {
    private Server server;
    private String orders;
    private String confirmations;
    private String file;

    static JdbcDataSource database(String file) {
        var source = new JdbcDataSource();
        // By default H2 writes a commit to its file only later.
        source.setURL("jdbc:h2:" + file + ";WRITE_DELAY=0");
        return source;
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        server = new Server(folder.resolve("queues"));
        orders = server.newQueue();
        confirmations = server.newQueue();
        file = folder.resolve("books").toString();
        try (var sql = database(file).getConnection();
            var jms = Provider.ours(server).createConnection()) {
            sql.createStatement().execute("create table orders (name varchar primary key)");
            send(jms.createSession(), orders, "17");
        }
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theQueueAndTheDatabaseCommitAndRollBackTogether() throws Exception {
        var database = database(file).getXAConnection();
        try (var connection = Provider.ours(server).createXAConnection()) {
            connection.start();
            var session = connection.createXASession();
            var manager = TransactionManager.transactionManager();
            var book = new OrderBook(manager, session, database.getConnection());
            XAResource[] both = {session.getXAResource(), database.getXAResource()};
            book.bookOne(orders, confirmations, both);
            assertState(List.of(), List.of("17"), List.of("booked 17"));

            // Alone, the queue manager commits in one phase.
            manager.begin();
            manager.getTransaction().enlistResource(session.getXAResource());
            send(session, orders, "17");
            assertThrows(TransactionInProgressException.class, session::commit);
            manager.commit();

            assertThrows(SQLException.class, () -> book.bookOne(orders, confirmations, both));
            assertThrows(IllegalStateException.class, () -> send(session, orders, "outside"));
            assertState(List.of("17"), List.of("17"), List.of("booked 17"));
        } finally {
            database.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSessionClosedTooEarlyRollsBack(boolean isDelisted) throws Exception {
        var manager = TransactionManager.transactionManager();
        try (var connection = Provider.ours(server).createXAConnection()) {
            var session = connection.createXASession();
            manager.begin();
            manager.getTransaction().enlistResource(session.getXAResource());
            send(session, confirmations, "early");
            if (isDelisted) {
                manager.getTransaction()
                    .delistResource(session.getXAResource(), XAResource.TMSUCCESS);
            }
        }
        assertThrows(RollbackException.class, manager::commit);
        assertState(List.of("17"), List.of(), List.of());
    }

    /** The decision to commit is logged after the last prepare and before the first commit. */
    @ParameterizedTest
    @CsvSource({"prepare, 2, false", "commit, 1, true"})
    void recoveryEndsWhatACrashLeft(String call, String count, boolean commits) throws Exception {
        server.java(CrashingBook.CRASHED, CrashingBook.class.getName(),
            file, orders, confirmations, call, count);
        server.close();
        server.start();

        var database = database(file).getXAConnection();
        try (var connection = Provider.ours(server).createXAConnection()) {
            var queues = connection.createXASession().getXAResource();
            assertEquals(1, queues.recover(XAResource.TMSTARTRSCAN).length);
            assertEquals(List.of(), browse(connection.createSession(), orders));
            assertEquals(List.of(), browse(connection.createSession(), confirmations));
            recover(queues, database.getXAResource());
        } finally {
            database.close();
        }
        if (commits) {
            assertState(List.of(), List.of("17"), List.of("booked 17"));
        } else {
            assertState(List.of("17"), List.of(), List.of());
        }
    }

    private static void recover(XAResource... resources) throws Exception {
        var recovery = RecoveryManager.manager(RecoveryManager.DIRECT_MANAGEMENT);
        var helper = new XAResourceRecoveryHelper() {
            @Override
            public boolean initialise(String parameter) {
                return true;
            }

            @Override
            public XAResource[] getXAResources() {
                return resources;
            }
        };
        var module = XARecoveryModule.getRegisteredXARecoveryModule();
        module.addXAResourceRecoveryHelper(helper);
        for (int scans = 0; countPrepared(resources) > 0; scans++) {
            assertTrue(scans < 5, "recovery left a branch prepared");
            recovery.scan();
        }
        module.removeXAResourceRecoveryHelper(helper);
    }

    private static int countPrepared(XAResource... resources) throws Exception {
        int count = 0;
        for (var resource : resources) {
            count += resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN).length;
        }
        return count;
    }

    private void assertState(List<String> waiting, List<String> booked, List<String> confirmed)
        throws Exception {
        try (var sql = database(file).getConnection();
            var jms = Provider.ours(server).createConnection()) {
            var rows = new ArrayList<String>();
            for (var row = sql.createStatement().executeQuery("table orders"); row.next();) {
                rows.add(row.getString(1));
            }
            var session = jms.createSession();
            assertEquals(List.of(waiting, booked, confirmed),
                List.of(browse(session, orders), rows, browse(session, confirmations)));
        }
    }
}
