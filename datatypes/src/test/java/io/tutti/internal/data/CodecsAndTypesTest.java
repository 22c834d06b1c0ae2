package io.tutti.internal.data;

import static io.tutti.internal.data.Copies.decode;
import static io.tutti.internal.data.Copies.encode;
import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Codec;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A program's own codecs, and expected types with element types. */
@Timeout(30)
class CodecsAndTypesTest {
    record Particle(int id) {}

    record Holder(Particle particle, IntBuffer numbers) {}

    private static final Codec<IntBuffer> INTS = new Codec<>() {
        @Override
        public void write(IntBuffer value, ObjectOutput out) throws IOException {
            int[] ints = new int[value.remaining()];
            value.duplicate().get(ints);
            out.writeObject(ints);
        }

        @Override
        public IntBuffer read(ObjectInput in) throws IOException, ClassNotFoundException {
            return IntBuffer.wrap((int[]) in.readObject());
        }
    };

    /** Marks what has passed through it, by negating the number. */
    private record Negating(int intsWritten) implements Codec<Particle> {
        @Override
        public void write(Particle value, ObjectOutput out) throws IOException {
            for (int i = 0; i < intsWritten; i++) {
                out.writeInt(value.id);
            }
        }

        @Override
        public Particle read(ObjectInput in) throws IOException {
            return new Particle(-in.readInt());
        }
    }

    private static final ObjectPolicy BOTH =
            ObjectPolicy.DEFAULT.withCodec(IntBuffer.class, INTS).withCodec(Particle.class, new Negating(1));

    @Test
    void aCodecTakesItsTypeAndSubtypesAtAnyDepth() {
        IntBuffer numbers = IntBuffer.wrap(new int[] {1, 2});
        Holder holder = new Holder(new Particle(1), numbers);
        assertFails(ErrorClass.TYPE, "withCodec", () -> encode(holder));
        assertThat(decode(Copies.CODEC.encode(holder, BOTH), Holder.class, BOTH))
                .isEqualTo(new Holder(new Particle(-1), numbers));
        List<?> twice = decode(Copies.CODEC.encode(List.of(numbers, numbers), BOTH), List.class, BOTH);
        assertThat(twice.get(0)).isEqualTo(numbers).isSameAs(twice.get(1));
    }

    @Test
    void theSenderDecidesWhetherACodecIsUsed() {
        Holder holder = new Holder(new Particle(1), null);
        assertThat(decode(encode(holder), Holder.class, BOTH)).isEqualTo(holder);
        assertFails(
                ErrorClass.TYPE,
                "withCodec(" + Particle.class.getCanonicalName() + ".class, codec)",
                () -> decode(Copies.CODEC.encode(holder, BOTH), Holder.class, ObjectPolicy.DEFAULT));
    }

    @Test
    void aCodecThatDoesNotFitIsRefused() {
        for (int ints : new int[] {0, 2}) {
            ObjectPolicy uneven = ObjectPolicy.DEFAULT.withCodec(Particle.class, new Negating(ints));
            assertFails(
                    ErrorClass.TYPE,
                    ints == 0 ? "EOFException" : "read less than it wrote",
                    () -> decode(Copies.CODEC.encode(new Particle(1), uneven), Particle.class, uneven));
        }
        assertFails(ErrorClass.ARG, "codec is null", () -> ObjectPolicy.DEFAULT.withCodec(Particle.class, null));
    }

    @Test
    void elementTypesAreAcceptedAndChecked() {
        Map<String, List<Particle>> cells = Map.of("cell", Arrays.asList(new Particle(1), null));
        ObjectType<Map<String, List<Particle>>> type =
                ObjectType.mapOf(String.class, ObjectType.listOf(Particle.class));
        assertThat(Copies.CODEC.decode(encode(cells), type, ObjectPolicy.DEFAULT))
                .isEqualTo(cells);
        assertFails(
                ErrorClass.TYPE,
                "java.util.List<" + Particle.class.getName() + ">>: the message holds java.lang.Integer",
                () -> Copies.CODEC.decode(encode(Map.of("cell", List.of(1))), type, ObjectPolicy.DEFAULT));
    }
}
