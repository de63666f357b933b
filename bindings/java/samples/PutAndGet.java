package mqlet.samples;

import java.io.IOException;
import mqlet.mq.MQC;
import mqlet.mq.MQException;
import mqlet.mq.MQGetMessageOptions;
import mqlet.mq.MQMessage;
import mqlet.mq.MQPutMessageOptions;
import mqlet.mq.MQQueueManager;

/** Puts a message in one unit of work, and gets it by its id in another: PutAndGet QUEUE. */
public final class PutAndGet {
    private PutAndGet() {
    }

    public static void main(String[] arguments) throws MQException, IOException {
        var manager = new MQQueueManager(" ");
        try (var queue =
            manager.accessQueue(arguments[0], MQC.MQOO_OUTPUT | MQC.MQOO_INPUT_AS_Q_DEF)) {
            var order = new MQMessage();
            order.writeUTF("order 17");
            var put = new MQPutMessageOptions();
            put.options = MQC.MQPMO_SYNCPOINT;
            manager.begin();
            queue.put(order, put);
            manager.commit();

            var got = new MQMessage();
            got.messageId = order.messageId;
            var get = new MQGetMessageOptions();
            get.options = MQC.MQGMO_SYNCPOINT | MQC.MQGMO_NO_WAIT;
            manager.begin();
            queue.get(got, get);
            System.out.println("got " + got.readUTF());
            manager.commit();
        }
        // This commits, so it stays out of the way of an exception.
        manager.disconnect();
    }
}
