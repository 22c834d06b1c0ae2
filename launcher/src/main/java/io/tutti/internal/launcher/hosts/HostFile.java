package io.tutti.internal.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.launcher.LaunchException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hosts in the dialects of Hydra, Open MPI, MPJ Express and PBS, which may be mixed. */
public final class HostFile {
    private static final int MAX_BYTES = 16 << 20;

    /** Neither part can start with a dash, which ssh would take for an option. */
    private static final Pattern HOST = Pattern.compile(
            "(?:(?<user>\\w[\\w.-]*)@)?(?:(?<name>\\w[\\w.-]*)|\\[(?<ipv6>[\\p{XDigit}:.]+)])(?::(?<slots>.*))?");

    private HostFile() {}

    public static List<Host> read(Path file) {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file.toFile())) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new LaunchException("cannot read the host file " + e.getMessage());
        }
        if (bytes.length > MAX_BYTES) {
            throw new LaunchException("the host file " + file + " is larger than 16 MiB");
        }
        // PowerShell writes UTF-16, with a byte order mark that starts with one of these.
        boolean isWide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
        return parse(new String(bytes, isWide ? UTF_16 : UTF_8).lines().toList(), file.toString(), "line");
    }

    /** Reads the value of {@code --hosts}, such as {@code a,b:4}. */
    public static List<Host> list(String hosts) {
        return parse(List.of(hosts.split(",", -1)), "--hosts", "entry");
    }

    private static List<Host> parse(List<String> lines, String source, String unit) {
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i)
                    .replaceFirst("#.*", "")
                    .replaceAll("[\\h\uFEFF]+", " ")
                    .strip();
            try {
                if (!line.isEmpty()) {
                    hosts.add(host(line));
                }
            } catch (IllegalArgumentException e) {
                throw new LaunchException("%s, %s %d: %s".formatted(source, unit, i + 1, e.getMessage()));
            }
        }
        if (hosts.isEmpty()) {
            throw new LaunchException(source + " names no host");
        }
        return hosts;
    }

    private static Host host(String line) {
        String[] words = line.replaceAll(" ?([=:]) ?", "$1").split(" ", -1);
        Matcher first = HOST.matcher(words[0]);
        if (!first.matches()) {
            throw new IllegalArgumentException(quote(words[0]) + " is not a host name");
        }
        String name = Objects.requireNonNullElse(first.group("name"), first.group("ipv6"))
                .toLowerCase(Locale.ROOT);
        String user = Objects.requireNonNullElse(first.group("user"), "");
        int slots = first.group("slots") == null ? 0 : count(first.group("slots"));
        int maxSlots = Host.UNLIMITED;
        String interfaceName = "";
        for (int i = 1; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            switch (pair.length == 2 ? pair[0].toLowerCase(Locale.ROOT).replace('-', '_') : "") {
                case "slots", "cpu", "count" -> slots = count(pair[1]);
                case "max_slots" -> maxSlots = count(pair[1]);
                case "user" -> user = user(pair[1]);
                case "ifhn" -> interfaceName = interfaceName(pair[1]);
                case "binding" -> {} // --bind-to decides for all hosts
                default ->
                    throw new IllegalArgumentException(
                            quote(words[i]) + " is none of slots=N, max_slots=N, user=NAME, ifhn=NAME and binding=...");
            }
        }
        if (slots > maxSlots) {
            throw new IllegalArgumentException(slots + " slots are more than max_slots=" + maxSlots);
        }
        int unlessGiven = maxSlots != Host.UNLIMITED ? maxSlots : 1;
        return new Host(name, user, slots != 0 ? slots : unlessGiven, maxSlots, interfaceName);
    }

    private static String interfaceName(String name) {
        if (!name.matches("[\\w:][\\w.:-]*")) {
            throw new IllegalArgumentException(quote(name) + " is not a host name or an address");
        }
        return name;
    }

    private static String user(String name) {
        if (!name.matches("\\w[\\w.-]*")) {
            throw new IllegalArgumentException(quote(name) + " is not a user name");
        }
        return name;
    }

    private static int count(String text) {
        if (!text.matches("0*[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException(quote(text) + " is not a number of slots, from 1 to 999999");
        }
        return Integer.parseInt(text);
    }

    private static String quote(String text) {
        return "'" + (text.length() > 80 ? text.substring(0, 80) + "..." : text).replaceAll("\\p{Cntrl}", "?") + "'";
    }
}
