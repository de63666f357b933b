package mqlet.jms;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The queue definition file: properties such as {@code Queue.1.DisplayName=orders}. */
final class QueueFile {
    private static final int LONGEST = 1 << 20;
    private static final Pattern KEY = Pattern.compile(
        "Queue\\.([0-9]+)\\.(DisplayName|QueueName|QueueManagerName)", Pattern.CASE_INSENSITIVE);

    private QueueFile() {
    }

    /** Each queue by its display name. */
    static Map<String, JmsQueue> read(Path path) throws JMSException {
        try {
            return queues(entries(load(path)));
        } catch (IOException | IllegalArgumentException error) {
            var why = error instanceof IOException ? error.toString() : error.getMessage();
            var text = "cannot use " + path + ": " + why.replaceAll("\\p{Cc}", "\ufffd");
            throw Errors.caused(new JMSException(text), error);
        }
    }

    private static Properties load(Path path) throws IOException {
        byte[] bytes;
        try (var file = Files.newInputStream(path)) {
            bytes = file.readNBytes(LONGEST + 1);
        }
        check(bytes.length <= LONGEST, "it is longer than 1 MiB");
        // No UTF-8 has the bytes FE or FF, which mark UTF-16.
        boolean isUtf16 = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
        var text = new String(bytes, isUtf16 ? UTF_16 : UTF_8);
        var properties = new Properties();
        properties.load(new StringReader(text.startsWith("\ufeff") ? text.substring(1) : text));
        return properties;
    }

    /** The values of each numbered queue, by their names in lower case. */
    private static Map<String, Map<String, String>> entries(Properties properties) {
        var entries = new TreeMap<String, Map<String, String>>();
        for (var name : properties.stringPropertyNames()) {
            // That key names the class of another product's queues.
            if (!name.equalsIgnoreCase("QueueImplClass")) {
                var key = KEY.matcher(name);
                check(key.matches(), "\"" + name + "\" is not a key of a queue");
                var value = properties.getProperty(name).strip();
                check(!value.contains("\""), name + " has quotes, which would be part of the name");
                entries.computeIfAbsent(key.group(1), number -> new HashMap<>())
                    .put(key.group(2).toLowerCase(Locale.ROOT), value);
            }
        }
        return entries;
    }

    private static Map<String, JmsQueue> queues(Map<String, Map<String, String>> entries) {
        check(!entries.isEmpty(), "it defines no queue");
        var queues = new HashMap<String, JmsQueue>();
        entries.forEach((number, entry) -> {
            var displayName = entry.getOrDefault("displayname", "");
            var name = entry.getOrDefault("queuename", "");
            check(!displayName.isEmpty(), "Queue." + number + " has no DisplayName");
            check(!name.isEmpty(), "Queue." + number + " has no QueueName");
            var manager = entry.getOrDefault("queuemanagername", "");
            var queue = new JmsQueue(manager, name, JmsQueue.Header.IF_NEEDED, false);
            check(queues.put(displayName, queue) == null, displayName + " is defined twice");
        });
        return queues;
    }

    private static void check(boolean isRight, String problem) {
        if (!isRight) {
            throw new IllegalArgumentException(problem);
        }
    }
}
