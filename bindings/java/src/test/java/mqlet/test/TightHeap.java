package mqlet.test;

import mqlet.mq.MQC;
import mqlet.mq.MQException;
import mqlet.mq.MQGetMessageOptions;
import mqlet.mq.MQMessage;
import mqlet.mq.MQQueueManager;

/** Gets a message that its heap has no room for, and then tries to commit: TightHeap QUEUE. */
final class TightHeap {
    static final int LENGTH = 3_500_000;

    private static byte[][] ballast;

    private TightHeap() {
    }

    public static void main(String[] arguments) throws MQException {
        var manager = new MQQueueManager("");
        var queue = manager.accessQueue(arguments[0], MQC.MQOO_INPUT_SHARED);
        var options = new MQGetMessageOptions();
        options.options = MQC.MQGMO_SYNCPOINT;
        fillHeap();
        try {
            queue.get(new MQMessage(), options);
        } catch (MQException expected) {
            ballast = null;
            System.out.print(expected.reasonCode + " ");
            try {
                manager.disconnect();
            } catch (MQException error) {
                System.out.println(error.reasonCode);
            }
        }
    }

    /** Leaves room for small objects only. */
    private static void fillHeap() {
        ballast = new byte[1_000][];
        try {
            for (int i = 0; i < ballast.length; i++) {
                ballast[i] = new byte[LENGTH / 4];
            }
        } catch (OutOfMemoryError full) {
            ballast[0] = null;
        }
    }
}
