package mqlet.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mqlet.mq.MQC;
import mqlet.mq.MQException;
import mqlet.mq.MQQueueManager;
import mqlet.mq.MQSetting;

/** A running {@code mqlet serve}. Each test takes queues that no other has. */
public final class Server implements AutoCloseable {
    public static final int THRESHOLD = 3;
    static final String CHANNEL = "DEV.APP.SVRCONN";

    private static final int QUEUES = 200;
    private static final String OBJECTS = """
        DEFINE PROCESS(DEV.PROCESS) APPLICID('books') USERDATA('ledger') DESCR('Keeps the books')
        DEFINE QLOCAL(DEV.NO.BACKOUT.QUEUE) BOTHRESH(1)
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(ALLMQI)
        SET AUTHREC OBJTYPE(QUEUE) PROFILE('DEV.**') PRINCIPAL('app') AUTHADD(ALLMQI)
        SET AUTHREC OBJTYPE(QUEUE) PROFILE(DEV.DEAD.LETTER.QUEUE) PRINCIPAL('app') +
            AUTHADD(PUT, GET, SET)
        SET AUTHREC OBJTYPE(PROCESS) PROFILE(DEV.PROCESS) PRINCIPAL('app') AUTHADD(INQ)
        """;
    private static Server shared;

    private final AtomicInteger taken = new AtomicInteger();
    private final List<String> command = new ArrayList<>();
    private Process process;
    int port;

    /** With no folder for its data, it keeps messages in memory. */
    Server(Path data) throws IOException {
        var mqsc = new StringBuilder(OBJECTS);
        for (int i = 0; i < (data == null ? QUEUES : 2); i++) {
            mqsc.append("DEFINE QLOCAL(DEV.T%d) BOTHRESH(%d) BOQNAME(DEV.T%1$d.BACKOUT) REPLACE\n"
                .formatted(i, THRESHOLD));
            mqsc.append("DEFINE QLOCAL(DEV.T%d.BACKOUT) REPLACE\n".formatted(i));
        }
        var file = Files.writeString(Files.createTempFile(Path.of("."), "objects", ".mqsc"), mqsc);
        command.addAll(List.of(System.getProperty("mqlet.command"), "serve"));
        command.addAll(data == null ? List.of("--in-memory") : List.of("--data", data.toString()));
        start("--mqsc", file.toString());
        Files.delete(file);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The one that most tests use. */
    public static synchronized Server shared() {
        try {
            shared = shared == null ? new Server(null) : shared;
            return shared;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Starts it, on a new port. */
    void start(String... options) throws IOException {
        var builder = new ProcessBuilder(new ArrayList<>(command));
        builder.command().addAll(List.of("--listen", "127.0.0.1:0"));
        builder.command().addAll(List.of(options));
        builder.environment().remove("MQ_APP_PASSWORD");
        builder.redirectError(ProcessBuilder.Redirect.appendTo(new File("serve.log")));
        process = builder.start();
        var line = process.inputReader().readLine();
        assertNotNull(line, "mqlet serve did not start: see target/serve.log");
        port = Integer.parseInt(line.substring(line.lastIndexOf(':') + 1));
    }

    /** Kills it without warning. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** An empty queue, whose backout queue has the same name and {@code .BACKOUT}. */
    public String newQueue() {
        return "DEV.T" + taken.getAndIncrement();
    }

    String address() {
        return "127.0.0.1(" + port + ")";
    }

    public Map<MQSetting, String> settings() {
        return Map.of(MQSetting.SERVER, address(), MQSetting.CHANNEL, CHANNEL);
    }

    public MQQueueManager connect() throws MQException {
        return new MQQueueManager("", settings());
    }

    /** How many messages a queue holds, counting those put and not yet committed. */
    public int depth(String queue) throws MQException {
        var manager = connect();
        int depth = manager.accessQueue(queue, MQC.MQOO_INQUIRE).getCurrentDepth();
        manager.disconnect();
        return depth;
    }

    /** Runs a JVM whose MQSERVER names this server, and gives its output. */
    String java(int status, String... arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx128m");
        builder.command().addAll(List.of(arguments));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("MQSERVER", CHANNEL + "/TCP/" + address());
        var errors = Files.createTempFile(Path.of(""), "java", ".log");
        var child = builder.redirectError(errors.toFile()).start();
        try {
            var output = new String(child.getInputStream().readAllBytes());
            assertEquals(status, child.waitFor(), output + Files.readString(errors));
            return output;
        } finally {
            child.destroyForcibly();
            Files.delete(errors);
        }
    }
}
