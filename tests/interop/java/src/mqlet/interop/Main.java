package mqlet.interop;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs every scenario and prints a line for each: its status, name and trouble, tab-separated. */
public final class Main implements TestExecutionListener {
    private static final String JUPITER = "junit.jupiter.execution.";

    private Main() {
    }

    public static void main(String[] arguments) {
        // Scenarios mostly wait, so as many run at once as there are queues for.
        var request = LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectPackage(Main.class.getPackageName()))
            .filters(ClassNameFilter.includeClassNamePatterns(".*Scenarios"))
            .configurationParameter(JUPITER + "parallel.enabled", "true")
            .configurationParameter(JUPITER + "parallel.mode.default", "concurrent")
            .configurationParameter(JUPITER + "parallel.config.executor-service",
                "worker_thread_pool")
            .configurationParameter(JUPITER + "parallel.config.strategy", "fixed")
            .configurationParameter(JUPITER + "parallel.config.fixed.parallelism",
                String.valueOf(Bench.capacity()))
            .configurationParameter(JUPITER + "timeout.default", "5 m")
            .configurationParameter(JUPITER + "timeout.thread.mode.default", "separate_thread")
            .build();
        LauncherFactory.create().execute(request, new Main());
        System.exit(0);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (!test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            return;
        }
        var trouble = new StringWriter();
        result.getThrowable().ifPresent(thrown -> {
            if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                trouble.write(thrown.getMessage());
            } else {
                thrown.printStackTrace(new PrintWriter(trouble));
            }
        });
        var lines = trouble.toString().lines().map(String::strip)
            .filter(line -> !line.startsWith("... "))
            .filter(line -> !line.startsWith("at ") || line.startsWith("at mqlet."));
        System.out.println(
            result.getStatus() + "\t" + test.getDisplayName() + "\t"
                + String.join("\t", lines.toList()));
    }
}
