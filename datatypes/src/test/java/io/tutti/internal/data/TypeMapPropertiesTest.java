package io.tutti.internal.data;

import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TypeMapPropertiesTest {
    private static final long BYTES = Primitive.BYTE.base;

    @Property(seed = "1", tries = 1500)
    void boundsRunsAndElementsFollowTheModel(@ForAll long seed) {
        Random random = new Random(seed);
        Model model = Model.random(random, random.nextInt(1, 4));
        long[] one = model.addresses(1, false);
        long low = Arrays.stream(one).min().orElse(0);
        for (Datatype<?> type : List.of(model.type(), overTheWire(model.type()))) {
            assertThat(new long[] {
                        type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()
                    })
                    .containsExactly(
                            one.length,
                            model.lower(),
                            model.extent(),
                            low,
                            Arrays.stream(one).max().orElse(-1) + 1 - low);
            long[] two = model.addresses(2, false);
            int from = random.nextInt(two.length + 1);
            int to = random.nextInt(from, two.length + 1);
            LongStream.Builder walked = LongStream.builder();
            TypeMap.of(type)
                    .walk(
                            from,
                            to - from,
                            (offset, length, element) ->
                                    LongStream.range(offset, offset + length).forEach(walked));
            assertThat(walked.build().toArray()).isEqualTo(Arrays.copyOfRange(two, from, to));
            long elements = 0;
            long covered = 0;
            while (covered < to) {
                covered += model.entries()
                        .get((int) (elements++ % model.entries().size()))
                        .size();
            }
            assertThat(TypeMap.of(type).elementsIn(to)).isEqualTo(covered == to ? elements : -1);
        }
    }

    @Property(seed = "2", tries = 1500)
    void readsAndWritesInAnyChunksFollowTheModel(@ForAll long seed) {
        Random random = new Random(seed);
        Model model = Model.random(random, random.nextInt(0, 4));
        int count = random.nextInt(4);
        boolean swapped = random.nextBoolean();
        long[] addresses = model.addresses(count, swapped);
        int origin = (int) -Math.min(0, Arrays.stream(addresses).min().orElse(0));
        byte[] image = new byte
                [origin + (int) Math.max(0, Arrays.stream(addresses).max().orElse(-1) + 1)];
        random.nextBytes(image);
        ByteBuffer memory = (random.nextInt(4) == 0
                        ? ByteBuffer.allocateDirect(image.length)
                        : ByteBuffer.allocate(image.length))
                .put(0, image);
        memory.order(
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) == swapped
                        ? ByteOrder.LITTLE_ENDIAN
                        : ByteOrder.BIG_ENDIAN);
        Region<?> region = Region.of(
                swapped
                        ? Buffer.of(
                                memory,
                                count,
                                model.type().hindexedBlock(1, origin).resized(0, model.extent()))
                        : Buffer.untyped(memory, origin, count, model.type()));

        byte[] packed = new byte[addresses.length];
        byte[] expected = new byte[addresses.length];
        byte[] incoming = new byte[addresses.length];
        random.nextBytes(incoming);
        for (int i = 0; i < addresses.length; i++) {
            expected[i] = image[origin + (int) addresses[i]];
        }
        inChunks(random, packed.length, (at, length) -> region.read(at, packed, BYTES + at, length));
        assertThat(packed).isEqualTo(expected);

        inChunks(random, packed.length, (at, length) -> region.write(at, incoming, BYTES + at, length));
        for (int i = 0; i < addresses.length; i++) {
            image[origin + (int) addresses[i]] = incoming[i];
        }
        assertThat(memory).isEqualTo(ByteBuffer.wrap(image));
        if (Arrays.stream(addresses).anyMatch(address -> address >= 0)) {
            assertFails(
                    ErrorClass.BUFFER,
                    "would span",
                    () -> Buffer.untyped(new byte[image.length - 1], origin, count, model.type()));
        }
    }

    @Property(seed = "3", tries = 1000)
    void aDamagedWireFormIsRefusedOrStaysWithinItsBounds(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] wire = LayoutCodec.encode(Model.random(random, 3).type());
        wire[random.nextInt(wire.length)] = (byte) random.nextInt();
        TypeMap<?> type;
        try {
            type = TypeMap.of(LayoutCodec.decode(wire, 0, wire.length - random.nextInt(4) / 3));
        } catch (MpiException refused) {
            assertThat(refused.errorClass()).isSameAs(ErrorClass.TYPE);
            return;
        }
        long length = Math.min(type.size(), 64);
        type.walk(
                type.size() - length,
                length,
                (offset, bytes, element) ->
                        assertThat(offset - type.trueLowerBound()).isBetween(0L, type.trueExtent() - bytes));
    }

    private static Datatype<?> overTheWire(Datatype<?> type) {
        byte[] wire = LayoutCodec.encode(type);
        return LayoutCodec.decode(wire, 0, wire.length);
    }

    private static void inChunks(Random random, int total, BiConsumer<Integer, Integer> action) {
        for (int at = 0; at < total; ) {
            int length = Math.min(total - at, random.nextInt(40));
            action.accept(at, length);
            at += length;
        }
    }
}
