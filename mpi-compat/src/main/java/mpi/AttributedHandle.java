package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator or window: a handle that also keeps the program's attributes. */
abstract class AttributedHandle extends Handle {
    final Attributes attributes = new Attributes();

    AttributedHandle() {
        super(Errhandler.DEFAULT);
    }

    private Attributes open() {
        checkOpen();
        return attributes;
    }

    /** Keeps a serialised copy of a value under a key. */
    public void setAttr(int keyval, @Nullable Object value) {
        run(() -> open().set(keyval, value));
    }

    /** Returns a copy of the value under a key, or null. */
    public @Nullable Object getAttr(int keyval) {
        return this.<@Nullable Object>call(() -> open().get(keyval));
    }

    /** Removes the value under a key. */
    public void deleteAttr(int keyval) {
        run(() -> open().delete(keyval));
    }
}
