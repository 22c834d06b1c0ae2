package io.tutti.internal.io;

import io.tutti.internal.data.Element;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Converts a batch of whole elements at a time, since the file's side may be cut within one. */
final class ConvertedData extends UserData {
    private static final int BATCH_BYTES = 32 * 1024;

    private record Stretch(Element element, int bytes) {}

    private final RepresentationCodec encoding;
    private final boolean isWrite;
    private final TypeMap<?> type;
    private final ByteBuffer memory;
    private final List<Stretch> batch = new ArrayList<>();
    private ByteBuffer stored = ByteBuffer.allocate(0);

    ConvertedData(Region<?> region, RepresentationCodec encoding, boolean isWrite) {
        super(region);
        this.encoding = encoding;
        this.isWrite = isWrite;
        type = TypeMap.of(region.datatype());
        memory =
                ByteBuffer.allocate((int) Math.min(BATCH_BYTES, region.bytes())).order(ByteOrder.nativeOrder());
    }

    @Override
    boolean isStoredAsIs() {
        return false;
    }

    @Override
    void pack(ByteBuffer into) {
        for (ByteBuffer rest = into.slice(); rest.hasRemaining(); ) {
            if (!stored.hasRemaining()) {
                planBatch();
                super.pack(memory);
                convert(stored.limit());
            }
            transfer(stored, rest);
        }
    }

    @Override
    void unpack(ByteBuffer from) {
        for (ByteBuffer rest = from.slice(); rest.hasRemaining(); ) {
            if (batch.isEmpty()) {
                planBatch();
            }
            transfer(rest, stored);
            if (!stored.hasRemaining()) {
                deliver();
            }
        }
    }

    @Override
    long finish() {
        if (!isWrite && !batch.isEmpty()) {
            deliver();
        }
        return done;
    }

    private void deliver() {
        super.unpack(memory.limit(convert(stored.position())));
    }

    private void planBatch() {
        int bytes = (int) Math.min(BATCH_BYTES, region.bytes() - done);
        while (type.elementsIn(done + bytes) < 0) {
            bytes--;
        }
        type.walk(done, bytes, (offset, length, element) -> {
            int last = batch.size() - 1;
            int before = last >= 0 && batch.get(last).element == element ? batch.remove(last).bytes : 0;
            batch.add(new Stretch(element, before + (int) length));
        });
        int storedBytes = batch.stream()
                .mapToInt(stretch -> stretch.bytes / stretch.element.size() * encoding.bytesOf(stretch.element))
                .sum();
        stored = storedBytes > stored.capacity()
                ? ByteBuffer.allocate(storedBytes)
                : stored.clear().limit(storedBytes);
        memory.clear().limit(bytes);
    }

    /** Converts the elements that lie wholly within so many stored bytes, and returns their length in memory. */
    private int convert(int storedBytes) {
        int inMemory = 0;
        int inFile = 0;
        for (Stretch stretch : batch) {
            int size = stretch.element.size();
            int storedSize = encoding.bytesOf(stretch.element);
            int count = Math.min(stretch.bytes / size, (storedBytes - inFile) / storedSize);
            if (count > 0) {
                encoding.convert(
                        isWrite,
                        stretch.element,
                        memory.slice(inMemory, count * size).order(ByteOrder.nativeOrder()),
                        stored.slice(inFile, count * storedSize));
            }
            inMemory += count * size;
            inFile += count * storedSize;
            if (count * size < stretch.bytes) {
                break;
            }
        }
        batch.clear();
        return inMemory;
    }

    private static void transfer(ByteBuffer from, ByteBuffer to) {
        int bytes = Math.min(from.remaining(), to.remaining());
        to.put(from.slice(from.position(), bytes));
        from.position(from.position() + bytes);
    }
}
