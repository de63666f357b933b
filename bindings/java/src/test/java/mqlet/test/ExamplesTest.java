package mqlet.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import mqlet.samples.PutAndGet;
import mqlet.samples.SendAndReceive;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples, and the examples in the docs, each in a JVM that has only MQSERVER to go by. */
class ExamplesTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern PRINTED = Pattern.compile("// prints (.*)");

    @ParameterizedTest
    @ValueSource(classes = {PutAndGet.class, SendAndReceive.class})
    void samplesRun(Class<?> sample) throws Exception {
        var queue = Server.shared().newQueue();
        assertEquals("got order 17", Server.shared().java(0, sample.getName(), queue).strip());
        assertEquals(0, Server.shared().depth(queue));
    }

    /** A page's examples are blocks of one program, and print what their comments say. */
    @ParameterizedTest
    @ValueSource(strings = {"java.md", "jms.md"})
    void docsRun(String page, @TempDir Path folder) throws Exception {
        var text = Files.readString(Path.of(System.getProperty("mqlet.docs"), page));
        var code = EXAMPLE.matcher(text).results().map(block -> "{\n" + block.group(1) + "}\n")
            .collect(Collectors.joining());
        var isImport = code.lines().collect(Collectors.partitioningBy(
            line -> line.startsWith("import "), Collectors.joining("\n")));
        var source = Files.writeString(folder.resolve("Page.java"), isImport.get(true)
            + "\nclass Page { public static void main(String[] arguments) throws Exception {\n"
            + isImport.get(false) + "\n} }");
        assertEquals(0, ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-encoding", "UTF-8", source.toString()));

        var expected = PRINTED.matcher(code).results().map(line -> line.group(1)).toList();
        assertTrue(expected.size() > 1);
        try (var server = new Server(null)) {
            var path = folder + File.pathSeparator + System.getProperty("java.class.path");
            assertEquals(expected, server.java(0, "-cp", path, "Page").lines().toList());
        }
    }
}
