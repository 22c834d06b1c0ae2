package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import io.tutti.internal.launcher.program.Installation;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples, whose main methods join a job by themselves. */
abstract class SampleCases {
    private static final int SIZE = 23;

    @TempDir
    Path directory;

    /** Runs a sample by its short name, and returns what this rank has printed. */
    private static List<String> sample(String name, Object... arguments) throws ReflectiveOperationException {
        String main = new Installation()
                .samples().stream()
                        .filter(sample -> sample.name().equals(name))
                        .findFirst()
                        .orElseThrow()
                        .mainClass();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = System.out;
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            Object words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
            Class.forName(main).getMethod("main", String[].class).invoke(null, words);
        } finally {
            System.setOut(out);
        }
        return printed.toString(StandardCharsets.UTF_8)
                .lines()
                .map(String::strip)
                .toList();
    }

    private static boolean isFirstRank() {
        return System.getenv("TUTTI_RANK").equals("0");
    }

    private static void assertFirstRankPrinted(List<String> lines, String... patterns) {
        assertLinesMatch(isFirstRank() ? List.of(patterns) : List.of(), lines);
    }

    @Test
    void heatAgreesWithASerialSolver() throws Exception {
        double[][] plate = new double[SIZE + 2][SIZE + 2];
        Arrays.fill(plate[0], 100);
        int steps = 0;
        double residual;
        do {
            residual = relax(plate);
        } while (++steps % 10 != 0 || residual > 0.01);

        List<String> lines =
                sample("heat", "--tolerance", "0.01", "--png", directory.resolve("plate.png"), "--size", SIZE);
        if (!isFirstRank()) {
            assertThat(lines).isEmpty();
            return;
        }

        assertThat(lines).anyMatch(line -> line.startsWith("step "));
        Matcher summary = Pattern.compile("converged after (\\d+) steps in .* s: residual (.*), mean (.*)")
                .matcher(String.join("\n", lines));
        assertThat(summary.find()).as("a summary in %s", lines).isTrue();
        assertThat(summary.group(1)).isEqualTo(String.valueOf(steps));
        assertThat(summary.group(2)).isEqualTo(String.format(Locale.ROOT, "%.6e", residual));
        BufferedImage image = ImageIO.read(directory.resolve("plate.png").toFile());
        double sum = 0;
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                Color pixel = new Color(image.getRGB(x, y));
                double hue = Color.RGBtoHSB(pixel.getRed(), pixel.getGreen(), pixel.getBlue(), null)[0];
                assertThat(100 - 150 * hue).isCloseTo(plate[y + 1][x + 1], within(0.2));
                sum += plate[y + 1][x + 1];
            }
        }
        assertThat(Double.parseDouble(summary.group(3))).isCloseTo(sum / SIZE / SIZE, within(1e-8));
    }

    private static double relax(double[][] plate) {
        double[][] old = Arrays.stream(plate).map(double[]::clone).toArray(double[][]::new);
        double change = 0;
        for (int y = 1; y <= SIZE; y++) {
            for (int x = 1; x <= SIZE; x++) {
                plate[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
                change = Math.max(change, Math.abs(plate[y][x] - old[y][x]));
            }
        }
        return change;
    }

    @Test
    void hashtableFindsEverySquareModuloItsPrime() throws Exception {
        assertFirstRankPrinted(
                sample("hashtable", 5200), "hashtable: 5200 inserts, " + (10_007 + 1) / 2 + " distinct keys");
    }

    @Test
    void sortChecksItself() throws Exception {
        assertFirstRankPrinted(sample("sort", 10_001), "sort: 10001 keys, at most 2\\d{3} on a rank: verified");
    }

    @Test
    void sweepChecksItself() throws Exception {
        assertFirstRankPrinted(
                sample("sweep"),
                "180 degrees: .*never swings back.*",
                "sweep: 179 periods, 1 failure, 3 of 3 workers left: verified");
    }

    @Test
    void wordcountCountsWordsThatStraddleSharesOnce() throws Exception {
        // Every rank writes a set of its own, and so reads nothing that is half written.
        Path own = Files.createTempDirectory(directory, "rank");
        List<String> lines = sample(
                "wordcount",
                Files.writeString(own.resolve("one.txt"), "\uFEFFThe extraordinarily cat,\r\nthe"),
                Files.writeString(own.resolve("two.txt"), "cat the "),
                Files.writeString(own.resolve("empty.txt"), ""));

        assertFirstRankPrinted(
                lines, "3 the", "2 cat", "1 extraordinarily", "wordcount: 6 words, 3 different: verified");
    }
}
