package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static mqlet.interop.Jms.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.function.Executable;

/** Short forms of the base classes' calls. */
final class Mqi {
    static final int EVERY_USE = MQOO_OUTPUT | MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_INQUIRE;

    /** The wait for something that must not come. */
    static final int MOMENT = 150;

    private Mqi() {
    }

    static MQMessage message(byte[] data) throws IOException {
        var message = new MQMessage();
        message.write(data);
        return message;
    }

    static MQMessage message(String text) throws IOException {
        var message = message(text.getBytes(UTF_8));
        message.format = MQFMT_STRING;
        message.characterSet = 1208;
        return message;
    }

    /** Bytes in which a piece that is lost, doubled or moved shows. */
    static byte[] pattern(int length) {
        var bytes = new byte[length];
        for (int index = 0; index < length; index++) {
            bytes[index] = (byte) (index % 251);
        }
        return bytes;
    }

    static byte[] id(String text) {
        return Arrays.copyOf(text.getBytes(UTF_8), MQ_MSG_ID_LENGTH);
    }

    static byte[] data(MQMessage message) throws IOException {
        var data = new byte[message.getDataLength()];
        message.readFully(data);
        return data;
    }

    static String text(MQMessage message) throws IOException {
        return new String(data(message), UTF_8);
    }

    static MQPutMessageOptions putOptions(int options) {
        var pmo = new MQPutMessageOptions();
        pmo.options = options;
        return pmo;
    }

    static MQGetMessageOptions getOptions(int options, int wait) {
        var gmo = new MQGetMessageOptions();
        gmo.options = options | (wait == 0 ? MQGMO_NO_WAIT : MQGMO_WAIT);
        gmo.waitInterval = wait;
        return gmo;
    }

    static void put(MQQueue queue, String... texts) throws Exception {
        for (var text : texts) {
            queue.put(message(text));
        }
    }

    static MQMessage get(MQQueue queue, int options, int wait) throws MQException {
        var message = new MQMessage();
        queue.get(message, getOptions(options, wait));
        return message;
    }

    static String getText(MQQueue queue, int options) throws Exception {
        return text(get(queue, options, 0));
    }

    static MQMessage await(MQQueue queue) throws MQException {
        return get(queue, MQGMO_NONE, PATIENCE);
    }

    static MQException assertReason(int reason, Executable call) {
        var error = assertThrows(MQException.class, call);
        assertEquals(lookupReasonCode(reason), lookupReasonCode(error.reasonCode));
        return error;
    }

    /** Takes every message, and expects these. */
    static void assertHolds(MQQueue queue, String... texts) throws Exception {
        for (var text : texts) {
            assertEquals(text, getText(queue, MQGMO_NONE));
        }
        assertReason(MQRC_NO_MSG_AVAILABLE, () -> getText(queue, MQGMO_NONE));
    }

    /** Starts a call on another thread, and returns once it has blocked or ended. */
    static <T> Future<T> blocked(Callable<T> call) throws InterruptedException {
        var task = new FutureTask<>(call);
        var thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        // A thread that reads its own socket counts as runnable, so this cannot wait for ever.
        for (int tries = 0; tries < 20 && thread.getState() == Thread.State.RUNNABLE; tries++) {
            thread.join(10);
        }
        return task;
    }
}
