package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import javax.jms.JMSSecurityException;
import mqlet.interop.Route.Purpose;

/** Connecting, passwords and heartbeats. */
final class ConnectionScenarios {
    @Scenario
    void connectsByName(Bench bench) throws Exception {
        var name = bench.manager().getAttributeString(MQCA_Q_MGR_NAME, MQ_Q_MGR_NAME_LENGTH);
        var named = new MQQueueManager(name.strip(), bench.route.properties());
        assertTrue(named.getCommandLevel() >= MQCMDL_LEVEL_900);
        assertEquals(9, named.getMaximumPriority());
        named.disconnect();
        assertFalse(named.isConnected());
    }

    @Scenario
    void anotherNameIsRefused(Bench bench) {
        assertReason(MQRC_Q_MGR_NAME_ERROR,
            () -> new MQQueueManager("NO.SUCH.QMGR", bench.route.properties()));
    }

    @Scenario
    void anUnknownChannelIsRefused(Bench bench) {
        var properties = bench.route.properties();
        properties.put(CHANNEL_PROPERTY, "NO.SUCH.CHANNEL");
        assertReason(MQRC_UNKNOWN_CHANNEL_NAME, () -> new MQQueueManager("", properties));
    }

    @Scenario(Purpose.PASSWORDS)
    void theRightPasswordNamesTheUser(Bench bench) throws Exception {
        var queue = bench.open();
        put(queue, "signed");
        assertEquals(bench.route.user(), await(queue).userId.strip());
        assertNotNull(Jms.session(bench.jms()));
    }

    @Scenario(Purpose.PASSWORDS)
    void anEbcdicClientIsUnderstood(Bench bench) throws Exception {
        var properties = bench.route.properties();
        properties.put(CCSID_PROPERTY, 500);
        var manager = new MQQueueManager("", properties);
        bench.atEnd(manager::disconnect);
        var sent = message("signed");
        sent.replyToQueueName = bench.otherQueue;
        manager.accessQueue(bench.queue, MQOO_OUTPUT).put(sent);
        var got = await(bench.open());
        assertEquals(bench.route.user(), got.userId.strip());
        assertEquals(bench.otherQueue, got.replyToQueueName.strip());
    }

    @Scenario(Purpose.PASSWORDS)
    void aWrongPasswordIsRefused(Bench bench) {
        var error = assertThrows(JMSSecurityException.class,
            () -> bench.factory().createConnection(bench.route.user(), "not the password"));
        assertEquals(MQRC_NOT_AUTHORIZED, ((MQException) error.getCause()).reasonCode);
    }

    @Scenario(Purpose.PASSWORDS)
    void noPasswordIsRefused(Bench bench) {
        var properties = bench.route.properties();
        properties.remove(PASSWORD_PROPERTY);
        assertReason(MQRC_NOT_AUTHORIZED, () -> new MQQueueManager("", properties));
    }

    @Scenario(Purpose.PASSWORDS)
    void compatibilityModeIsChecked(Bench bench) throws Exception {
        var properties = bench.route.properties();
        properties.put(USE_MQCSP_AUTHENTICATION_PROPERTY, false);
        new MQQueueManager("", properties).disconnect();
        properties.put(PASSWORD_PROPERTY, "wrong");
        assertReason(MQRC_NOT_AUTHORIZED, () -> new MQQueueManager("", properties));
    }

    /** Either end drops a peer that is silent for two intervals. */
    @Scenario(Purpose.HEARTBEATS)
    void anIdleConnectionLives(Bench bench) throws Exception {
        var queue = bench.open();
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> get(queue, MQGMO_NONE, 4_500));
        Thread.sleep(4_500);
        put(queue, "awake");
        assertHolds(queue, "awake");
    }
}
