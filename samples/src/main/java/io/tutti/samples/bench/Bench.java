package io.tutti.samples.bench;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.internal.runtime.settings.Sizes;
import io.tutti.samples.bench.Rig.Memory;
import io.tutti.samples.bench.Stopwatch.Cost;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import mpi.MPI;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Measures the chosen cases at the chosen sizes, and prints a row for each. The launcher shares these options. */
public final class Bench {
    @Option(
            names = "--cases",
            split = ",",
            paramLabel = "CASE[:BYTES]",
            converter = Choice.Converter.class,
            completionCandidates = Choice.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}, each with --sizes or a size of its own. Default: all.")
    List<Choice> cases =
            Stream.of(Case.values()).map(each -> new Choice(each, List.of())).toList();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "BYTES",
            converter = Size.class,
            defaultValue = "8,1K,64K,1M",
            description = "Message sizes. Default: ${DEFAULT-VALUE}.")
    List<Integer> sizes = List.of();

    @Option(names = "--buffers", paramLabel = "KIND", description = "array (the default) or direct.")
    Memory memory = Memory.ARRAY;

    @Option(
            names = "--warmup",
            paramLabel = "SECONDS",
            description = "How long to wait at most for the JIT compiler, at each size. Default: ${DEFAULT-VALUE}.")
    double warmup = 15;

    @Option(
            names = "--seconds",
            paramLabel = "SECONDS",
            description = "How long each size is measured. Default: ${DEFAULT-VALUE}.")
    double seconds = 0.3;

    @Option(names = "--api", paramLabel = "API", description = "tutti (the default), or mpi for package mpi.")
    Api api = Api.TUTTI;

    @Option(names = "--csv", description = "Print CSV instead of a table.")
    boolean csv;

    /** Which calls are timed. */
    enum Api {
        TUTTI,
        MPI
    }

    /** Runs one rank of the benchmark. */
    public static void main(String[] args) {
        Bench bench = new Bench();
        new CommandLine(bench)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .parseArgs(args);
        if (bench.api == Api.MPI) {
            MPI.Init(args);
            bench.run(MPI.COMM_WORLD.tutti());
            MPI.Finalize();
            return;
        }
        try (Mpi mpi = Mpi.init()) {
            bench.run(mpi.world());
        }
    }

    private void run(Communicator world) {
        print(world, "case", "bytes", "value", "unit", csv ? "allocated" : "allocated B/op");
        for (Choice choice : cases) {
            Case each = choice.measured();
            for (int bytes : choice.sizesOr(sizes)) {
                Cost cost;
                try (Rig rig = new Rig(world, memory, bytes)) {
                    cost = measure(each, rig);
                }
                String value = String.format(Locale.ROOT, "%.3f", each.unit.of(cost.seconds(), bytes));
                String allocated = String.format(Locale.ROOT, "%.1f", cost.allocatedBytes());
                print(world, each, bytes, value, each.unit.symbol, allocated);
            }
        }
    }

    private Cost measure(Case each, Rig rig) {
        if (api == Api.TUTTI) {
            return new Stopwatch(rig.world(), each, each.step(rig.world(), rig)).measure(warmup, seconds);
        }
        try (MpiSteps steps = new MpiSteps(rig)) {
            return new Stopwatch(rig.world(), each, steps.of(each)).measure(warmup, seconds);
        }
    }

    private void print(Communicator world, Object... columns) {
        if (world.rank() == 0) {
            System.out.println(String.format(csv ? "%s,%s,%s,%s,%s" : "%-12s %10s %16s %-6s %14s", columns));
        }
    }

    /** A size that fits an array. */
    static final class Size implements ITypeConverter<Integer> {
        private static final long LARGEST = 1 << 30;

        @Override
        public Integer convert(String text) {
            long bytes;
            try {
                bytes = Sizes.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
            if (bytes > LARGEST) {
                throw new TypeConversionException("'" + text + "' is not a size from 0 to 1024M");
            }
            return (int) bytes;
        }
    }
}
