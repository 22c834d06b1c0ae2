package io.tutti.internal.io;

import io.tutti.DataRepresentation;
import io.tutti.buffer.Datatype;
import io.tutti.internal.data.TypeMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The two representations that differ in byte order alone. */
public record StandardRepresentation(String name, ByteOrder order) implements DataRepresentation {

    @Override
    public int bytesOf(Datatype<?> element) {
        return (int) element.size();
    }

    @Override
    public void write(Datatype<?> element, ByteBuffer memory, ByteBuffer file) {
        copyWords(element, memory, file.order(order));
    }

    @Override
    public void read(Datatype<?> element, ByteBuffer file, ByteBuffer memory) {
        copyWords(element, file.order(order), memory);
    }

    private static void copyWords(Datatype<?> element, ByteBuffer from, ByteBuffer to) {
        switch (TypeMap.of(element).unit().wordBytes()) {
            case Long.BYTES -> to.asLongBuffer().put(from.asLongBuffer());
            case Integer.BYTES -> to.asIntBuffer().put(from.asIntBuffer());
            case Short.BYTES -> to.asShortBuffer().put(from.asShortBuffer());
            default -> to.put(from);
        }
    }
}
