package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;

import com.ibm.mq.MQDistributionList;
import com.ibm.mq.MQDistributionListItem;
import com.ibm.mq.MQException;
import com.ibm.mq.MQManagedObject;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.jms.Connection;
import javax.transaction.xa.XAException;

/**
 * Makes the calls of calls.txt with IBM's base classes. Each line of input is a verb and its
 * arguments, separated by tabs; each line of output is the reason code and what came back.
 */
public final class Puppet {
    private final Map<String, MQManagedObject> objects = new HashMap<>();
    private final Map<String, String> arguments = new HashMap<>();
    private MQQueueManager manager;
    private Connection listeners;
    private XaPuppet branches;
    private byte[] token;

    private Puppet() {
    }

    public static void main(String[] unused) throws Exception {
        var puppet = new Puppet();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (var line = input.readLine(); line != null; line = input.readLine()) {
            var words = line.split("\t");
            puppet.arguments.clear();
            Stream.of(words).skip(1).map(word -> word.split("=", 2))
                .forEach(pair -> puppet.arguments.put(pair[0], pair[1]));
            try {
                System.out.println(("0 " + puppet.call(words[0])).strip());
            } catch (MQException error) {
                System.out.println(error.reasonCode);
            } catch (XAException error) {
                System.out.println(error.errorCode);
            }
        }
        System.exit(0);
    }

    private String call(String verb) throws Exception {
        switch (verb) {
            case "connect" -> connect();
            case "disconnect" -> manager.disconnect();
            case "open" -> objects.put(text("as"), open());
            case "abandon-open" -> open().close();
            case "close" -> {
                object().setCloseOptions(number("options", MQCO_NONE));
                object().close();
            }
            case "put" -> put();
            case "put1" -> manager.put(text("queue"), message(), putOptions());
            case "commit" -> manager.commit();
            case "backout" -> manager.backout();
            case "set" -> object().set(numbers("selectors"), numbers("integers"),
                String.format("%-" + number("characters", 1) + "s", text("text"))
                    .substring(0, number("characters", 0)).getBytes(route().charset()));
            case "xa-open" -> branches = new XaPuppet(route(), this);
            case "restart" -> abandon();
            case "quiesce" -> { }
            case "listen" -> listen();
            case "unlisten" -> listeners.close();
            case "get" -> {
                return get(text("on"), number("options", 0), number("wait", 0));
            }
            case "get-any" -> {
                return getAny();
            }
            case "inquire" -> {
                return inquire();
            }
            case "stat" -> {
                return String.valueOf(manager.getAsyncStatus().putSuccessCount);
            }
            default -> {
                return branches.call(verb);
            }
        }
        return "";
    }

    private Route route() {
        return new Route(text("route"), Route.Purpose.GENERAL, number("port", 0),
            text("channel"), text("user"), text("password"), null);
    }

    private void connect() throws MQException {
        var properties = route().properties();
        properties.put(APPNAME_PROPERTY, text("application"));
        if (arguments.containsKey("conversations")) {
            properties.put("sharingConversations", number("conversations", 0));
        }
        if (arguments.containsKey("cipher")) {
            properties.put(SSL_CIPHER_SUITE_PROPERTY, text("cipher"));
        }
        if (arguments.containsKey("compatible")) {
            properties.put(USE_MQCSP_AUTHENTICATION_PROPERTY, false);
        }
        manager = new MQQueueManager(text("qmgr"), properties);
    }

    /** Lets go of connections that have broken. */
    private void abandon() {
        for (AutoCloseable broken : new AutoCloseable[] {branches, manager::disconnect}) {
            try {
                broken.close();
            } catch (Exception error) {
                System.err.println("after the restart: " + error);
            }
        }
    }

    private MQManagedObject open() throws MQException {
        int options = number("options", 0);
        if (arguments.containsKey("process")) {
            return manager.accessProcess(text("process"), options);
        }
        if (arguments.containsKey("list")) {
            var items = Stream.of(text("list").split(",")).map(name -> {
                var item = new MQDistributionListItem();
                item.queueName = name;
                return item;
            });
            return manager.accessDistributionList(
                items.toArray(MQDistributionListItem[]::new), options);
        }
        return manager.accessQueue(text("queue"), options, "",
            arguments.getOrDefault("dynamic", "AMQ.*"), text("alternate"));
    }

    private void put() throws Exception {
        if (object() instanceof MQDistributionList list) {
            list.put(message(), putOptions());
        } else {
            ((MQQueue) object()).put(message(), putOptions());
        }
    }

    private MQPutMessageOptions putOptions() {
        var options = Mqi.putOptions(number("options", 0));
        options.recordFields = number("records", MQPMRF_NONE);
        options.contextReference = (MQQueue) objects.get(text("context"));
        return options;
    }

    private MQMessage message() throws Exception {
        var message = Mqi.message(Mqi.pattern(number("size", 0)));
        message.format = String.format("%-8s", text("format"));
        message.characterSet = number("ccsid", 1208);
        message.priority = number("priority", MQPRI_PRIORITY_AS_Q_DEF);
        message.persistence = number("persistence", MQPER_PERSISTENCE_AS_Q_DEF);
        message.expiry = number("expiry", MQEI_UNLIMITED);
        message.report = number("report", MQRO_NONE);
        message.userId = text("sender");
        message.replyToQueueName = text("reply_to");
        message.messageId = Mqi.id(text("msg_id"));
        message.correlationId = Mqi.id(text("correl_id"));
        message.groupId = Mqi.id(text("group_id"));
        message.messageSequenceNumber = number("number", 1);
        message.offset = number("offset", 0);
        message.messageFlags = number("flags", MQMF_NONE);
        return message;
    }

    private void listen() throws Exception {
        listeners = route().factory().createConnection();
        var session = Jms.session(listeners);
        for (var queue : text("queues").split(",")) {
            Jms.consumer(session, queue).setMessageListener(message -> { });
        }
    }

    /** IBM has no such call. It is gets that do not wait, around a wait as listeners make it. */
    private String getAny() throws Exception {
        if (arguments.containsKey("wait")) {
            Mqi.assertReason(MQRC_NO_MSG_AVAILABLE, this::getFromEach);
            listeners.start();
            Thread.sleep(number("wait", 0));
            listeners.stop();
        }
        return getFromEach();
    }

    private String getFromEach() throws Exception {
        MQException last = null;
        for (var queue : text("from").split(",")) {
            try {
                return get(queue, MQGMO_LOGICAL_ORDER, 0);
            } catch (MQException error) {
                last = error;
            }
        }
        throw last;
    }

    private String get(String queue, int flags, int wait) throws Exception {
        var message = message();
        var options = Mqi.getOptions(flags, wait);
        options.matchOptions = number("match", MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID);
        if ((options.matchOptions & MQMO_MATCH_MSG_TOKEN) != 0) {
            options.msgToken = token;
        }
        ((MQQueue) objects.get(queue)).get(message, options, number("buffer", 4096));
        token = options.msgToken;
        return describe(Mqi.data(message));
    }

    /** The length of the data, if it is as it was put. */
    static String describe(byte[] data) {
        return Arrays.equals(data, Mqi.pattern(data.length)) ? "" + data.length : "changed";
    }

    private String inquire() throws MQException {
        var integers = new int[number("integers", 0)];
        var characters = new byte[number("characters", 0)];
        object().inquire(numbers("selectors"), integers, characters);
        return Arrays.toString(integers) + " "
            + new String(characters, route().charset()).trim();
    }

    private MQManagedObject object() {
        return objects.get(text("on"));
    }

    String text(String name) {
        return arguments.getOrDefault(name, "");
    }

    int number(String name, int otherwise) {
        return arguments.containsKey(name) ? Integer.parseInt(text(name)) : otherwise;
    }

    private int[] numbers(String name) {
        return Stream.of(text(name).split(",")).filter(word -> !word.isEmpty())
            .mapToInt(Integer::parseInt).toArray();
    }
}
