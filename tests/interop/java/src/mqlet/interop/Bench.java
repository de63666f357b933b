package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.headers.pcf.PCFMessage;
import com.ibm.mq.headers.pcf.PCFMessageAgent;
import com.ibm.mq.jms.MQConnectionFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import javax.jms.Connection;
import javax.jms.JMSException;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/**
 * What one scenario works with: a route, two empty queues that no other scenario has meanwhile,
 * and whatever it opens or defines. It is the only source of queue names, so the suite touches
 * none but those that the environment gives it.
 */
final class Bench implements AutoCloseable {
    private static final List<String> NAMES =
        List.of(System.getenv("MQLET_TEST_QUEUES").split(","));
    private static final String MODEL = System.getenv("MQLET_TEST_MODEL_QUEUE");
    private static final String PREFIX = System.getenv("MQLET_TEST_PREFIX");

    private static final ConcurrentLinkedQueue<String> FREE = new ConcurrentLinkedQueue<>(NAMES);
    private static final Semaphore PAIRS = new Semaphore(capacity());
    private static final AtomicInteger SERIAL = new AtomicInteger();

    final Route route;
    final String queue;
    final String otherQueue;

    private final Deque<Executable> closers = new ArrayDeque<>();
    private final Deque<Executable> deleters = new ArrayDeque<>();
    private MQQueueManager manager;
    private PCFMessageAgent agent;

    Bench(Route route) {
        this.route = route;
        PAIRS.acquireUninterruptibly();
        queue = FREE.remove();
        otherQueue = FREE.remove();
    }

    /** How many benches there can be at once. */
    static int capacity() {
        return NAMES.size() / 2;
    }

    /** Runs this at the end, before what was registered earlier. */
    void atEnd(Executable closer) {
        closers.push(closer);
    }

    /** The scenario's first connection. */
    MQQueueManager manager() throws MQException {
        if (manager == null) {
            manager = connect();
        }
        return manager;
    }

    /** A further connection. */
    MQQueueManager connect() throws MQException {
        var another = route.connect();
        atEnd(another::disconnect);
        return another;
    }

    /** Opens a queue to put, get, browse and inquire. */
    MQQueue open(String name) throws MQException {
        return manager().accessQueue(name, Mqi.EVERY_USE);
    }

    MQQueue open() throws MQException {
        return open(queue);
    }

    /** Opens the first queue on a further connection. */
    MQQueue openElsewhere() throws MQException {
        return connect().accessQueue(queue, Mqi.EVERY_USE);
    }

    MQConnectionFactory factory() throws JMSException {
        var factory = route.factory();
        if (MODEL != null) {
            factory.setTemporaryModel(MODEL);
        }
        return factory;
    }

    /** A started JMS connection. */
    Connection jms() throws JMSException {
        var connection = factory().createConnection();
        atEnd(connection::close);
        connection.start();
        return connection;
    }

    /** The model for temporary queues. */
    String model() {
        assumeTrue(MODEL != null, "needs MQLET_TEST_MODEL_QUEUE");
        return MODEL;
    }

    /** A name that no queue has. */
    String newName() {
        assumeTrue(PREFIX != null, "needs MQLET_TEST_PREFIX");
        return PREFIX + ProcessHandle.current().pid() + "." + SERIAL.incrementAndGet();
    }

    /** Creates a queue with PCF, and deletes it at the end. */
    String define(int type, Map<Integer, Object> attributes) throws Exception {
        var name = newName();
        command(MQCMD_CREATE_Q, name, type, attributes);
        deleters.push(() -> command(MQCMD_DELETE_Q, name, 0,
            type == MQQT_LOCAL ? Map.of(MQIACF_PURGE, MQPO_YES) : Map.of()));
        return name;
    }

    /** Sends a PCF command about a queue. A type of 0 is left out. */
    PCFMessage[] command(int command, String name, int type, Map<Integer, Object> parameters)
        throws Exception {
        if (agent == null) {
            agent = new PCFMessageAgent(route.admin().connect());
        }
        var request = new PCFMessage(command);
        request.addParameter(MQCA_Q_NAME, name);
        if (type != 0) {
            request.addParameter(MQIA_Q_TYPE, type);
        }
        parameters.forEach((parameter, value) -> {
            if (value instanceof Integer number) {
                request.addParameter(parameter, number);
            } else {
                request.addParameter(parameter, (String) value);
            }
        });
        return agent.send(request);
    }

    @Override
    public void close() {
        closers.addAll(deleters);
        closers.add(this::tidy);
        try {
            Assertions.assertAll("tidying up", closers);
        } finally {
            FREE.addAll(List.of(queue, otherQueue));
            PAIRS.release();
        }
    }

    private void tidy() throws Exception {
        if (agent != null) {
            agent.disconnect();
        }
        var janitor = route.connect();
        try {
            empty(janitor.accessQueue(queue, MQOO_INPUT_SHARED));
            empty(janitor.accessQueue(otherQueue, MQOO_INPUT_SHARED));
        } finally {
            janitor.disconnect();
        }
    }

    private static void empty(MQQueue queue) throws MQException {
        try {
            while (true) {
                queue.get(new MQMessage());
            }
        } catch (MQException error) {
            if (error.reasonCode != MQRC_NO_MSG_AVAILABLE) {
                throw error;
            }
        }
    }
}
