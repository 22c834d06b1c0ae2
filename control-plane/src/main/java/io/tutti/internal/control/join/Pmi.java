package io.tutti.internal.control.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.control.net.Environment;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.data.JvmAccess;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A client of PMI-1, the line protocol of MPICH's {@code mpiexec} and of {@code srun --mpi=pmi2}. */
public final class Pmi implements Exchange {
    /** Ends the last piece of a card. Cards travel in hexadecimal, since a value can hold no space. */
    private static final String END = ".";

    private static final int PIECE_LENGTH = 240;
    private static final int MAX_LINE_LENGTH = 1 << 14;
    private static final int MAX_CARD_DIGITS = 1 << 17;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(60);

    private final BufferedReader in;
    private final OutputStream out;
    private final JoinRequest place;
    private final String space;
    private int rounds;

    Pmi(InputStream source, OutputStream sink, Map<String, String> environment, Duration deadline) throws IOException {
        in = new BufferedReader(new InputStreamReader(source, UTF_8));
        out = sink;
        Map<String, String> facts = new HashMap<>(environment);
        if (!environment.containsKey("PMI_FD")) {
            ask("initack pmiid=" + Environment.number(environment, "PMI_ID"), "initack");
            facts.put("PMI_SIZE", reply("set").getOrDefault("size", ""));
            facts.put("PMI_RANK", reply("set").getOrDefault("rank", ""));
            reply("set"); // the debug level
        }
        int rank = Environment.number(facts, "PMI_RANK");
        int size = Environment.number(facts, "PMI_SIZE");
        if (rank >= size || size > JoinRequest.MAX_SIZE) {
            throw new ProtocolException("PMI's rank " + rank + " of " + size + " is impossible");
        }
        place = new JoinRequest(rank, size, 0, deadline);
        ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
        space = "kvsname=" + word(ask("get_my_kvsname", "my_kvsname"), "kvsname");
    }

    public static Pmi open(Map<String, String> environment, Duration deadline) throws IOException {
        if (environment.containsKey("PMI_FD")) {
            FileDescriptor socket = descriptor(Environment.number(environment, "PMI_FD"));
            return new Pmi(new FileInputStream(socket), new FileOutputStream(socket), environment, deadline);
        }
        Socket socket =
                Network.connect(Network.parseEndpoint(environment.getOrDefault("PMI_PORT", "")), CONNECT_TIMEOUT);
        return new Pmi(socket.getInputStream(), socket.getOutputStream(), environment, deadline);
    }

    /** An inherited socket cannot be opened by a path. Unsafe would do without the flag, but is on its way out. */
    private static FileDescriptor descriptor(int number) throws IOException {
        try {
            Constructor<FileDescriptor> constructor = FileDescriptor.class.getDeclaredConstructor(int.class);
            constructor.setAccessible(true);
            return constructor.newInstance(number);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new IOException(
                    "PMI needs the JVM flag --add-opens=java.base/java.io=" + JvmAccess.nameInFlags(Pmi.class), e);
        }
    }

    @Override
    public JoinRequest place() {
        return place;
    }

    /** Each card takes a request of its own, so the list fetches only those that are read. */
    @Override
    public List<String> allgather(String card) throws IOException {
        int round = ++rounds;
        String text = HexFormat.of().formatHex(card.getBytes(UTF_8)) + END;
        for (int offset = 0; offset < text.length(); offset += PIECE_LENGTH) {
            String piece = text.substring(offset, Math.min(text.length(), offset + PIECE_LENGTH));
            ask("put " + key(round, place.rank(), offset) + " value=" + piece, "put_result");
        }
        ask("barrier_in", "barrier_out");
        return new AbstractList<>() {
            @Override
            public String get(int owner) {
                try {
                    return cardOf(round, owner);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public int size() {
                return place.size();
            }
        };
    }

    private String cardOf(int round, int owner) throws IOException {
        StringBuilder hex = new StringBuilder();
        while (hex.length() < MAX_CARD_DIGITS) {
            String piece = word(ask("get " + key(round, owner, hex.length()), "get_result"), "value");
            boolean isLast = piece.endsWith(END);
            String digits = isLast ? piece.substring(0, piece.length() - END.length()) : piece;
            if (digits.length() % 2 != 0
                    || !digits.chars().allMatch(HexFormat::isHexDigit)
                    || (!isLast && digits.length() != PIECE_LENGTH)) {
                throw new ProtocolException("the PMI server gave '" + piece + "' for the card of rank " + owner);
            }
            hex.append(digits);
            if (isLast) {
                return new String(HexFormat.of().parseHex(hex), UTF_8);
            }
        }
        throw new ProtocolException("the PMI server's card of rank " + owner + " has no end");
    }

    private static String word(Map<String, String> reply, String key) throws ProtocolException {
        String value = reply.get(key);
        if (value == null) {
            throw new ProtocolException("the PMI server's " + reply.get("cmd") + " lacks its " + key);
        }
        return value;
    }

    private String key(int round, int owner, int offset) {
        return space + " key=tutti-" + round + "-" + owner + "-" + offset;
    }

    @Override
    public void finish() {
        quietly(() -> ask("finalize", "finalize_ack"));
    }

    @Override
    public void abort(int exitCode) {
        quietly(() -> send("abort exitcode=" + exitCode));
    }

    @Override
    public void close() {
        quietly(out);
    }

    private static void quietly(Closeable lastWords) {
        try {
            lastWords.close();
        } catch (IOException gone) {
            // A process manager that has ended need not be told.
        }
    }

    private Map<String, String> ask(String command, String answer) throws IOException {
        send(command);
        return reply(answer);
    }

    private void send(String command) throws IOException {
        out.write(("cmd=" + command + "\n").getBytes(UTF_8));
    }

    private String readLine(String expected) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new IOException("the PMI server hung up before its " + expected);
            }
            if (line.length() == MAX_LINE_LENGTH) {
                throw new ProtocolException(
                        "the PMI server's " + expected + " exceeds " + MAX_LINE_LENGTH + " characters");
            }
        }
        return line.toString().strip();
    }

    private Map<String, String> reply(String expected) throws IOException {
        String line = readLine(expected);
        Map<String, String> words = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            String[] pair = word.split("=", 2);
            words.put(pair[0], pair[pair.length - 1]);
        }
        if (!expected.equals(words.get("cmd")) || !words.getOrDefault("rc", "0").equals("0")) {
            throw new IOException("the PMI server said '" + line + "' in place of a good " + expected);
        }
        return words;
    }
}
