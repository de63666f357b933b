package mqlet.interop;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** A test that runs once on each route of its purpose, and gets a {@link Bench} there. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(Scenario.OnEachRoute.class)
@interface Scenario {
    Route.Purpose value() default Route.Purpose.GENERAL;

    /** Finds the routes in the environment, and leaves out names that lack the filter. */
    final class OnEachRoute implements TestTemplateInvocationContextProvider {
        @Override
        public boolean supportsTestTemplate(ExtensionContext context) {
            return true;
        }

        @Override
        public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
            return true;
        }

        @Override
        public Stream<Run> provideTestTemplateInvocationContexts(ExtensionContext context) {
            var method = context.getRequiredTestMethod();
            var name = method.getDeclaringClass().getSimpleName().replace("Scenarios", ".")
                + method.getName();
            return System.getenv("MQLET_TEST_ROUTES").lines()
                .map(Route::parse)
                .filter(route -> route.purpose() == method.getAnnotation(Scenario.class).value())
                .map(route -> new Run(name + ", " + route.name(), route))
                .filter(run -> run.name().contains(System.getenv("MQLET_TEST_FILTER")));
        }
    }

    /** One scenario on one route. */
    record Run(String name, Route route) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return name;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new TypeBasedParameterResolver<Bench>() {
                @Override
                public Bench resolveParameter(ParameterContext unused, ExtensionContext context) {
                    // JUnit closes what is in the store.
                    return context.getStore(ExtensionContext.Namespace.GLOBAL)
                        .computeIfAbsent(name, key -> new Bench(route), Bench.class);
                }
            });
        }
    }
}
