package mqlet.test;

import static mqlet.interop.Jms.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** A thread, and the result of its work. */
record Waiter<T>(Thread thread, Future<T> result) {
    T get() throws Exception {
        return result.get(PATIENCE, TimeUnit.MILLISECONDS);
    }

    static <T> Waiter<T> started(Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task);
        thread.start();
        return new Waiter<>(thread, task);
    }

    /** Starts work on another thread, and returns once that is blocked in a call. */
    static <T> Waiter<T> waiting(Callable<T> work) throws InterruptedException {
        var waiter = started(work);
        while (!isBlocked(waiter.thread)) {
            assertTrue(waiter.thread.isAlive(), "the call did not wait");
            Thread.sleep(5);
        }
        return waiter;
    }

    private static boolean isBlocked(Thread thread) {
        return thread.getState() == Thread.State.WAITING
            || thread.getState() == Thread.State.TIMED_WAITING
            || Arrays.stream(thread.getStackTrace()).limit(1)
                .anyMatch(frame -> frame.isNativeMethod() && frame.getMethodName().equals("get"));
    }
}
