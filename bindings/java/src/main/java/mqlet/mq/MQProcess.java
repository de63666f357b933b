package mqlet.mq;

/** The definition of a program that a trigger monitor starts. */
public class MQProcess extends MQManagedObject implements AutoCloseable {
    /** Opens a process. The last two arguments may be null. */
    public MQProcess(MQQueueManager qMgr, String processName, int openOptions,
        String queueManagerName, String alternateUserId) throws MQException {
        call(() -> open(describe(qMgr, openOptions, alternateUserId).objectType(MQC.MQOT_PROCESS)
            .objectName(processName).objectQMgrName(queueManagerName)));
    }

    /** The program to start. */
    public String getApplicationId() throws MQException {
        return inquireText(MQC.MQCA_APPL_ID);
    }

    /** Its kind: an {@code MQAT_} code. */
    public int getApplicationType() throws MQException {
        return inquireInteger(MQC.MQIA_APPL_TYPE);
    }

    /** Text for the trigger monitor. */
    public String getEnvironmentData() throws MQException {
        return inquireText(MQC.MQCA_ENV_DATA);
    }

    /** Text for the program. */
    public String getUserData() throws MQException {
        return inquireText(MQC.MQCA_USER_DATA);
    }

    @Override
    int descriptionSelector() {
        return MQC.MQCA_PROCESS_DESC;
    }
}
