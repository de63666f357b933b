package mqlet.interop;

import static mqlet.interop.Jms.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import javax.jms.DeliveryMode;
import javax.jms.Queue;
import org.json.JSONObject;

/** Messages between JMS and mqlet's command line. */
final class CrossingScenarios {
    private static final String TEXT = "Grüße <&> 世界";

    /** Runs a command on the bench's queue, and gives its output. */
    private static byte[] mqlet(Bench bench, byte[] input, String command, String... options)
        throws Exception {
        var route = bench.route;
        var line = new ArrayList<>(List.of(System.getenv("MQLET_TEST_COMMAND"), command,
            "--server", Route.HOST + "(" + route.port() + ")", "--channel", route.channel()));
        if (!route.user().isEmpty()) {
            line.addAll(List.of("--user", route.user()));
        }
        line.add(bench.queue);
        line.addAll(List.of(options));
        var builder = new ProcessBuilder(line);
        builder.environment().put("MQLET_PASSWORD", route.password());
        var process = builder.start();
        try (var stream = process.getOutputStream()) {
            stream.write(input);
        }
        var output = process.getInputStream().readAllBytes();
        var errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), errors);
        return output;
    }

    private static String mqletGet(Bench bench, String... options) throws Exception {
        return new String(mqlet(bench, new byte[0], "get", options), StandardCharsets.UTF_8);
    }

    private static void mqletPut(Bench bench, String... options) throws Exception {
        mqlet(bench, (TEXT + "\n").getBytes(StandardCharsets.UTF_8), "put", options);
    }

    @Scenario
    void mqletGetsTextAndProperties(Bench bench) throws Exception {
        var session = session(bench.jms());
        var sent = session.createTextMessage(TEXT);
        sent.setStringProperty("note", TEXT);
        sent.setIntProperty("count", 5);
        sent.setBooleanProperty("urgent", true);
        send(session, bench.queue, sent);
        assertEquals(TEXT + "\n", mqletGet(bench));

        send(session, bench.queue, sent);
        var got = new JSONObject(mqletGet(bench, "--json"));
        assertEquals(TEXT, got.getString("data"));
        assertEquals(sent.getJMSMessageID(), "ID:" + got.getString("msg_id"));
        var properties = got.getJSONObject("properties");
        assertEquals(TEXT, properties.get("note"));
        assertEquals(5, properties.get("count"));
        assertEquals(true, properties.get("urgent"));
    }

    @Scenario
    void mqletGetsBytes(Bench bench) throws Exception {
        var session = session(bench.jms());
        var sent = session.createBytesMessage();
        sent.writeBytes(pattern(40_001));
        send(session, bench.queue, sent);
        var data = new JSONObject(mqletGet(bench, "--json")).getString("data_base64");
        assertArrayEquals(pattern(40_001), Base64.getDecoder().decode(data));
    }

    @Scenario
    void jmsGetsText(Bench bench) throws Exception {
        mqletPut(bench);
        var got = receive(consumer(session(bench.jms()), bench.queue));
        assertEquals(TEXT, textOf(got));
        assertEquals(DeliveryMode.PERSISTENT, got.getJMSDeliveryMode());
    }

    @Scenario
    void jmsGetsPropertiesAndHeaders(Bench bench) throws Exception {
        mqletPut(bench, "--property", "note=a <&> b", "--priority", "7",
            "--correl-id", HexFormat.of().formatHex(id("mine")), "--reply-to", bench.otherQueue);
        var got = receive(consumer(session(bench.jms()), bench.queue));
        assertEquals(TEXT, textOf(got));
        assertEquals("a <&> b", got.getStringProperty("note"));
        assertEquals(7, got.getJMSPriority());
        assertArrayEquals(id("mine"), got.getJMSCorrelationIDAsBytes());
        assertTrue(((Queue) got.getJMSReplyTo()).getQueueName().contains(bench.otherQueue));
    }

    @Scenario
    void jmsGetsBytes(Bench bench) throws Exception {
        mqlet(bench, pattern(40_001), "put", "--file", "-", "--property", "kind=scan");
        var got = receive(consumer(session(bench.jms()), bench.queue));
        assertArrayEquals(pattern(40_001), bytesOf(got));
        assertEquals("scan", got.getStringProperty("kind"));
    }
}
