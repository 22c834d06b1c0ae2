package io.tutti.internal.runtime.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.LinkKind;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final Settings NONE = new Settings(Map.of(), Map.of());

    @TempDir
    Path directory;

    @Test
    void eachSourceWinsOverTheNext() throws IOException {
        Files.writeString(
                directory.resolve("a.conf"), "trace = file, rules = file, interface = file, name-directory = file");
        Settings settings = Settings.of(
                        Map.of(
                                "TUTTI_TRACE",
                                "variable",
                                "TUTTI_RULES",
                                "variable",
                                "TUTTI_INTERFACE",
                                "variable",
                                "TUTTI_SETTINGS_FILE",
                                directory.resolve("a.conf").toString()),
                        Map.of("tutti.trace", "property", "tutti.rules", "property"),
                        ConfigFactory.parseString("tutti { trace = host, name-directory = host, remote-shell = host }"))
                .with(Map.of("trace", "code"));

        assertThat(List.of(
                        Settings.TRACE,
                        Settings.RULES,
                        Settings.INTERFACE,
                        Settings.NAME_DIRECTORY,
                        Settings.REMOTE_SHELL))
                .map(settings::get)
                .containsExactly("code", "property", "variable", "file", "host");
        assertThat(settings.get(Settings.BUFFERED_SEND_LIMIT)).isEqualTo(256L << 20);
    }

    @Test
    void everySettingIsListedAndHasAValidDefault() throws IllegalAccessException {
        for (Field field : Settings.class.getFields()) {
            if (field.get(null) instanceof Setting<?> setting) {
                assertThat(Settings.named(setting.name())).isSameAs(setting);
                assertThat(NONE.value(setting).origin()).isEqualTo("default");
            }
        }
        assertThat(NONE.asVariables()).isEmpty();
    }

    @Test
    void theManualListsTheDefinitions() throws IOException {
        List<String> rows = Settings.ALL.stream()
                .map(setting -> "| `%s` | %s | %s | %s | %s | %s | %s |"
                        .formatted(
                                setting.name(),
                                setting.type().choices().isEmpty()
                                        ? EnumNames.of(setting.type().kind())
                                        : setting.type().expected(),
                                setting.fallback().isEmpty() ? "empty" : "`" + setting.fallback() + "`",
                                setting.description(),
                                EnumNames.of(setting.category()),
                                EnumNames.of(setting.scope()),
                                EnumNames.of(setting.verbosity())))
                .toList();

        assertThat(Files.readAllLines(Path.of("../docs/settings.md")).stream()
                        .dropWhile(line -> !line.startsWith("| Name | Type |"))
                        .skip(2)
                        .takeWhile(line -> line.startsWith("|")))
                .withFailMessage("the table in docs/settings.md should be:%n%s", String.join("\n", rows))
                .containsExactlyElementsOf(rows);
    }

    @Test
    void theJoinDeadlineFollowsTheDeadline() {
        Settings patient = NONE.with(Map.of("deadline", " 2 minutes "));

        assertThat(patient.get(Settings.JOIN_DEADLINE)).isEqualTo(Duration.ofMinutes(2));
        assertThat(patient.with(Map.of("join-deadline", "1h")).get(Settings.JOIN_DEADLINE))
                .isEqualTo(Duration.ofHours(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            transport           | tcp       | auto, ring, ipc or udp
            deadline            | 500ms     | from 1s
            deadline            | 99999999d | to 10000d
            deadline            | ''        | a duration
            deadlock-after      | 30        | with its unit
            buffered-send-limit | -1        | a size
            ports               | 9-8       | a range
            check-collectives   | maybe     | true or false
            collectives         | a=1;a=2   | each name once
            """)
    void aBadValueIsNamedWithItsOrigin(String name, String text, String expected) {
        Setting<?> setting = Settings.named(name);

        assertRefused(
                () -> new Settings(Map.of(setting.variable(), text), Map.of()),
                setting.variable(),
                "'" + text + "'",
                expected);
        assertRefused(() -> new Settings(Map.of(), Map.of(setting.property(), text)), setting.property(), expected);
        assertRefused(() -> fromFile("\n" + name + " = \"" + text + "\""), "a.conf: 2: " + name, expected);
    }

    @ParameterizedTest
    @CsvSource({
        "dedline, deadline",
        "deadlock_afterr, deadlock-after",
        "trace-dir, trace",
        "port, ports",
        "transprot, transport",
        "checkCollectives, check-collectives"
    })
    void aMisspeltNameIsRefusedWithTheNearest(String written, String meant) {
        String variable = "TUTTI_" + written.toUpperCase(Locale.ROOT).replace('-', '_');
        String nearest = "the nearest is '" + meant + "'";

        assertRefused(
                () -> new Settings(Map.of(variable, "1"), Map.of()),
                variable,
                "is " + Settings.named(meant).variable());
        assertRefused(() -> new Settings(Map.of(), Map.of("tutti." + written, "1")), "nearest is tutti." + meant);
        assertRefused(() -> NONE.with(Map.of(written, "1")), nearest);
        assertRefused(
                () -> Settings.of(Map.of(), Map.of(), ConfigFactory.parseString("tutti." + written + " = 1")), nearest);
        assertRefused(() -> fromFile(written + " = 1"), "a.conf: 1: '" + written + "'", nearest);
    }

    @Test
    void othersMayUseThePrefix() {
        Map<String, String> variables = Map.of(
                "TUTTI_RANK",
                "0",
                "TUTTI_HOME",
                "/opt",
                "TUTTI_VERSION",
                "1",
                "TUTTI_PORT",
                "tcp://127.0.0.1:7077",
                "TUTTI_PORT_7077_TCP_PORT",
                "7077",
                "TUTTI_TRACE_SERVICE_HOST",
                "127.0.0.1");

        assertThat(new Settings(variables, Map.of("tutti.rankArchive", "a")).asVariables())
                .isEmpty();
    }

    @Test
    void aFileReadsAlikeHoweverItIsSaved() throws IOException {
        String text = """
                # für den Cluster
                transport = UDP
                interface = [ib0, eth1]
                ports = 50000-50100
                check-collectives = on
                collectives { bcast.algorithm = binomial, fallback = error }
                trace = null
                """;
        String windows = "\uFEFF" + text.replace("\n", "\r\n");
        String nested = "other.program = ${missing}\ntutti {\n" + text + "}";
        Files.writeString(directory.resolve("b.conf"), text);

        for (Settings settings : List.of(
                fromFile(text),
                fromFile(windows),
                fromFile(text.replace('\n', '\r')),
                fromFile(windows, UTF_16LE),
                fromFile(text, ISO_8859_1),
                fromFile(nested),
                fromFile("include \"b.conf\""))) {
            assertThat(settings.asVariables())
                    .isEqualTo(Map.of(
                            "TUTTI_SETTINGS_FILE", "",
                            "TUTTI_TRANSPORT", "UDP",
                            "TUTTI_INTERFACE", "ib0,eth1",
                            "TUTTI_PORTS", "50000-50100",
                            "TUTTI_CHECK_COLLECTIVES", "on",
                            "TUTTI_COLLECTIVES", "bcast.algorithm=binomial; fallback=error"));
            assertThat(new Settings(settings.asVariables(), Map.of()).get(Settings.TRANSPORT))
                    .isEqualTo(LinkKind.UDP);
        }
    }

    @Test
    void aBadFileIsRefusedWithItsCause() {
        assertRefused(() -> NONE.with(Map.of("settings-file", "no.conf")), "no.conf does not exist");
        assertRefused(() -> NONE.with(Map.of("settings-file", directory.toString())), "no regular file");
        assertRefused(() -> fromFile("\ndeadline = {"), "a.conf: 2");
        assertRefused(() -> fromFile("deadline = ${nothing}"), "${nothing}");
        assertRefused(() -> fromFile("trace = \"für\"", ISO_8859_1), "trace is not UTF-8");
        assertRefused(() -> fromFile("deadline = 5s\ntutti {}"), "deadline is outside");
        assertRefused(() -> fromFile("settings-file = b.conf"), "use include");
        assertRefused(() -> fromFile("#".repeat((1 << 20) + 1)), "larger than 1 MiB");
        assertRefused(() -> fromFile("trace = " + "[".repeat(100_000)), "nested too deeply");
    }

    @Test
    void aWriteChangesOneCopyAndOnlyWhatItsScopeAllows() {
        Settings copy = NONE.with(Map.of());

        copy.write(Settings.BUFFERED_SEND_LIMIT, "1KiB");

        assertRefused(() -> copy.write(Settings.BUFFERED_SEND_LIMIT, "much"), "'much'");
        assertRefused(() -> copy.write(Settings.DEADLINE, "5s"), "only before the rank starts");
        assertThat(copy.get(Settings.BUFFERED_SEND_LIMIT)).isEqualTo(1024);
        assertThat(NONE.get(Settings.BUFFERED_SEND_LIMIT)).isEqualTo(256L << 20);
    }

    private Settings fromFile(String text) throws IOException {
        return fromFile(text, UTF_8);
    }

    private Settings fromFile(String text, Charset charset) throws IOException {
        return NONE.with(Map.of(
                "settings-file",
                Files.writeString(directory.resolve("a.conf"), text, charset).toString()));
    }

    private static void assertRefused(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(MpiException.class).hasMessageContainingAll(words);
    }
}
