package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** How an operation ended: above all, what a receive got. */
public final class Status {

    /** The sender's rank. */
    public int source = MPI.ANY_SOURCE;

    /** The message's tag. */
    public int tag = MPI.ANY_TAG;

    /** The request's place in the array, after an "any" or "some" call. */
    public int index = MPI.UNDEFINED;

    /** The items received. */
    public int count;

    /** The base elements received. */
    public int numEls;

    /** The message's length. */
    public int countInBytes;

    private long bytes;
    private boolean isCancelled;

    /** Creates an empty status. */
    public Status() {}

    /** The type is null after a probe or a send. */
    Status(io.tutti.Status status, @Nullable Datatype type) {
        source = status.source();
        tag = status.tag();
        bytes = status.bytes();
        isCancelled = status.isCancelled();
        countInBytes = narrow(bytes);
        if (type != null) {
            numEls = narrow(bytesOf(type) >> type.base.shift);
            count = type.sizeBytes == type.base.bytes ? numEls : items(type);
        }
    }

    private static int narrow(long value) {
        return value <= Integer.MAX_VALUE ? (int) value : MPI.UNDEFINED;
    }

    /** The length in terms of the type's layout. */
    private long bytesOf(Datatype type) {
        return Datatype.isObject(type) ? Serial.countIn(bytes) << type.base.shift : bytes;
    }

    private int items(Datatype type) {
        long length = bytesOf(type);
        if (type.sizeBytes == 0) {
            return length == 0 ? 0 : MPI.UNDEFINED;
        }
        return length % type.sizeBytes == 0 ? narrow(length / type.sizeBytes) : MPI.UNDEFINED;
    }

    private static long elementsIn(long length, io.tutti.buffer.Datatype<?> layout) {
        try {
            return io.tutti.Status.of(0, 0, length).elements(layout);
        } catch (MpiException endsWithinAnElement) {
            return MPI.UNDEFINED;
        }
    }

    private static io.tutti.buffer.Datatype<?> checked(Datatype type) {
        return Job.call(() -> Datatype.layoutOf(type));
    }

    /** Returns the number of items, or {@link MPI#UNDEFINED} if the message ends within one. */
    public int getCount(Datatype datatype) {
        checked(datatype);
        return items(datatype);
    }

    /** Like {@link #getCount}. After {@link Comm#Recv}, an empty type has the count that was asked for. */
    public int Get_count(Datatype datatype) {
        int items = getCount(datatype);
        return areEmptyItems(datatype) ? count : items;
    }

    /** Returns the number of basic elements, or {@link MPI#UNDEFINED} if the message ends within one. */
    public Count getElementsX(Datatype datatype) {
        return new Count(elementsIn(bytesOf(datatype), checked(datatype)));
    }

    /** Like {@link #getElementsX}. */
    public int getElements(Datatype datatype) {
        return narrow(getElementsX(datatype).getCount());
    }

    /** Like {@link #getElements}. After {@link Comm#Recv}, an empty type has {@link MPI#UNDEFINED}. */
    public int Get_elements(Datatype datatype) {
        int elements = getElements(datatype);
        return areEmptyItems(datatype) ? MPI.UNDEFINED : elements;
    }

    /** Both mpiJava and MPJ Express depart from the standard here, and their tests expect it. */
    private boolean areEmptyItems(Datatype datatype) {
        return datatype.sizeBytes == 0 && bytes == 0 && count > 0;
    }

    /** Sets the length to so many basic elements of a type. */
    public void setElementsX(Datatype datatype, Count count) {
        io.tutti.buffer.Datatype<?> layout = checked(datatype);
        long elements = Job.call(() -> Arguments.present(count, ErrorClass.ARG, "count"))
                .getCount();
        long perItem = elementsIn(layout.size(), layout);
        if (elements < 0 || (perItem == 0 && elements > 0)) {
            throw MPI.COMM_WORLD.handler.handle(new MpiException(
                    ErrorClass.COUNT, "a status cannot have %d elements of %s".formatted(elements, layout)));
        }
        if (Datatype.isObject(datatype)) {
            bytes = Serial.lengthFor(0, elements);
            return;
        }
        long rest = elements == 0 ? 0 : elements % perItem;
        long restBytes = rest * datatype.base.bytes;
        while (elementsIn(restBytes, layout) < rest) {
            restBytes += datatype.base.bytes;
        }
        bytes = (elements == 0 ? 0 : elements / perItem * layout.size()) + restBytes;
    }

    /** Like {@link #setElementsX}. */
    public void setElements(Datatype datatype, int count) {
        setElementsX(datatype, new Count(count));
    }

    /** Returns whether the operation was cancelled. */
    public boolean isCancelled() {
        return isCancelled;
    }

    /** Same as {@link #isCancelled}. */
    public boolean Test_cancelled() {
        return isCancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) {
        isCancelled = flag;
    }

    /** Returns {@link #source}. */
    public int getSource() {
        return source;
    }

    /** Returns {@link #tag}. */
    public int getTag() {
        return tag;
    }

    /** Returns {@link #index}. */
    public int getIndex() {
        return index;
    }

    /** Returns {@link MPI#SUCCESS}, since an operation that fails throws instead. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Does nothing: a status holds no resource. */
    public void free() {}
}
