package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.read.Archive;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** One HTML page about a trace, which needs no other file and no network. */
public final class Report {
    /** How many calls, regions and messages a timeline holds. */
    public static final int TIMELINE_CAPACITY = 1_000_000;

    private static final List<String> SCRIPTS = List.of(
            "common", "tooltip", "trace", "raster", "timeline", "details", "controls", "matrix", "table", "page");

    private final Analysis analysis;

    private Report(Analysis analysis) {
        this.analysis = analysis;
    }

    /** Reads the whole archive. The timeline begins {@code from} the start of the run. */
    public static Report of(Archive archive, Duration from) {
        return new Report(Analysis.of(archive, new Excerpt(from.toNanos(), TIMELINE_CAPACITY)));
    }

    public Duration duration() {
        return Duration.ofNanos(analysis.end);
    }

    /** What went wrong with the job, and what the trace lacks. The page shows these too. */
    public List<String> notes() {
        return Stream.concat(new EarlyEnds(analysis).headline().stream(), analysis.notes.stream())
                .toList();
    }

    /** The page. Whatever comes from the trace is in it only as Base64, which no HTML parser can mistake. */
    public String html() throws IOException {
        StringBuilder script = new StringBuilder("\n\"use strict\";\n");
        for (String name : SCRIPTS) {
            script.append('\n').append(resource(name + ".js"));
        }
        return resource("page.html")
                .replace("{{style}}", "\n" + resource("page.css"))
                .replace("{{hash}}", sha256(script.toString()))
                .replace("{{script}}", script)
                .replace("{{data}}", data());
    }

    private String data() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(bytes)) {
            PageData.write(analysis, zipped);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** With the line ends of a browser, which hashes a script after it has changed them. */
    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        }
    }

    private static String sha256(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return Base64.getEncoder().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
