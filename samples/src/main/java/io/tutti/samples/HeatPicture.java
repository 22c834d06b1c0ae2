package io.tutti.samples;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** Paints the plate of {@link Heat}, from blue for cold to red for hot. */
final class HeatPicture {
    private HeatPicture() {}

    /** Writes a PNG of {@code size} rows of {@code size} temperatures. */
    static void write(double[] plate, int size, Path file) throws IOException {
        BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        for (int cell = 0; cell < plate.length; cell++) {
            float coldness = (float) (1 - plate[cell] / Heat.HOT);
            image.setRGB(cell % size, cell / size, Color.HSBtoRGB(coldness * 2 / 3, 1, 1));
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
    }
}
