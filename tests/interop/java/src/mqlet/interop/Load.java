package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;

import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.msg.client.wmq.WMQConstants;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.jms.JMSException;
import javax.jms.MessageListener;
import javax.jms.Session;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * IBM's client as a program of tests/run bench, whose job.rs describes the workloads. It reuses its
 * messages and options, and tells each get the length, which saves the client a second try.
 */
public final class Load {
    private static final String QUEUE = "DEV.QUEUE.1";
    private static final int REQUEST_QUEUES = 10;
    private static final int PATIENCE_MILLIS = 120_000;

    private final Route route;
    private final Hashtable<String, Object> properties;
    private final Station main;
    private final List<Station> requesters = new ArrayList<>();
    private final List<Station> responders = new ArrayList<>();
    private Listener listener;

    private Load() throws Exception {
        var server = System.getenv("MQSERVER").split("[/()]");
        int port = Integer.parseInt(server[3]);
        route = new Route("bench", Route.Purpose.GENERAL, port, server[0], "", "", null);
        properties = route.properties();
        var authority = System.getenv("MQLET_CA_FILE");
        if (authority != null) {
            properties.put(SSL_CIPHER_SUITE_PROPERTY, System.getenv("MQLET_CIPHER_SPEC"));
            properties.put(SSL_SOCKET_FACTORY_PROPERTY, trusting(authority).getSocketFactory());
        }
        main = new Station(QUEUE, null);
    }

    /** Does the job on each line of its input. */
    public static void main(String[] arguments) {
        try {
            var load = new Load();
            var input = new BufferedReader(new InputStreamReader(System.in));
            for (var line = input.readLine(); line != null; line = input.readLine()) {
                var words = line.split(" ");
                int last = Integer.parseInt(words[words.length - 1]);
                load.run(words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2]), last);
                System.out.println("done");
            }
            load.main.manager.disconnect();
        } catch (Exception error) {
            error.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static SSLContext trusting(String authority) throws Exception {
        var store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null);
        try (var file = new FileInputStream(authority)) {
            var certificate = CertificateFactory.getInstance("X.509").generateCertificate(file);
            store.setCertificateEntry("authority", certificate);
        }
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private void run(String workload, int size, int count, int parameter) throws Exception {
        main.resize(size);
        switch (workload) {
            case "put" -> main.put(MQPMO_NO_SYNCPOINT, count, 0);
            case "commit" -> main.put(MQPMO_SYNCPOINT, count, 1);
            case "stream" -> main.put(MQPMO_SYNCPOINT | MQPMO_ASYNC_RESPONSE, count, parameter);
            case "get" -> main.get(MQGMO_NO_SYNCPOINT, count, 0);
            case "drain" -> main.get(MQGMO_SYNCPOINT, count, parameter);
            case "listen" -> {
                listener = listener == null ? new Listener() : listener;
                listener.drain(count, parameter);
            }
            case "request" -> request(size, count, parameter);
            default -> throw new IllegalArgumentException(workload);
        }
    }

    private void request(int size, int count, int connections) throws Exception {
        connect(requesters, connections);
        connect(responders, Math.min(connections, REQUEST_QUEUES));
        var tasks = new ArrayList<FutureTask<Void>>();
        for (int index = 0; index < responders.size(); index++) {
            int requests = count * ((connections - index + REQUEST_QUEUES - 1) / REQUEST_QUEUES);
            var responder = responders.get(index).resize(size);
            tasks.add(start(() -> responder.respond(requests)));
        }
        for (var requester : requesters) {
            requester.resize(size);
            tasks.add(start(() -> requester.ask(count)));
        }
        for (var task : tasks) {
            task.get();
        }
    }

    private void connect(List<Station> stations, int count) throws Exception {
        while (stations.size() > count) {
            stations.remove(stations.size() - 1).manager.disconnect();
        }
        while (stations.size() < count) {
            int number = stations.size() % REQUEST_QUEUES;
            var replies = "DEV.BENCH." + (REQUEST_QUEUES + number);
            stations.add(new Station("DEV.BENCH." + number, replies));
        }
    }

    private static FutureTask<Void> start(Callable<Void> work) {
        var task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    /** A connection with its queues. */
    private final class Station {
        final MQQueueManager manager = new MQQueueManager("", properties);
        private final MQPutMessageOptions putOptions = new MQPutMessageOptions();
        private final MQGetMessageOptions getOptions = new MQGetMessageOptions();
        private final MQMessage outgoing = new MQMessage();
        private final MQMessage incoming = new MQMessage();
        private final MQQueue queue;
        private final MQQueue replies;
        private int size;

        Station(String name, String repliesName) throws Exception {
            int access = MQOO_OUTPUT | MQOO_INPUT_SHARED;
            queue = manager.accessQueue(name, access);
            replies = repliesName == null ? null : manager.accessQueue(repliesName, access);
            outgoing.persistence = MQPER_NOT_PERSISTENT;
            putOptions.options = MQPMO_NEW_MSG_ID | MQPMO_NO_SYNCPOINT;
            getOptions.options = MQGMO_WAIT | MQGMO_NO_SYNCPOINT | MQGMO_NO_PROPERTIES;
            getOptions.waitInterval = PATIENCE_MILLIS;
            getOptions.matchOptions = MQMO_NONE;
        }

        Station resize(int length) throws Exception {
            if (size != length) {
                size = length;
                outgoing.clearMessage();
                outgoing.write(new byte[size]);
            }
            return this;
        }

        /** A batch of 0 never commits. */
        void put(int options, int count, int batch) throws Exception {
            putOptions.options = MQPMO_NEW_MSG_ID | options;
            for (int done = 1; done <= count; done++) {
                queue.put(outgoing, putOptions);
                commitAfter(done, batch);
            }
        }

        void get(int options, int count, int batch) throws Exception {
            getOptions.options = MQGMO_NO_PROPERTIES | options;
            for (int done = 1; done <= count; done++) {
                take(queue);
                commitAfter(done, batch);
            }
        }

        Void ask(int count) throws Exception {
            getOptions.matchOptions = MQMO_MATCH_CORREL_ID;
            for (int done = 0; done < count; done++) {
                queue.put(outgoing, putOptions);
                incoming.correlationId = outgoing.messageId;
                take(replies);
            }
            return null;
        }

        Void respond(int count) throws Exception {
            for (int done = 0; done < count; done++) {
                take(queue);
                outgoing.correlationId = incoming.messageId;
                replies.put(outgoing, putOptions);
            }
            return null;
        }

        private void take(MQQueue source) throws Exception {
            source.get(incoming, getOptions, size);
            if (incoming.getMessageLength() != size) {
                throw new IllegalStateException(incoming.getMessageLength() + " bytes came");
            }
        }

        private void commitAfter(int done, int batch) throws Exception {
            if (batch != 0 && done % batch == 0) {
                manager.commit();
            }
        }
    }

    /** A transacted JMS listener that may read ahead. */
    private final class Listener implements MessageListener {
        private final javax.jms.Connection connection = route.factory().createConnection();
        private final Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
        private CompletableFuture<Void> end;
        private int left;
        private int batch;

        Listener() throws JMSException {
            var queue = (com.ibm.mq.jms.MQQueue) session.createQueue(QUEUE);
            queue.setReadAheadAllowed(WMQConstants.WMQ_READ_AHEAD_ALLOWED_ENABLED);
            session.createConsumer(queue).setMessageListener(this);
        }

        void drain(int count, int commitEvery) throws Exception {
            left = count;
            batch = commitEvery;
            end = new CompletableFuture<>();
            connection.start();
            end.get();
            connection.stop();
        }

        @Override
        public void onMessage(javax.jms.Message message) {
            try {
                if (--left % batch == 0) {
                    session.commit();
                }
                if (left == 0) {
                    end.complete(null);
                }
            } catch (JMSException error) {
                end.completeExceptionally(error);
            }
        }
    }
}
