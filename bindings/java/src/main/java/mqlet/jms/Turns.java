package mqlet.jms;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import mqlet.internal.Mqi;

/**
 * The lock of a session, whose connection runs one call at a time. A thread that waits for a
 * message holds it, and gives way to any other caller. A listener runs with it held.
 */
final class Turns {
    /** The longest that one get waits, and so the longest that an interrupt goes unnoticed. */
    static final int SLICE_MILLIS = 1000;

    private final Mqi mqi;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Condition changed = lock.newCondition();
    private final AtomicInteger urgentCallers = new AtomicInteger();

    Turns(Mqi mqi) {
        this.mqi = mqi;
    }

    /** Takes the lock, and ends the wait of a get that holds it. */
    void enter() {
        if (!lock.tryLock()) {
            urgentCallers.incrementAndGet();
            mqi.interrupt();
            lock.lock();
            // Left over, the interrupt would fail the next call that has to reconnect.
            mqi.withdrawInterrupt();
            if (urgentCallers.decrementAndGet() > 0) {
                mqi.interrupt();
            }
        }
    }

    /** Takes the lock after everyone who has asked for it. */
    void enterToWait() {
        lock.lock();
    }

    void exit() {
        lock.unlock();
    }

    /** How much of a wait a get may take now. */
    int allowedWait(long millis) {
        return urgentCallers.get() > 0 ? 0 : (int) Math.min(millis, SLICE_MILLIS);
    }

    /** Lets go of the lock until {@link #signal}, or for this long. */
    void pause(long millis) throws InterruptedException {
        changed.await(millis, TimeUnit.MILLISECONDS);
    }

    /** Waits for any listener to return, and makes every waiting thread look again. */
    void signal() {
        enter();
        try {
            changed.signalAll();
        } finally {
            exit();
        }
    }
}
