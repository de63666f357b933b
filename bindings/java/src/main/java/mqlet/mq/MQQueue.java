package mqlet.mq;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.GregorianCalendar;
import java.util.Map;
import mqlet.internal.Buffer;

/** An open queue. Its attributes need {@code MQOO_INQUIRE} to read, {@code MQOO_SET} to change. */
public class MQQueue extends MQManagedObject implements AutoCloseable {
    /** Opens a queue. The last three arguments may be null. */
    public MQQueue(MQQueueManager qMgr, String queueName, int openOptions, String queueManagerName,
        String dynamicQueueName, String alternateUserId) throws MQException {
        call(() -> {
            var od = describe(qMgr, openOptions, alternateUserId);
            if (dynamicQueueName != null && !dynamicQueueName.isBlank()) {
                od.dynamicQName(dynamicQueueName);
            }
            return open(od.objectName(queueName).objectQMgrName(queueManagerName));
        });
    }

    /** Gets a message of any length, outside the unit of work and without waiting. */
    public void get(MQMessage message) throws MQException {
        get(message, new MQGetMessageOptions());
    }

    /** Gets a message of any length. */
    public void get(MQMessage message, MQGetMessageOptions options) throws MQException {
        get(message, options, Integer.MAX_VALUE);
    }

    /**
     * MQGET. The ids in {@code message} select the one to get, and it is then filled in. A message
     * of more than {@code maxMsgSize} bytes stays on the queue with warning 2080, unless the
     * options accept its truncation.
     */
    public void get(MQMessage message, MQGetMessageOptions options, int maxMsgSize)
        throws MQException {
        warn(call(() -> {
            var md = MQMessageDescriptor.toMd(message);
            var gmo = MQGetMessageOptions.toGmo(options);
            boolean unlocks = (gmo.options() & MQC.MQGMO_UNLOCK) != 0;
            try {
                var got =
                    mqi.get(handle, md, gmo, maxMsgSize, unlocks ? new Buffer() : message.data);
                if (got == null) {
                    throw new MQException(MQC.MQCC_FAILED, MQC.MQRC_NO_MSG_AVAILABLE, this);
                }
                if (!unlocks) {
                    message.fill(md, got);
                    options.fill(gmo);
                }
                return got.warning();
            } catch (VirtualMachineError error) {
                // The heap or the stack ran out. No commit may consume a message that nobody saw.
                mqi.abandon();
                throw error;
            }
        }));
    }

    /** Puts a message outside the unit of work. */
    public void put(MQMessage message) throws MQException {
        put(message, new MQPutMessageOptions());
    }

    /** MQPUT. The message is given its id and context: clear the id before putting it again. */
    public void put(MQMessage message, MQPutMessageOptions options) throws MQException {
        warn(call(() -> {
            var pmo = MQPutMessageOptions.toPmo(options);
            var md = MQMessageDescriptor.toMd(message, pmo);
            int warning = mqi.put(handle, md, pmo, options.context(), Map.of(), message.data);
            message.fillAfterPut(md);
            options.fill(pmo);
            return warning;
        }));
    }

    /** When it was created. Queue managers give their local time, which is read as this JVM's. */
    public GregorianCalendar getCreationDateTime() throws MQException {
        var text = inquireText(MQC.MQCA_CREATION_DATE) + "T"
            + inquireText(MQC.MQCA_CREATION_TIME).replace('.', ':');
        return GregorianCalendar.from(LocalDateTime.parse(text).atZone(ZoneId.systemDefault()));
    }

    /** Local, alias, model or remote: an {@code MQQT_} code. */
    public int getQueueType() throws MQException {
        return inquireInteger(MQC.MQIA_Q_TYPE);
    }

    /** How many messages it holds. */
    public int getCurrentDepth() throws MQException {
        return inquireInteger(MQC.MQIA_CURRENT_Q_DEPTH);
    }

    /** Predefined or dynamic: an {@code MQQDT_} code. */
    public int getDefinitionType() throws MQException {
        return inquireInteger(MQC.MQIA_DEFINITION_TYPE);
    }

    /** How many messages it may hold. */
    public int getMaximumDepth() throws MQException {
        return inquireInteger(MQC.MQIA_MAX_Q_DEPTH);
    }

    /** The longest message that it takes. */
    public int getMaximumMessageLength() throws MQException {
        return inquireInteger(MQC.MQIA_MAX_MSG_LENGTH);
    }

    /** How many handles have it open to get. */
    public int getOpenInputCount() throws MQException {
        return inquireInteger(MQC.MQIA_OPEN_INPUT_COUNT);
    }

    /** How many handles have it open to put. */
    public int getOpenOutputCount() throws MQException {
        return inquireInteger(MQC.MQIA_OPEN_OUTPUT_COUNT);
    }

    /** {@code MQQA_SHAREABLE} or {@code MQQA_NOT_SHAREABLE}. */
    public int getShareability() throws MQException {
        return inquireInteger(MQC.MQIA_SHAREABILITY);
    }

    /** {@code MQQA_PUT_INHIBITED} or {@code MQQA_PUT_ALLOWED}. */
    public int getInhibitPut() throws MQException {
        return inquireInteger(MQC.MQIA_INHIBIT_PUT);
    }

    /** Changes what {@link #getInhibitPut} gives. */
    public void setInhibitPut(int inhibit) throws MQException {
        setInteger(MQC.MQIA_INHIBIT_PUT, inhibit);
    }

    /** {@code MQQA_GET_INHIBITED} or {@code MQQA_GET_ALLOWED}. */
    public int getInhibitGet() throws MQException {
        return inquireInteger(MQC.MQIA_INHIBIT_GET);
    }

    /** Changes what {@link #getInhibitGet} gives. */
    public void setInhibitGet(int inhibit) throws MQException {
        setInteger(MQC.MQIA_INHIBIT_GET, inhibit);
    }

    /** {@code MQTC_ON} or {@code MQTC_OFF}. */
    public int getTriggerControl() throws MQException {
        return inquireInteger(MQC.MQIA_TRIGGER_CONTROL);
    }

    /** Changes what {@link #getTriggerControl} gives. */
    public void setTriggerControl(int trigger) throws MQException {
        setInteger(MQC.MQIA_TRIGGER_CONTROL, trigger);
    }

    /** How many messages set off a trigger of type {@code MQTT_DEPTH}. */
    public int getTriggerDepth() throws MQException {
        return inquireInteger(MQC.MQIA_TRIGGER_DEPTH);
    }

    /** Changes what {@link #getTriggerDepth} gives. */
    public void setTriggerDepth(int depth) throws MQException {
        setInteger(MQC.MQIA_TRIGGER_DEPTH, depth);
    }

    /** The lowest priority that counts toward a trigger. */
    public int getTriggerMessagePriority() throws MQException {
        return inquireInteger(MQC.MQIA_TRIGGER_MSG_PRIORITY);
    }

    /** Changes what {@link #getTriggerMessagePriority} gives. */
    public void setTriggerMessagePriority(int priority) throws MQException {
        setInteger(MQC.MQIA_TRIGGER_MSG_PRIORITY, priority);
    }

    /** What sets off a trigger: an {@code MQTT_} code. */
    public int getTriggerType() throws MQException {
        return inquireInteger(MQC.MQIA_TRIGGER_TYPE);
    }

    /** Changes what {@link #getTriggerType} gives. */
    public void setTriggerType(int type) throws MQException {
        setInteger(MQC.MQIA_TRIGGER_TYPE, type);
    }

    /** The text that goes into its trigger messages. */
    public String getTriggerData() throws MQException {
        return inquireText(MQC.MQCA_TRIGGER_DATA);
    }

    /** Changes what {@link #getTriggerData} gives. */
    public void setTriggerData(String data) throws MQException {
        call(() -> {
            mqi.setText(handle, MQC.MQCA_TRIGGER_DATA, data == null ? "" : data);
            return null;
        });
    }
}
