package mqlet.mq;

import mqlet.internal.Failure;
import mqlet.internal.Mqi;
import mqlet.internal.Od;

/** An object that has been opened: a queue, a process, a list or the queue manager. */
public class MQManagedObject {
    private static final int[] NO_INTEGERS = {};
    private static final byte[] NO_CHARACTERS = {};

    /** The user whose authority was checked instead of the connection's. */
    public String alternateUserId;
    /** Its name. For a queue made from a model, this is the name that it was given. */
    public String name;
    /** The options that it was opened with. */
    public int openOptions;
    /** Whether it is open. */
    public volatile boolean isOpen;
    /** The connection that it belongs to. */
    public MQQueueManager connectionReference;
    /** The options that {@link #close} uses. */
    public int closeOptions = MQC.MQCO_NONE;
    /** {@link #openOptions}, as the manual of TP1/Message Queue - Access spells it. */
    public int openOption;
    /** Further {@link #closeOptions}, as that manual spells them. */
    public int closeOption = MQC.MQCO_NONE;

    /** The connection, out of the program's reach. */
    Mqi mqi;
    /** Its number on that connection. */
    long handle;

    /** A call that may fail. */
    interface Call<T> {
        T run() throws Failure, MQException;
    }

    /** An object that is not open. */
    protected MQManagedObject() {
    }

    /** Whether it is open, and its connection has not been ended. */
    public boolean isOpen() {
        return isOpen && connectionReference.isConnected;
    }

    /** The description in its definition. */
    public String getDescription() throws MQException {
        return inquireText(descriptionSelector());
    }

    /** MQINQ. The object must be open with {@code MQOO_INQUIRE}. An unused array may be null. */
    public void inquire(int[] selectors, int[] intAttrs, byte[] charAttrs) throws MQException {
        warn(call(() -> mqi().inquire(handle(), selectors,
            intAttrs == null ? NO_INTEGERS : intAttrs,
            charAttrs == null ? NO_CHARACTERS : charAttrs)));
    }

    /** MQSET. The object must be open with {@code MQOO_SET}. An unused array may be null. */
    public void set(int[] selectors, int[] intAttrs, byte[] charAttrs) throws MQException {
        warn(call(() -> mqi().set(handle(), selectors,
            intAttrs == null ? NO_INTEGERS : intAttrs,
            charAttrs == null ? NO_CHARACTERS : charAttrs)));
    }

    /**
     * MQCLOSE. It does nothing if the object is closed already. Warning 2241 or 2242 says that it
     * has closed in the middle of a group or a segmented message.
     */
    public synchronized void close() throws MQException {
        int warning = isOpen() && handle != 0
            ? call(() -> mqi.close(handle, closeOptions | closeOption)) : MQC.MQRC_NONE;
        isOpen = false;
        warn(warning);
    }

    int descriptionSelector() {
        return MQC.MQCA_Q_DESC;
    }

    long handle() throws Failure {
        return handle;
    }

    /** Joins a connection, and gives the descriptor to open the object with. */
    final Od describe(MQQueueManager manager, int options, String alternateUser) throws Failure {
        if (manager == null) {
            throw new Failure(MQC.MQRC_HCONN_ERROR, "the queue manager is null");
        }
        connectionReference = manager;
        mqi = manager.mqi;
        openOptions = options;
        openOption = options;
        alternateUserId = alternateUser;
        return new Od().alternateUserId(alternateUser);
    }

    final Void open(Od od) throws Failure {
        handle = mqi.open(od, openOptions);
        name = od.objectName().stripTrailing();
        isOpen = true;
        return null;
    }

    final int inquireInteger(int selector) throws MQException {
        var value = new int[1];
        inquire(new int[] {selector}, value, null);
        return value[0];
    }

    final String inquireText(int selector) throws MQException {
        return call(() -> mqi().inquireText(handle(), selector));
    }

    final void setInteger(int selector, int value) throws MQException {
        set(new int[] {selector}, new int[] {value}, null);
    }

    final <T> T call(Call<T> call) throws MQException {
        try {
            return call.run();
        } catch (Failure failure) {
            throw MQException.of(failure, this);
        }
    }

    final void warn(int reason) throws MQException {
        MQException.warn(reason, this);
    }

    private Mqi mqi() throws Failure {
        if (mqi == null) {
            throw new Failure(MQC.MQRC_HOBJ_ERROR, "the object was never opened");
        }
        return mqi;
    }
}
