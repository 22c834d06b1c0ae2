package io.tutti.internal.io;

import io.tutti.DataRepresentation;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Element;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies a data representation to datatypes and to buffers. */
final class RepresentationCodec {
    private static final int MAX_ELEMENT_BYTES = 256;
    private static final Map<Element, Datatype<?>> BASIC_TYPES = Stream.<Datatype<?>>of(
                    Datatype.BYTE,
                    Datatype.PACKED,
                    Datatype.OBJECT_BYTES,
                    Datatype.BOOLEAN,
                    Datatype.CHAR,
                    Datatype.SHORT,
                    Datatype.INT,
                    Datatype.LONG,
                    Datatype.FLOAT,
                    Datatype.DOUBLE,
                    Datatype.UINT8,
                    Datatype.UINT16,
                    Datatype.UINT32,
                    Datatype.UINT64,
                    Datatype.FLOAT16,
                    Datatype.BFLOAT16,
                    Datatype.FLOAT_COMPLEX,
                    Datatype.DOUBLE_COMPLEX,
                    Datatype.ADDRESS)
            .collect(Collectors.toUnmodifiableMap(type -> TypeMap.of(type).unit(), type -> type));

    private final DataRepresentation representation;
    private final boolean isNative;
    private final Map<Element, Integer> sizes = new ConcurrentHashMap<>();

    RepresentationCodec(DataRepresentation representation) {
        this.representation = representation;
        isNative = representation.equals(DataRepresentation.NATIVE);
    }

    UserData dataOf(Region<?> region, boolean isWrite) {
        return isNative ? new UserData(region) : new ConvertedData(region, this, isWrite);
    }

    int bytesOf(Element element) {
        return sizes.computeIfAbsent(element, unknown -> {
            try {
                int bytes = representation.bytesOf(typeOf(element));
                if (bytes < 1 || bytes > MAX_ELEMENT_BYTES) {
                    throw new IllegalArgumentException(
                            "an element takes 1 to " + MAX_ELEMENT_BYTES + " bytes, not " + bytes);
                }
                return bytes;
            } catch (RuntimeException e) {
                throw failure(element, e);
            }
        });
    }

    void convert(boolean toFile, Element element, ByteBuffer memory, ByteBuffer file) {
        try {
            if (toFile) {
                representation.write(typeOf(element), memory, file);
            } else {
                representation.read(typeOf(element), file, memory);
            }
        } catch (RuntimeException e) {
            throw failure(element, e);
        }
    }

    private MpiException failure(Element element, RuntimeException cause) {
        return new MpiException(
                ErrorClass.CONVERSION,
                "the representation %s failed on %s: %s".formatted(representation.name(), element, cause),
                cause);
    }

    private static Datatype<?> typeOf(Element element) {
        return Objects.requireNonNull(BASIC_TYPES.get(element));
    }

    /** Returns a type as it lies in the file. */
    Datatype<?> stored(Datatype<?> type) {
        return isNative ? type : new StoredTypes(this).of(type);
    }
}
