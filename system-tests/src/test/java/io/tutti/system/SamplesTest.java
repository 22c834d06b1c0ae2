package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class SamplesTest extends Jobs {
    private static final int SIZE = 23;

    @Test
    void theRingsTokenComesHome() throws Exception {
        assertThat(tutti("run -n 2 ring").finish().cleanOutput())
                .containsExactly("the token made 20 hops in 10 laps of 2 ranks");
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

        List<String> lines = tutti("run -n 4 --local-nodes 2 heat --tolerance 0.01 --png plate.png --size " + SIZE)
                .finish()
                .cleanOutput();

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
        assertThat(tutti("run -n 3 --local-nodes 2 hashtable 5200").finish().cleanOutput())
                .containsExactly("hashtable: 5200 inserts, " + (10_007 + 1) / 2 + " distinct keys");
    }

    @Test
    void benchMeasuresEveryCaseAtEverySize() throws Exception {
        List<String> rows = tutti("bench --csv --sizes 8,1K --buffers direct --warmup 0 --seconds 0.01")
                .finish()
                .cleanOutput();

        assertThat(rows.get(0)).isEqualTo("case,bytes,value,unit,allocated");
        assertThat(rows.subList(1, rows.size()))
                .allMatch(row -> Double.parseDouble(row.split(",")[2]) > 0)
                .map(row -> row.replaceAll(",[\\d.]+,([^\\d,]+),[\\d.]+$", " $1"))
                .contains("latency,8 us", "latency,1024 us", "rate,8 msg/s", "bandwidth,1024 MB/s", "barrier,0 us")
                .contains("bcast,8 us", "reduce,1024 us", "allreduce,8 us", "put,1024 us", "fetchadd,0 us")
                .doesNotHaveDuplicates();
    }
}
