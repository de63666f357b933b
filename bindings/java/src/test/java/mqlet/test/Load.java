package mqlet.test;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import mqlet.mq.MQC;
import mqlet.mq.MQException;
import mqlet.mq.MQGetMessageOptions;
import mqlet.mq.MQMessage;
import mqlet.mq.MQPutMessageOptions;
import mqlet.mq.MQQueue;
import mqlet.mq.MQQueueManager;

/** The classes as a program of tests/run bench, which describes the workloads. */
public final class Load {
    private final MQQueueManager manager = new MQQueueManager("");
    private final MQQueue queue =
        manager.accessQueue("DEV.QUEUE.1", MQC.MQOO_OUTPUT | MQC.MQOO_INPUT_SHARED);

    private Load() throws MQException {
    }

    public static void main(String[] arguments) throws MQException, IOException {
        var load = new Load();
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (var line = input.readLine(); line != null; line = input.readLine()) {
            var words = line.split(" ");
            int size = Integer.parseInt(words[1]);
            int count = Integer.parseInt(words[2]);
            switch (words[0]) {
                case "put" -> load.put(size, count, false);
                case "commit" -> load.put(size, count, true);
                case "get" -> load.get(size, count);
                default -> throw new IllegalArgumentException(line);
            }
            System.out.println("done");
        }
        load.manager.disconnect();
    }

    private void put(int size, int count, boolean commits) throws MQException, IOException {
        var message = new MQMessage();
        message.persistence = MQC.MQPER_NOT_PERSISTENT;
        message.write(new byte[size]);
        var options = new MQPutMessageOptions();
        options.options =
            MQC.MQPMO_NEW_MSG_ID | (commits ? MQC.MQPMO_SYNCPOINT : MQC.MQPMO_NO_SYNCPOINT);
        for (int done = 0; done < count; done++) {
            queue.put(message, options);
            if (commits) {
                manager.commit();
            }
        }
    }

    private void get(int size, int count) throws MQException, IOException {
        var message = new MQMessage();
        var options = new MQGetMessageOptions();
        options.options = MQC.MQGMO_NO_SYNCPOINT | MQC.MQGMO_NO_PROPERTIES;
        options.matchOptions = MQC.MQMO_NONE;
        for (int done = 0; done < count; done++) {
            queue.get(message, options, size);
            if (message.getMessageLength() != size) {
                throw new IOException(message.getMessageLength() + " bytes came, not " + size);
            }
        }
    }
}
