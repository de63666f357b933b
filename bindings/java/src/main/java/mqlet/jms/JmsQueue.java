package mqlet.jms;

import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.io.Serializable;
import java.util.StringJoiner;
import mqlet.internal.Failure;
import mqlet.internal.Od;

/** A queue's name and how to send to it, written as IBM's {@code queue://MANAGER/NAME?OPTIONS}. */
class JmsQueue implements Queue, Serializable {
    private static final long serialVersionUID = 1L;
    private static final String SCHEME = "queue://";
    private static final String NON_PERSISTENT = "persistence=1";
    private static final String NO_HEADER = "targetClient=1";

    /** When a message for the queue has an MQRFH2, which programs other than JMS do not expect. */
    enum Header {
        ALWAYS, IF_NEEDED, NEVER
    }

    final String manager;
    final String name;
    final Header header;
    /** A temporary dynamic queue refuses persistent messages. */
    final boolean isNonPersistent;

    JmsQueue(String manager, String name, Header header, boolean isNonPersistent) {
        this.manager = manager;
        this.name = name;
        this.header = header;
        this.isNonPersistent = isNonPersistent;
    }

    /** Reads a name or a URI that the program gave. */
    static JmsQueue parse(String text) throws InvalidDestinationException {
        var queue = text == null ? null : parse(text, true);
        if (queue == null) {
            throw new InvalidDestinationException("\"" + text + "\" is neither a queue's name nor "
                + SCHEME + "MANAGER/NAME with the options " + NON_PERSISTENT + " or " + NO_HEADER);
        }
        return queue;
    }

    /** Reads a URI in a message, whose sender may know more options. Null if it is not one. */
    static JmsQueue parseReceived(Object text) {
        return text instanceof String uri ? parse(uri, false) : null;
    }

    /** Takes another provider's queue too. */
    static JmsQueue of(Destination destination) throws JMSException {
        if (destination instanceof JmsQueue queue) {
            return queue;
        }
        if (destination instanceof Queue queue) {
            return parse(queue.getQueueName());
        }
        throw new InvalidDestinationException(destination + " is not a queue");
    }

    private static JmsQueue parse(String text, boolean isStrict) {
        if (!text.startsWith(SCHEME)) {
            boolean isName = !text.isBlank() && !text.contains(":");
            return isName ? new JmsQueue("", text.stripTrailing(), Header.ALWAYS, false) : null;
        }
        var parts = text.substring(SCHEME.length()).split("\\?", 2);
        var names = parts[0].split("/", 2);
        if (names.length < 2 || names[1].isBlank()) {
            return null;
        }
        var header = Header.ALWAYS;
        boolean isNonPersistent = false;
        for (var option : parts.length == 2 ? parts[1].split("&") : new String[0]) {
            if (option.equals(NO_HEADER)) {
                header = Header.NEVER;
            } else if (option.equals(NON_PERSISTENT)) {
                isNonPersistent = true;
            } else if (isStrict && !option.equals("targetClient=0")) {
                return null;
            }
        }
        return new JmsQueue(names[0], names[1], header, isNonPersistent);
    }

    final Od toOd() throws Failure {
        return new Od().objectName(name).objectQMgrName(manager);
    }

    /** The bare name if that says everything, so that {@code createQueue} can always take it. */
    @Override
    public final String getQueueName() {
        return manager.isEmpty() && header != Header.NEVER && !isNonPersistent ? name : toString();
    }

    @Override
    public final String toString() {
        var options = new StringJoiner("&", "?", "").setEmptyValue("");
        if (isNonPersistent) {
            options.add(NON_PERSISTENT);
        }
        if (header == Header.NEVER) {
            options.add(NO_HEADER);
        }
        return SCHEME + manager + "/" + name + options;
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof JmsQueue queue
            && name.equals(queue.name) && manager.equals(queue.manager);
    }

    @Override
    public final int hashCode() {
        return 31 * manager.hashCode() + name.hashCode();
    }
}
