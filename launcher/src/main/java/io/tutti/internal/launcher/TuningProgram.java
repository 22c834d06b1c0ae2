package io.tutti.internal.launcher;

import io.tutti.Mpi;
import io.tutti.internal.runtime.settings.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What {@code tutti tune} measures, and the program with which each rank does so. */
public final class TuningProgram {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The rules file to write. Default: ${DEFAULT-VALUE}.")
    Path output = Path.of("tutti-rules.json");

    @Option(
            names = "--collectives",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "barrier,bcast,reduce,allreduce,allgather,alltoall,reduce_scatter_block,iallreduce",
            description = "The collectives to tune. Default: ${DEFAULT-VALUE}.")
    List<String> collectives = List.of();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "BYTES",
            converter = Size.class,
            defaultValue = "8,1K,16K,128K,1M",
            description = "The sizes of a vector or of one rank's block. Default: ${DEFAULT-VALUE}.")
    List<Long> sizes = List.of();

    @Option(
            names = "--seconds",
            paramLabel = "SECONDS",
            description = "How long each candidate runs at each size. Default: ${DEFAULT-VALUE}.")
    double seconds = 0.15;

    /** Runs one rank. */
    public static void main(String[] args) throws IOException {
        TuningProgram trials = CommandLine.populateCommand(new TuningProgram(), args);
        try (Mpi mpi = Mpi.init()) {
            boolean speaks = mpi.world().rank() == 0;
            Duration each = Duration.ofNanos((long) (trials.seconds * 1e9));
            String rules = mpi.world()
                    .algorithms()
                    .tune(trials.collectives, trials.sizes, each, speaks ? System.out::println : line -> {});
            if (speaks) {
                Files.writeString(trials.output, rules);
                System.out.println("To use the rules, set TUTTI_RULES to " + trials.output);
            }
        }
    }

    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return Sizes.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
