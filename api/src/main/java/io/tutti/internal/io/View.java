package io.tutti.internal.io;

import io.tutti.FileView;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;

/** A view that has been checked. Offsets count its elementary type. */
final class View {
    final FileView description;
    final RepresentationCodec encoding;
    final Tiling tiling;

    /** The stored size of the elementary type. */
    final long unit;

    private final boolean isEmpty;

    View(FileView description, boolean isForWriting) {
        this.description = description;
        encoding = new RepresentationCodec(Arguments.present(description.representation(), "representation"));
        Datatype<?> filetype = encoding.stored(TypeMap.of(description.filetype()));
        unit = encoding.stored(TypeMap.of(description.elementType())).size();
        if (unit == 0 || filetype.size() % unit != 0) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "the filetype (%d bytes) is not made of the element type (%d bytes)"
                            .formatted(filetype.size(), unit));
        }
        isEmpty = filetype.size() == 0;
        tiling = new Tiling(description.displacement(), filetype);
        if (isForWriting && tiling.overlaps()) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "the filetype " + description.filetype() + " overlaps itself, which needs READ_ONLY");
        }
    }

    /** Returns the elements that a buffer takes in the file. */
    long lengthOf(Region<?> region) {
        long bytes = region.count() * encoding.stored(region.datatype()).size();
        if (bytes % unit != 0) {
            throw new MpiException(
                    ErrorClass.TYPE, region + " is no whole number of the view's " + description.elementType());
        }
        if (isEmpty && bytes > 0) {
            throw new MpiException(ErrorClass.TYPE, "the view's filetype is empty, so it has no place for " + region);
        }
        return bytes / unit;
    }

    Access access(boolean isWrite, long offset, long length, Region<?> region) {
        byteOffset(offset);
        byteOffset(offset + Math.max(0, length - 1));
        return new Access(isWrite, tiling, offset * unit, (offset + length) * unit, encoding.dataOf(region, isWrite));
    }

    long byteOffset(long offset) {
        if (offset < 0 || offset > Tiling.MAX_OFFSET / unit) {
            throw new MpiException(ErrorClass.ARG, "a file has no offset " + offset);
        }
        return tiling.offsetOf(offset * unit);
    }

    /** Returns the offset of the first element that starts after the last byte of the file. */
    long endOf(long fileSize) {
        return (tiling.positionOf(fileSize) + unit - 1) / unit;
    }
}
