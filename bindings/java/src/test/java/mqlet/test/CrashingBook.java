package mqlet.test;

import com.arjuna.ats.jta.TransactionManager;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import mqlet.jms.MQXAConnectionFactory;
import mqlet.samples.OrderBook;

/** Books an order, and dies as XA call N returns: CrashingBook DATABASE FROM TO CALL N. */
final class CrashingBook {
    static final int CRASHED = 42;

    private CrashingBook() {
    }

    public static void main(String[] arguments) throws Exception {
        var connection = new MQXAConnectionFactory().createXAConnection();
        connection.start();
        var session = connection.createXASession();
        var database = XaTest.database(arguments[0]).getXAConnection();
        var left = new AtomicInteger(Integer.parseInt(arguments[4]));
        new OrderBook(TransactionManager.transactionManager(), session, database.getConnection())
            .bookOne(arguments[1], arguments[2],
                new Fatal(database.getXAResource(), arguments[3], left),
                new Fatal(session.getXAResource(), arguments[3], left));
    }

    /** A resource that ends the JVM. */
    private record Fatal(XAResource real, String call, AtomicInteger left) implements XAResource {
        @Override
        public int prepare(Xid xid) throws XAException {
            int vote = real.prepare(xid);
            count("prepare");
            return vote;
        }

        @Override
        public void commit(Xid xid, boolean isOnePhase) throws XAException {
            real.commit(xid, isOnePhase);
            count("commit");
        }

        @Override
        public void start(Xid xid, int flags) throws XAException {
            real.start(xid, flags);
        }

        @Override
        public void end(Xid xid, int flags) throws XAException {
            real.end(xid, flags);
        }

        @Override
        public void rollback(Xid xid) throws XAException {
            real.rollback(xid);
        }

        @Override
        public void forget(Xid xid) throws XAException {
            real.forget(xid);
        }

        @Override
        public Xid[] recover(int flags) throws XAException {
            return real.recover(flags);
        }

        @Override
        public boolean isSameRM(XAResource other) throws XAException {
            return real.isSameRM(other);
        }

        @Override
        public int getTransactionTimeout() throws XAException {
            return real.getTransactionTimeout();
        }

        @Override
        public boolean setTransactionTimeout(int seconds) throws XAException {
            return real.setTransactionTimeout(seconds);
        }

        private void count(String name) {
            if (name.equals(call) && left.decrementAndGet() == 0) {
                Runtime.getRuntime().halt(CRASHED);
            }
        }
    }
}
