package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;

/** A dynamic queue that its connection holds open, and deletes when it closes. */
final class JmsTemporaryQueue extends JmsQueue implements TemporaryQueue {
    private static final long serialVersionUID = 1L;

    /** Null in a copy that was serialized. */
    final transient JmsConnection owner;

    JmsTemporaryQueue(JmsConnection owner, String manager, String name, boolean isNonPersistent) {
        super(manager, name, Header.ALWAYS, isNonPersistent);
        this.owner = owner;
    }

    @Override
    public void delete() throws JMSException {
        if (owner == null) {
            throw new JMSException("only its own connection can delete " + this);
        }
        owner.delete(this);
    }
}
