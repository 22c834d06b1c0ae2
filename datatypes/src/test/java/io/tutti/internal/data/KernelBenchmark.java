package io.tutti.internal.data;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.DoubleOp;
import io.tutti.op.Op;
import io.tutti.op.Operator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Times each kernel with the JIT's vectoriser on and off. docs/datatypes.md says how to run it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
public class KernelBenchmark {
    @Param({"SUM:DOUBLE", "SUM:FLOAT", "MAX:INT", "BXOR:BYTE"})
    public String kernel;

    @Param({"array", "direct"})
    public String memory;

    @Param("65536")
    public int bytes;

    private Reducer reducer;
    private Region<?> in;
    private Region<?> inOut;

    @Setup
    public void setUp() throws ReflectiveOperationException {
        // Use other kernels first, as a program would, so that none is fast only for being alone.
        for (Op<double[]> other : List.of(DoubleOp.PROD, DoubleOp.MIN, DoubleOp.MAX)) {
            for (int i = 0; i < 2000; i++) {
                other.reduce(Buffer.of(new double[16]), Buffer.of(new double[16]));
            }
        }
        String[] names = kernel.split(":");
        Datatype<?> type = (Datatype<?>) Datatype.class.getField(names[1]).get(null);
        reducer = Reducer.of(Operator.valueOf(names[0]).untyped(), type);
        in = allocate(type);
        inOut = allocate(type);
    }

    private Region<?> allocate(Datatype<?> type) {
        return memory.equals("array")
                ? Region.allocate(type, bytes)
                : Region.of(Buffer.of(ByteBuffer.allocateDirect(bytes)));
    }

    @Benchmark
    @Fork(1)
    public void vectorised() {
        reducer.combine(in, 0, inOut, 0, inOut, 0, bytes);
    }

    @Benchmark
    @Fork(value = 1, jvmArgsAppend = "-XX:-UseSuperWord")
    public void scalar() {
        vectorised();
    }
}
