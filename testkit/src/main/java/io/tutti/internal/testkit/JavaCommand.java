package io.tutti.internal.testkit;

import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.Program;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command that starts a JVM like JUnit's own, and fit to be a rank. */
final class JavaCommand {
    /** Not debuggers and the agents of IDEs, which would all want the same port. */
    private static final String INHERITED_OPTIONS =
            "-(ea|da|enableassertions|disableassertions|Xm[sx]|Xss|-add-[oer]|-enable-"
                    + "|Duser\\.|Dfile\\.|Djava\\.(io|library|util)|XX:\\+EnableDynamicAgentLoading"
                    + "|javaagent:.*(jacoco|mockito|byte-buddy)).*";

    private static final String OWN_PROPERTIES =
            "(java|jdk|sun|os|user|file|line|path|native|std(in|out|err)|surefire|idea)\\..*";

    private static final Predicate<String> IS_COLLECTOR = Pattern.compile(
                    "-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC")
            .asMatchPredicate();

    private JavaCommand() {}

    /** Writes most of it to {@code argumentFile}, since a class path can be longer than a command line. */
    static List<String> write(JobSpec spec, Class<?> testClass, Path argumentFile) throws IOException {
        // A test is over before the optimizing compiler has paid for itself.
        List<String> words = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        List<String> ownOptions = ManagementFactory.getRuntimeMXBean().getInputArguments();
        if (spec.jvmOptions().stream().noneMatch(IS_COLLECTOR)) {
            // This JVM's choice may come from JAVA_TOOL_OPTIONS, which ranks inherit, and two choices are an error.
            words.add(ownOptions.stream().filter(IS_COLLECTOR).findFirst().orElse("-XX:+UseSerialGC"));
        }
        words.addAll(Installation.jvmFlags());
        ownOptions.stream()
                .filter(option -> option.matches(INHERITED_OPTIONS) && !option.contains("ALL-MODULE-PATH"))
                .forEach(words::add);
        spec.systemProperties().forEach((name, value) -> {
            if (!name.matches(OWN_PROPERTIES)) {
                words.add("-D" + name + "=" + value);
            }
        });
        words.addAll(spec.jvmOptions());
        words.addAll(List.of("-cp", classPath(testClass), RankMain.class.getName()));
        Files.write(
                argumentFile,
                words.stream().map(JavaCommand::quoted).toList(),
                Charset.forName(System.getProperty("native.encoding")));
        return List.of(Program.JAVA, "@" + argumentFile);
    }

    /** Surefire's jar of only a manifest works as it is. Other runners have loaders of their own. */
    private static String classPath(Class<?> testClass) {
        Stream<String> loaded = Stream.iterate(testClass.getClassLoader(), Objects::nonNull, ClassLoader::getParent)
                .flatMap(loader -> loader instanceof URLClassLoader urls ? Stream.of(urls.getURLs()) : Stream.empty())
                .map(url -> Path.of(URI.create(url.toString())).toString());
        Stream<String> given = Stream.of("java.class.path", "jdk.module.path")
                .map(System::getProperty)
                .filter(Objects::nonNull);
        return Stream.concat(given, loaded).collect(Collectors.joining(File.pathSeparator));
    }

    private static String quoted(String word) {
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
