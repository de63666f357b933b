package mqlet.test;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Reads the texts of messages, also in listeners. */
final class Texts {
    private Texts() {
    }

    static String text(Message message) {
        return unchecked(() -> message.getBody(String.class));
    }

    /** The texts on a queue, which stay there. */
    static List<String> browse(Session session, String queue) throws JMSException {
        var texts = new ArrayList<String>();
        try (var browser = session.createBrowser(session.createQueue(queue))) {
            for (var all = browser.getEnumeration(); all.hasMoreElements();) {
                texts.add(text((Message) all.nextElement()));
            }
        }
        return texts;
    }

    /** For a listener, which may throw no checked exception. */
    static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception error) {
            throw new AssertionError(error);
        }
    }
}
