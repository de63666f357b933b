package mqlet.test;

import static mqlet.interop.Jms.*;
import static mqlet.test.Texts.*;
import static mqlet.test.Waiter.waiting;
import static org.junit.jupiter.api.Assertions.*;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import mqlet.mq.MQSetting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stopping and closing a busy connection, as the Javadoc of {@link Connection} has them. */
class ShutdownTest {
    private final Server server = Server.shared();
    private final String orders = server.newQueue();
    private final String replies = server.newQueue();
    private final LinkedBlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> mayGoOn = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerKeepsEverySessionUntilItReturns(boolean closes) throws Exception {
        var connection = Provider.MQLET.connect();
        var older = connection.createSession();
        var consumer = consumer(older, replies);
        holdListener(connection, () -> {
            assertNull(consumer.receive(20));
            send(older, replies, "on an older session");
            send(connection.createSession(), replies, "on a new session");
            return consumer.receive(PATIENCE / 2);
        });
        var ender = waiting(closes ? closing(connection) : stopping(connection));
        mayGoOn.complete(null);
        ender.get();
        assertEquals("on an older session", heard.poll());
        connection.close();
        assertEquals(List.of(0, 1), List.of(server.depth(orders), server.depth(replies)));
    }

    @Test
    void closingEndsAListenersReceiveThatHasNoTimeout() throws Exception {
        var connection = Provider.MQLET.connect();
        holdListener(connection, consumer(connection.createSession(), replies)::receive);
        var closer = waiting(closing(connection));
        mayGoOn.complete(null);
        closer.get();
        assertEquals("nothing", heard.poll());
    }

    @Test
    void closingEndsAPendingReceiveThatAListenerWaitsFor() throws Exception {
        var connection = Provider.MQLET.connect();
        var consumer = consumer(connection.createSession(), replies);
        var receiver = waiting(() -> consumer.receive(10L * PATIENCE));
        holdListener(connection, () -> receiver.result().get());
        mayGoOn.complete(null);
        Waiter.started(closing(connection)).get();
        assertEquals("nothing", heard.poll());
    }

    @Test
    void closingDoesNotReconnectToDeleteATemporaryQueue() throws Exception {
        var relay = new Relay(server.port);
        var connection = reconnecting(relay);
        connection.createSession().createTemporaryQueue();
        relay.close();
        // After such a pause a call looks for a break first, and so would reconnect.
        Thread.sleep(100);
        Waiter.started(closing(connection)).get();
    }

    @Test
    void aStopThatIsOverDoesNotCutALaterReconnectShort() throws Exception {
        try (var relay = new Relay(server.port); var connection = reconnecting(relay)) {
            var session = holdListener(connection, () -> null);
            var stopper = waiting(stopping(connection));
            mayGoOn.complete(null);
            stopper.get();
            relay.cut();
            assertEquals(List.of(), browse(session, orders));
        }
    }

    /** Returns its session once a listener has begun. It does its work when it may go on. */
    private Session holdListener(Connection connection, Callable<Message> work) throws Exception {
        var session = connection.createSession();
        send(session, orders, "order");
        consumer(session, orders).setMessageListener(order -> {
            heard.add(text(order));
            mayGoOn.join();
            var reply = unchecked(work);
            heard.add(reply == null ? "nothing" : text(reply));
        });
        connection.start();
        assertEquals("order", next(heard));
        return session;
    }

    private Connection reconnecting(Relay relay) throws JMSException {
        var factory = Provider.ours(server);
        factory.setServer(relay.address());
        factory.set(MQSetting.RECONNECT, "YES");
        return factory.createConnection();
    }

    private static Callable<Void> closing(Connection connection) {
        return () -> {
            connection.close();
            return null;
        };
    }

    private static Callable<Void> stopping(Connection connection) {
        return () -> {
            connection.stop();
            return null;
        };
    }
}
