package mqlet.internal;

import static mqlet.mq.MQC.*;
import static org.junit.jupiter.api.Assertions.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import mqlet.interop.Jms;
import mqlet.mq.MQException;
import mqlet.mq.MQMessage;
import mqlet.test.Server;
import org.junit.jupiter.api.Test;

/** Nothing that Java does may crash the JVM, or make Rust panic. It runs with -Xcheck:jni. */
class MisuseTest {
    /** Those that would end the test's connection or make another. */
    private static final Set<String> LEFT_OUT =
        Set.of("newFrame", "connect", "connectBeside", "disconnect", "abandon");

    private final Server server = Server.shared();
    private final String queue = server.newQueue();

    @Test
    void nativeMethodsRefuseAnyArguments() throws Exception {
        var methods = Arrays.stream(Native.class.getDeclaredMethods())
            .filter(method -> Modifier.isNative(method.getModifiers()))
            .filter(method -> !LEFT_OUT.contains(method.getName()))
            .sorted(Comparator.comparing(Method::getName)).toList();
        var random = new Random(1);
        var frame = Native.newFrame();
        int refused = 0;
        for (int round = 0; round < 20; round++) {
            long connection = connect(frame);
            long object = Native.open(
                connection, new Od().objectName(queue).bytes, MQOO_OUTPUT | MQOO_INPUT_SHARED);
            for (int i = 0; i < 300; i++) {
                var method = methods.get(random.nextInt(methods.size()));
                // So that no get waits, whatever its options are.
                Native.interrupt(connection);
                frame.put(FrameLayout.MD, mutated(new Md(), random)).put(FrameLayout.OPTIONS,
                    mutated(random.nextBoolean() ? new Pmo() : new Gmo(), random));
                try {
                    method.invoke(null, arguments(method, random, connection, object));
                } catch (InvocationTargetException thrown) {
                    refused++;
                    assertIsRefusal(thrown.getCause());
                }
            }
            Native.abandon(connection);
            assertEquals(2018, assertThrows(Failure.class, () -> Native.commit(connection)).reason);
            assertThrows(Failure.class, () -> Native.connectBeside(connection, frame));
        }
        assertTrue(refused > 1_000, refused + " refusals");
        for (var settings : new byte[][] {null, {0}, {-1, 0, 0, 0, 0}, {0, -1, -1, -1, -1}}) {
            assertThrows(Failure.class, () -> Native.connect(settings, frame));
        }
        for (var other : Arrays.asList(null, ByteBuffer.allocate(9), ByteBuffer.allocateDirect(9),
            frame.slice(1, 9))) {
            assertThrows(Failure.class, () -> connect(other));
        }
    }

    @Test
    void threadsMayCallWhileAnotherDisconnects() throws Exception {
        MQException.log = null;
        var threads = Executors.newFixedThreadPool(4);
        try {
            for (int round = 0; round < 10; round++) {
                var manager = server.connect();
                var shared = manager.accessQueue(queue, MQOO_OUTPUT | MQOO_INPUT_SHARED);
                var busy = new CountDownLatch(20);
                var workers = new ArrayList<FutureTask<Integer>>();
                for (int i = 0; i < 4; i++) {
                    workers.add(new FutureTask<>(() -> assertThrows(MQException.class, () -> {
                        while (true) {
                            shared.put(new MQMessage());
                            shared.get(new MQMessage());
                            busy.countDown();
                        }
                    }).reasonCode));
                }
                workers.forEach(threads::execute);
                assertTrue(busy.await(Jms.PATIENCE, TimeUnit.MILLISECONDS));
                if (round % 2 == 0) {
                    shared.close();
                }
                manager.disconnect();
                for (var worker : workers) {
                    assertTrue(Set.of(2018, 2019).contains(worker.get()));
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aCallAtTheEndOfTheStackSurvives() throws Exception {
        Callable<Integer> work = () -> {
            var mqi = new Mqi(server.settings(), new Tracer());
            mqi.put1(new Od().objectName(queue), new Md(), new Pmo(), Map.of("a", 1), new Buffer());
            mqi.disconnect();
            return 1;
        };
        assertEquals(1, onAFullStack(work));
        assertTrue(server.depth(queue) >= 2);
    }

    @Test
    void aFailureAtTheEndOfTheStackIsNeverASuccess() throws Exception {
        assertEquals(2018, onAFullStack(() -> {
            try {
                return Native.commit(0);
            } catch (Failure failure) {
                return failure.reason;
            }
        }));
    }

    private static int onAFullStack(Callable<Integer> work) throws Exception {
        // A class whose initializer overflows stays broken, so all are loaded first.
        work.call();
        var task = new FutureTask<>(() -> atTheEndOfTheStack(work));
        new Thread(null, task, "small", 1).start();
        return task.get();
    }

    /** Tries the work in each frame from the deepest up, until it has room enough to start. */
    private static int atTheEndOfTheStack(Callable<Integer> work) throws Exception {
        try {
            return atTheEndOfTheStack(work);
        } catch (StackOverflowError full) {
            return work.call();
        }
    }

    private static void assertIsRefusal(Throwable thrown) {
        assertInstanceOf(Failure.class, thrown);
        assertFalse(thrown.getMessage().contains("panicked"), thrown::getMessage);
    }

    private long connect(ByteBuffer frame) throws Failure {
        return Native.connect(Mqi.packSettings(server.settings()), frame);
    }

    /** Handles are the test's own or name nothing. */
    private Object[] arguments(Method method, Random random, long connection, long object)
        throws Failure {
        var types = method.getParameterTypes();
        var values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            if (types[i] == long.class) {
                long own = i == 0 ? connection : object;
                values[i] = random.nextInt(8) == 0 ? -random.nextLong(9) : own;
            } else if (types[i] == int.class) {
                values[i] = random.nextBoolean() ? random.nextInt(-2, 20) : random.nextInt();
            } else if (types[i] == boolean.class) {
                values[i] = random.nextBoolean();
            } else if (random.nextInt(8) > 0) {
                values[i] = types[i] == int[].class
                    ? random.ints(random.nextInt(5), -1, 2100).toArray() : bytes(random);
            }
        }
        return values;
    }

    /** A structure with a few bytes changed, or noise. */
    private byte[] bytes(Random random) throws Failure {
        var structures = List.of(new Md(), new Pmo(), new Gmo(), new Od().objectName(queue));
        int kind = random.nextInt(structures.size() + 1);
        return kind < structures.size() ? Arrays.copyOf(mutated(structures.get(kind), random), 500)
            : mutated(new byte[1 + random.nextInt(40)], random);
    }

    private static byte[] mutated(Structure structure, Random random) {
        return mutated(structure.bytes, random);
    }

    private static byte[] mutated(byte[] bytes, Random random) {
        for (int i = random.nextInt(4); i > 0; i--) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return bytes;
    }
}
