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

    /** A block that was copied and kept its number would send to the wrong queue. */
    private static final class UniqueProperties extends Properties {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Object put(Object key, Object value) {
            check(super.put(key, value) == null, key + " is given twice");
            return null;
        }
    }

    private QueueFile() {
    }

    /** Each queue by its display name. */
    static Map<String, JmsQueue> read(Path path) throws JMSException {
        try (var file = Files.newInputStream(path)) {
            return parse(file.readNBytes(LONGEST + 1));
        } catch (IOException | IllegalArgumentException error) {
            var why = error instanceof IOException ? error.toString() : error.getMessage();
            var text = "cannot use " + path + ": " + why.replaceAll("\\p{Cc}", "\ufffd");
            throw Errors.caused(new JMSException(text), error);
        }
    }

    static Map<String, JmsQueue> parse(byte[] bytes) throws IOException {
        return queues(entries(load(bytes)));
    }

    private static Properties load(byte[] bytes) throws IOException {
        check(bytes.length <= LONGEST, "it is longer than 1 MiB");
        // No UTF-8 has the bytes FE or FF, which mark UTF-16.
        boolean isUtf16 = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
        var text = new String(bytes, isUtf16 ? UTF_16 : UTF_8);
        var properties = new UniqueProperties();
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
                check(!value.contains("\ufffd"), name + " is not in UTF-8: save the file as that");
                var earlier = entries.computeIfAbsent(key.group(1), number -> new HashMap<>())
                    .put(key.group(2).toLowerCase(Locale.ROOT), value);
                check(earlier == null, name + " is given twice");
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
