package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.DividedBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Memory divided into one block for each rank or neighbor, for the collectives whose blocks differ in size. It is a
 * view, which serves any number of calls. Counts and displacements are in items of the buffer's datatype.
 */
public final class Blocks {
    private final DividedBuffer division;

    private Blocks(DividedBuffer division) {
        this.division = division;
    }

    /** Returns blocks that follow one another from the start of a buffer. */
    public static Blocks of(Buffer<?> buffer, long[] counts) {
        return new Blocks(DividedBuffer.of(buffer, Arguments.present(counts, "array of counts"), null));
    }

    /** Returns blocks that follow one another from the start of a buffer. */
    public static Blocks of(Buffer<?> buffer, int[] counts) {
        return of(buffer, widen(counts, "array of counts"));
    }

    /** Returns blocks that lie anywhere in a buffer. */
    public static Blocks of(Buffer<?> buffer, long[] counts, long[] displacements) {
        return new Blocks(DividedBuffer.of(
                buffer,
                Arguments.present(counts, "array of counts"),
                Arguments.present(displacements, "array of displacements")));
    }

    /** Returns blocks that lie anywhere in a buffer. */
    public static Blocks of(Buffer<?> buffer, int[] counts, int[] displacements) {
        return of(buffer, widen(counts, "array of counts"), widen(displacements, "array of displacements"));
    }

    /** Returns blocks that each have their own memory and type. */
    public static Blocks of(List<? extends Buffer<?>> blocks) {
        return new Blocks(DividedBuffer.of(blocks));
    }

    /** Returns the number of blocks. */
    public int size() {
        return division.blocks().size();
    }

    /** Returns one block. Give this rank's as {@code own} for a call in place. */
    public Buffer<?> get(int index) {
        return division.blocks().get(index);
    }

    static @Nullable DividedBuffer unwrap(@Nullable Blocks blocks) {
        return blocks == null ? null : blocks.division;
    }

    private static long[] widen(int[] numbers, String role) {
        return IntStream.of(Arguments.present(numbers, role)).asLongStream().toArray();
    }
}
