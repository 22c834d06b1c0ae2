package io.tutti.samples.bench;

import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import java.util.Locale;

/** What can be measured, after the OSU micro-benchmarks. Each case has a twin in {@code bench/bench.c}. */
enum Case {
    LATENCY(Unit.MICROSECONDS, 2, false),
    /** The 99.9th percentile of the same. */
    TAIL(Unit.MICROSECONDS, 2, false),
    RATE(Unit.MESSAGES_PER_SECOND, Rig.WINDOW, false),
    BANDWIDTH(Unit.MEGABYTES_PER_SECOND, Rig.WINDOW, false),
    PUT(Unit.MICROSECONDS, 1, false),
    GET(Unit.MICROSECONDS, 1, false),
    FETCHADD(Unit.MICROSECONDS, 1, false),
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    ALLTOALL;

    final Unit unit;
    final int operationsPerStep;
    final boolean collective;

    Case() {
        this(Unit.MICROSECONDS, 1, true);
    }

    Case(Unit unit, int operationsPerStep, boolean collective) {
        this.unit = unit;
        this.operationsPerStep = operationsPerStep;
        this.collective = collective;
    }

    /** Allocates the buffers, and returns what is timed. */
    Runnable step(Communicator world, Rig rig) {
        return switch (this) {
            case LATENCY, TAIL -> rig.pingPong();
            case RATE, BANDWIDTH -> rig.stream();
            case PUT -> rig.put();
            case GET -> rig.get();
            case FETCHADD -> rig.fetchAndAdd();
            case BARRIER -> world::barrier;
            case BCAST -> {
                Buffer<byte[]> data = rig.bytes();
                yield () -> world.broadcast(data, 0);
            }
            case REDUCE -> {
                Buffer<double[]> in = rig.doubles();
                Buffer<double[]> out = rig.doubles();
                yield () -> world.reduce(in, out, DoubleOp.SUM, 0);
            }
            case ALLREDUCE -> {
                Buffer<double[]> in = rig.doubles();
                Buffer<double[]> out = rig.doubles();
                yield () -> world.allreduce(in, out, DoubleOp.SUM);
            }
            case ALLTOALL -> {
                Rig blocks = new Rig(world, rig.memory(), Math.multiplyExact(rig.size(), world.size()));
                Buffer<byte[]> in = blocks.bytes();
                Buffer<byte[]> out = blocks.bytes();
                yield () -> world.alltoall(in, out);
            }
        };
    }

    boolean isSized() {
        return this != BARRIER && this != FETCHADD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** How a time per operation is shown. */
    enum Unit {
        MICROSECONDS("us"),
        MESSAGES_PER_SECOND("msg/s"),
        MEGABYTES_PER_SECOND("MB/s");

        final String symbol;

        Unit(String symbol) {
            this.symbol = symbol;
        }

        double of(double seconds, int bytes) {
            return switch (this) {
                case MICROSECONDS -> seconds * 1e6;
                case MESSAGES_PER_SECOND -> 1 / seconds;
                case MEGABYTES_PER_SECOND -> bytes / seconds / 1e6;
            };
        }
    }
}
