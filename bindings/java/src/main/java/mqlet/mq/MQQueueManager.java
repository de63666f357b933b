package mqlet.mq;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.internal.Od;

/**
 * A connection to a queue manager, with one unit of work. Threads may share it, and their calls
 * take turns. {@link #disconnect} commits; every other way in which it can end backs out.
 */
public class MQQueueManager extends MQManagedObject {
    /** False once the program has ended the connection. */
    public volatile boolean isConnected;

    private final AtomicBoolean hasEnded = new AtomicBoolean();

    /** Connects where the environment says. A null or blank name takes whichever answers. */
    public MQQueueManager(String queueManagerName) throws MQException {
        this(queueManagerName, Map.of());
    }

    /** Connects with settings that win over the environment's. */
    public MQQueueManager(String queueManagerName, Map<MQSetting, String> settings)
        throws MQException {
        var all = new EnumMap<MQSetting, String>(MQSetting.class);
        all.putAll(settings);
        if (queueManagerName != null && !queueManagerName.isBlank()) {
            all.put(MQSetting.QUEUE_MANAGER, queueManagerName.stripTrailing());
        }
        mqi = call(() -> new Mqi(all, MQEnvironment.TRACER));
        name = call(mqi::queueManagerName);
        call(() -> describe(this, MQC.MQOO_INQUIRE, null));
        isConnected = true;
        isOpen = true;
    }

    /** False once the program has ended the connection. */
    public boolean isConnected() {
        return isConnected;
    }

    /**
     * Commits the unit of work and ends the connection, unless the program has ended it already. A
     * get that is waiting on another thread fails.
     */
    public void disconnect() throws MQException {
        isConnected = false;
        isOpen = false;
        if (!hasEnded.getAndSet(true)) {
            call(() -> {
                mqi.disconnect();
                return null;
            });
        }
    }

    /** MQBEGIN. The first call under syncpoint also begins a unit of work. */
    public void begin() throws MQException {
        call(() -> {
            mqi.begin();
            return null;
        });
    }

    /** MQCMIT. A unit of work that ends backed out is a failure, 2003. */
    public void commit() throws MQException {
        warn(call(mqi::commit));
    }

    /** MQBACK. */
    public void backout() throws MQException {
        warn(call(mqi::backout));
    }

    /** Opens a queue of this queue manager. */
    public MQQueue accessQueue(String queueName, int openOptions) throws MQException {
        return accessQueue(queueName, openOptions, null, null, null);
    }

    /** Opens a queue. The last three arguments may be null. */
    public MQQueue accessQueue(String queueName, int openOptions, String queueManagerName,
        String dynamicQueueName, String alternateUserId) throws MQException {
        return new MQQueue(
            this, queueName, openOptions, queueManagerName, dynamicQueueName, alternateUserId);
    }

    /** Opens a process of this queue manager. */
    public MQProcess accessProcess(String processName, int openOptions) throws MQException {
        return accessProcess(processName, openOptions, null, null);
    }

    /** Opens a process. The last two arguments may be null. */
    public MQProcess accessProcess(String processName, int openOptions, String queueManagerName,
        String alternateUserId) throws MQException {
        return new MQProcess(this, processName, openOptions, queueManagerName, alternateUserId);
    }

    /** Opens several queues to put to at once. */
    public MQDistributionList accessDistributionList(MQDistributionListItem[] items,
        int openOptions) throws MQException {
        return accessDistributionList(items, openOptions, null);
    }

    /** Opens several queues to put to at once, with another user's authority. */
    public MQDistributionList accessDistributionList(MQDistributionListItem[] items,
        int openOptions, String alternateUserId) throws MQException {
        return new MQDistributionList(this, items, openOptions, alternateUserId);
    }

    /** Its CCSID. */
    public int getCharacterSet() throws MQException {
        return inquireInteger(MQC.MQIA_CODED_CHAR_SET_ID);
    }

    /** The longest message that it takes. */
    public int getMaximumMessageLength() throws MQException {
        return inquireInteger(MQC.MQIA_MAX_MSG_LENGTH);
    }

    /** The highest priority that it tells apart. */
    public int getMaximumPriority() throws MQException {
        return inquireInteger(MQC.MQIA_MAX_PRIORITY);
    }

    /** {@code MQSP_AVAILABLE} or {@code MQSP_NOT_AVAILABLE}. */
    public int getSyncpointAvailability() throws MQException {
        return inquireInteger(MQC.MQIA_SYNCPOINT);
    }

    /** Whether it has distribution lists. False too if it cannot be asked. */
    public boolean getDistributionListCapable() {
        try {
            return inquireInteger(MQC.MQIA_DIST_LISTS) == MQC.MQDL_SUPPORTED;
        } catch (MQException logged) {
            return false;
        }
    }

    @Override
    int descriptionSelector() {
        return MQC.MQCA_Q_MGR_DESC;
    }

    /** Few programs inquire about the queue manager, so it is opened when one first does. */
    @Override
    synchronized long handle() throws Failure {
        if (handle == 0) {
            handle = mqi.open(new Od().objectType(MQC.MQOT_Q_MGR), MQC.MQOO_INQUIRE);
        }
        return handle;
    }
}
