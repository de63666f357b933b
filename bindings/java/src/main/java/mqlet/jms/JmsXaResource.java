package mqlet.jms;

import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import mqlet.internal.Failure;
import mqlet.internal.XaVerb;

/** An XA session as its transaction manager sees it. Java's flags and codes are X/Open's. */
final class JmsXaResource implements XAResource {
    private final JmsSession session;
    /** The branch last begun, until a call sets out to prepare or commit one. */
    private volatile Xid undecided;

    /** An XA call. */
    private interface Call<T> {
        T run() throws Failure;
    }

    JmsXaResource(JmsSession session) {
        this.session = session;
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        call(XaVerb.START, xid, flags);
        undecided = xid;
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        call(XaVerb.END, xid, flags);
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        undecided = null;
        return call(XaVerb.PREPARE, xid, TMNOFLAGS);
    }

    @Override
    public void commit(Xid xid, boolean isOnePhase) throws XAException {
        var branch = undecided;
        undecided = null;
        // No recovery will ever tell of this branch, so say now that closing has undone it.
        if (isOnePhase && session.isClosed() && branch != null && branch.equals(xid)) {
            var error = new XAException("the session was closed before its transaction ended");
            error.errorCode = XAException.XA_RBROLLBACK;
            throw error;
        }
        call(XaVerb.COMMIT, xid, isOnePhase ? TMONEPHASE : TMNOFLAGS);
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        call(XaVerb.ROLLBACK, xid, TMNOFLAGS);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        call(XaVerb.FORGET, xid, TMNOFLAGS);
    }

    /** The start of a scan gives every branch. */
    @Override
    public Xid[] recover(int flags) throws XAException {
        return (flags & TMSTARTRSCAN) == 0 ? new Xid[0] : call(session.mqi::xaRecover);
    }

    /** Each session gets a branch of its own, since only one at a time can work in a branch. */
    @Override
    public boolean isSameRM(XAResource other) {
        return other == this;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    private int call(XaVerb verb, Xid xid, int flags) throws XAException {
        if (xid == null) {
            throw new XAException(XAException.XAER_INVAL);
        }
        return call(() -> session.mqi.xa(verb, xid, flags));
    }

    private <T> T call(Call<T> call) throws XAException {
        session.turns.enter();
        try {
            return call.run();
        } catch (Failure failure) {
            var error = new XAException(failure.getMessage());
            error.errorCode = failure.xaCode;
            error.initCause(session.isClosed() ? Errors.of(failure) : session.failed(failure));
            throw error;
        } finally {
            session.turns.exit();
        }
    }
}
