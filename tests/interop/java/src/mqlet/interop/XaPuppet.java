package mqlet.interop;

import com.ibm.mq.jms.MQQueue;
import com.ibm.msg.client.wmq.WMQConstants;
import java.util.stream.Collectors;
import javax.jms.JMSException;
import javax.jms.XAConnection;
import javax.jms.XASession;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** The XA calls of calls.txt. IBM offers them through JMS, so they have a connection apart. */
final class XaPuppet implements AutoCloseable {
    private final Puppet arguments;
    private final XAConnection connection;
    private final XASession session;
    private final XAResource resource;

    XaPuppet(Route route, Puppet arguments) throws JMSException {
        this.arguments = arguments;
        connection = route.xaFactory().createXAConnection();
        connection.start();
        session = connection.createXASession();
        resource = session.getXAResource();
    }

    String call(String verb) throws Exception {
        var xid = new Branch(arguments.text("global"), arguments.text("branch"));
        int flags = arguments.number("flags", XAResource.TMNOFLAGS);
        switch (verb) {
            case "xa-close" -> close();
            case "xa-start" -> resource.start(xid, flags);
            case "xa-end" -> resource.end(xid, flags);
            case "xa-commit" -> resource.commit(xid, flags == XAResource.TMONEPHASE);
            case "xa-rollback" -> resource.rollback(xid);
            case "xa-forget" -> resource.forget(xid);
            case "xa-put" -> put();
            case "xa-prepare" -> {
                if (resource.prepare(xid) == XAResource.XA_RDONLY) {
                    throw new XAException(XAResource.XA_RDONLY);
                }
            }
            case "xa-get" -> {
                try (var consumer = session.createConsumer(queue())) {
                    return Puppet.describe(Jms.bytesOf(consumer.receiveNoWait()));
                }
            }
            case "xa-recover" -> {
                return Branch.recover(resource, flags).map(Branch::toString).sorted()
                    .collect(Collectors.joining(" "));
            }
            default -> throw new IllegalArgumentException(verb);
        }
        return "";
    }

    /** Messages for it have no MQRFH2. */
    private MQQueue queue() throws JMSException {
        var queue = new MQQueue(arguments.text("queue"));
        queue.setTargetClient(WMQConstants.WMQ_CLIENT_NONJMS_MQ);
        return queue;
    }

    private void put() throws JMSException {
        var message = session.createBytesMessage();
        message.writeBytes(Mqi.pattern(arguments.number("size", 0)));
        try (var producer = session.createProducer(queue())) {
            producer.send(message);
        }
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
