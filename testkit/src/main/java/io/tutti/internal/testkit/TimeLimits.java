package io.tutti.internal.testkit;

import java.lang.management.ManagementFactory;
import java.lang.reflect.AnnotatedElement;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * How long the ranks may take for a method of a test: as long as JUnit allows it, or else {@link RankPool#DEADLINE}.
 */
final class TimeLimits {
    private static final Duration UNLIMITED = Duration.ofNanos(Long.MAX_VALUE);
    private static final Pattern CONFIGURED = Pattern.compile("([1-9]\\d{0,17}) ?(\\p{L}*)");
    private static final Map<String, TimeUnit> UNITS = Map.of(
            "ns", TimeUnit.NANOSECONDS,
            "\u03bcs", TimeUnit.MICROSECONDS,
            "ms", TimeUnit.MILLISECONDS,
            "s", TimeUnit.SECONDS,
            "", TimeUnit.SECONDS,
            "m", TimeUnit.MINUTES,
            "h", TimeUnit.HOURS,
            "d", TimeUnit.DAYS);

    private final ExtensionContext test;
    private final boolean isDriven;

    /** @param isDriven whether JUnit makes the calls, and so enforces its own limits */
    TimeLimits(ExtensionContext test, boolean isDriven) {
        this.test = test;
        this.isDriven = isDriven;
    }

    /** The limit that is left for the pool to enforce on the test method, or one for before or after it. */
    Duration of(AnnotatedElement method) {
        Optional<Duration> junits = method.equals(test.getRequiredTestMethod()) ? ofTest(method) : ofLifecycle(method);
        return isDebugged() || (isDriven && junits.isPresent()) ? UNLIMITED : junits.orElse(RankPool.DEADLINE);
    }

    private Optional<Duration> ofTest(AnnotatedElement method) {
        String kind = AnnotationSupport.isAnnotated(method, TestTemplate.class)
                ? Timeout.DEFAULT_TEST_TEMPLATE_METHOD_TIMEOUT_PROPERTY_NAME
                : Timeout.DEFAULT_TEST_METHOD_TIMEOUT_PROPERTY_NAME;
        return Stream.iterate(
                        test, Objects::nonNull, context -> context.getParent().orElse(null))
                .flatMap(context -> context.getElement().flatMap(TimeLimits::annotated).stream())
                .findFirst()
                .or(() -> configured(kind, Timeout.DEFAULT_TESTABLE_METHOD_TIMEOUT_PROPERTY_NAME));
    }

    /** The {@code @Timeout} of a test or its class does not cover these. */
    private Optional<Duration> ofLifecycle(AnnotatedElement method) {
        String kind = AnnotationSupport.isAnnotated(method, BeforeEach.class)
                ? Timeout.DEFAULT_BEFORE_EACH_METHOD_TIMEOUT_PROPERTY_NAME
                : Timeout.DEFAULT_AFTER_EACH_METHOD_TIMEOUT_PROPERTY_NAME;
        return annotated(method).or(() -> configured(kind, Timeout.DEFAULT_LIFECYCLE_METHOD_TIMEOUT_PROPERTY_NAME));
    }

    private static Optional<Duration> annotated(AnnotatedElement element) {
        return AnnotationSupport.findAnnotation(element, Timeout.class)
                .map(timeout -> Duration.ofNanos(timeout.unit().toNanos(timeout.value())));
    }

    private Optional<Duration> configured(String kind, String family) {
        return Stream.of(kind, family, Timeout.DEFAULT_TIMEOUT_PROPERTY_NAME)
                .flatMap(name -> test.getConfigurationParameter(name).flatMap(TimeLimits::parse).stream())
                .findFirst();
    }

    /** Like JUnit, it passes over a value that it cannot read. */
    private static Optional<Duration> parse(String text) {
        Matcher parts = CONFIGURED.matcher(text.toLowerCase(Locale.ROOT));
        return Optional.ofNullable(parts.matches() ? UNITS.get(parts.group(2)) : null)
                .map(unit -> Duration.ofNanos(unit.toNanos(Long.parseLong(parts.group(1)))));
    }

    private static boolean isDebugged() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.contains("jdwp"));
    }
}
