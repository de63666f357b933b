package mqlet.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import com.code_intelligence.jazzer.junit.FuzzTest;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mqlet.internal.Gmo;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each parser on seeded garbage, which Jazzer starts from if JAZZER_FUZZ is 1. */
class ParserFuzzTest {
    private static final int SEEDS = 40;

    @MethodSource
    @FuzzTest
    void selector(byte[] input) throws Exception {
        Selector selector;
        try {
            selector = new Selector(new String(input, UTF_8));
        } catch (InvalidSelectorException refused) {
            return;
        }
        var gmo = new Gmo();
        selector.toMd(gmo);
        assertEquals(selector.text == null, gmo.matchOptions() == 0);
    }

    @MethodSource
    @FuzzTest
    void queueName(byte[] input) throws Exception {
        var text = new String(input, UTF_8);
        var received = JmsQueue.parseReceived(text);
        JmsQueue queue;
        try {
            queue = JmsQueue.parse(text);
        } catch (InvalidDestinationException refused) {
            return;
        }
        assertEquals(queue, received);
        // A name that MQ cannot have fails when it is opened.
        if (!queue.name.matches("[\\w./%]+")) {
            return;
        }
        for (var written : List.of(queue.toString(), queue.getQueueName())) {
            var again = JmsQueue.parse(written);
            assertEquals(List.of(queue, queue.header, queue.isNonPersistent),
                List.of(again, again.header, again.isNonPersistent));
        }
    }

    @MethodSource
    @FuzzTest
    void queueFile(byte[] input) throws Exception {
        try {
            var queues = QueueFile.parse(input);
            assertFalse(queues.isEmpty());
            queues.forEach((name, queue) -> assertFalse(name.isBlank() || queue.name.isBlank()));
        } catch (IllegalArgumentException refused) {
            assertNotNull(refused.getMessage());
        }
    }

    static List<byte[]> selector() {
        return damaged("JMSMessageID = 'ID:0a0b' and JMSCorrelationID = 'it''s'");
    }

    static List<byte[]> queueName() {
        return damaged("queue://QM1/A/B?persistence=1&targetClient=1");
    }

    static List<byte[]> queueFile() {
        return damaged("Queue.1.DisplayName=\\u00e9\nQueue.1.QueueName=Q\n");
    }

    /** The text, and copies in which a byte is noise or is taken from another place. */
    private static List<byte[]> damaged(String text) {
        var random = new Random(1);
        var inputs = new ArrayList<>(List.of(text.getBytes(UTF_8)));
        while (inputs.size() < SEEDS) {
            var bytes = text.getBytes(UTF_8);
            bytes[random.nextInt(bytes.length)] = random.nextBoolean()
                ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            inputs.add(bytes);
        }
        return inputs;
    }
}
