package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.agrona.ExpandableArrayBuffer;

/**
 * The wire form of a datatype's layout, which a one-sided origin sends to its target. Nodes follow one another and
 * refer to earlier ones by index, so a shared part is sent once; the last node is the root.
 *
 * <pre>
 * type   = unit:1 lowerBound:8 extent:8 node...
 * node   = RUN element:1 count:8 | REPEAT node:4 count:8 stride:8 | BLOCKS n:4 (node:4 displacement:8){n}
 * </pre>
 */
public final class LayoutCodec {
    private static final byte RUN = 0;
    private static final byte REPEAT = 1;
    private static final byte BLOCKS = 2;

    /** One level of a datatype takes at most this many levels of layout. */
    private static final int MAX_DEPTH = 5 * Datatype.MAX_NESTING;

    private final IdentityHashMap<Layout, Integer> indices = new IdentityHashMap<>();
    private final ExpandableArrayBuffer out = new ExpandableArrayBuffer();
    private int length;

    private LayoutCodec() {}

    public static byte[] encode(Datatype<?> type) {
        TypeMap<?> map = TypeMap.of(type);
        LayoutCodec codec = new LayoutCodec();
        codec.put(map.unit().code).putLong(map.lowerBound()).putLong(map.extent).node(map.layout);
        return Arrays.copyOf(codec.out.byteArray(), codec.length);
    }

    private int node(Layout layout) {
        Integer known = indices.get(layout);
        if (known != null) {
            return known;
        }
        if (layout instanceof Layout.Repeat repeat) {
            int part = node(repeat.part);
            put(REPEAT).putInt(part).putLong(repeat.count).putLong(repeat.stride);
        } else if (layout instanceof Layout.Blocks blocks) {
            int[] parts = Arrays.stream(blocks.parts).mapToInt(this::node).toArray();
            put(BLOCKS).putInt(parts.length);
            for (int i = 0; i < parts.length; i++) {
                putInt(parts[i]).putLong(blocks.displacements[i]);
            }
        } else {
            put(RUN).put(layout.element.code).putLong(layout.elements);
        }
        indices.put(layout, indices.size());
        return indices.size() - 1;
    }

    private LayoutCodec put(byte value) {
        out.putByte(length++, value);
        return this;
    }

    private LayoutCodec putInt(int value) {
        out.putInt(length, value);
        length += Integer.BYTES;
        return this;
    }

    private LayoutCodec putLong(long value) {
        out.putLong(length, value);
        length += Long.BYTES;
        return this;
    }

    /** Rebuilds a type from any bytes, or throws {@code TYPE}. Sizes and true bounds are computed, never trusted. */
    public static Datatype<byte[]> decode(byte[] bytes, int offset, int length) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.nativeOrder());
            Element unit = Element.ALL.get(in.get());
            Bounds bounds = Bounds.NONE.resized(in.getLong(), in.getLong());
            List<Layout> nodes = new ArrayList<>();
            do {
                Layout node = readNode(in, nodes);
                require(node.depth <= MAX_DEPTH, "depth", node.depth);
                nodes.add(node);
            } while (in.hasRemaining());
            return TypeMap.named(
                    new TypeGeometry(nodes.get(nodes.size() - 1), bounds, unit), Primitive.BYTE, "layout of " + unit);
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | ArithmeticException
                | IllegalArgumentException failure) {
            throw new MpiException(ErrorClass.TYPE, "malformed datatype of " + length + " bytes: " + failure, failure);
        }
    }

    private static Layout readNode(ByteBuffer in, List<Layout> earlier) {
        byte kind = in.get();
        if (kind == RUN) {
            Element element = Element.ALL.get(in.get());
            require(!element.isPair() && element != Element.MIXED, "element", element.code);
            return Layout.run(element, readCount(in));
        }
        if (kind == REPEAT) {
            return earlier.get(in.getInt()).repeat(readCount(in), in.getLong());
        }
        require(kind == BLOCKS, "kind of node", kind);
        int count = in.getInt();
        require(count >= 0 && count <= in.remaining() / (Integer.BYTES + Long.BYTES), "number of blocks", count);
        Layout[] parts = new Layout[count];
        long[] displacements = new long[count];
        for (int i = 0; i < count; i++) {
            parts[i] = earlier.get(in.getInt());
            displacements[i] = in.getLong();
        }
        return Layout.blocks(parts, displacements);
    }

    private static long readCount(ByteBuffer in) {
        long count = in.getLong();
        require(count >= 0, "count", count);
        return count;
    }

    private static void require(boolean valid, String what, long value) {
        if (!valid) {
            throw new IllegalArgumentException("bad " + what + " " + value);
        }
    }
}
