package io.tutti;

import io.tutti.attribute.Attributes;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.Context;
import io.tutti.internal.api.Errors;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A group of ranks that talk to each other. Its own methods block; {@link #nonBlocking}, {@link #requests} and {@link
 * #persistent} offer the same calls in forms that return at once. Calls fail with an {@link MpiException}.
 *
 * <p>Calls that create a communicator are collective: all ranks make them in the same order. The new one inherits the
 * error handler and the object policy.
 */
public sealed class Communicator extends Collectives implements AutoCloseable
        permits Intercommunicator, CartesianCommunicator, GraphCommunicator {
    final Errors<Communicator> errors;
    private final NonBlocking nonBlocking = new NonBlocking(this);
    private final Attributes attributes = new Attributes(this);
    private volatile String name = "";
    private volatile Info info = Info.EMPTY;

    Communicator(Context context) {
        super(context);
        errors = new Errors<>(context.instance().rank(), this);
        context.reportTo(errors);
    }

    /** Returns this process's rank, from 0 up. */
    public final int rank() {
        return open("rank").rank();
    }

    /** Returns the number of ranks; in an intercommunicator, of the local group. */
    public final int size() {
        return open("size").size();
    }

    /** Returns the processes; in an intercommunicator, the local ones. */
    public final Group group() {
        return new Group(context.instance(), open("group").members());
    }

    /** Returns the calls that start an operation and return a request for it. */
    public final NonBlocking nonBlocking() {
        return nonBlocking;
    }

    /** Returns the calls that describe an operation, to be started many times. */
    public final Persistent persistent() {
        return new Persistent(this);
    }

    /** Opens a scope in which calls start operations, and whose close waits for them all. */
    public final RequestScope requests() {
        return new RequestScope(this);
    }

    /** Runs {@code body} in a scope and waits for its operations. If it throws, they are cancelled instead. */
    public final void withRequests(Consumer<RequestScope> body) {
        RequestScope scope = requests();
        try {
            context.call("withRequests", () -> Arguments.present(body, "body")).accept(scope);
            scope.close();
        } finally {
            scope.cancel();
        }
    }

    /**
     * Returns a communicator with the same ranks and topology whose messages are kept apart from this one's. It gets
     * what the attributes' copy callbacks return, and no hints. No message is sent.
     */
    public Communicator duplicate() {
        return duplicateAs(Communicator::new);
    }

    final <C extends Communicator> C duplicateAs(Function<Context, C> kind) {
        C duplicate = adopt(kind.apply(context.call("duplicate", context::duplicate)));
        attributes.copyTo(duplicate.attributes());
        return duplicate;
    }

    final <C extends Communicator> C adopt(C child) {
        child.errors.setHandler(errors.handler());
        return child;
    }

    /** Returns the name that {@link #setName} gave it on this rank, or an empty one. */
    public final String name() {
        open("name");
        return name;
    }

    /** Names the communicator on this rank. */
    public final void setName(String newName) {
        name = context.call("setName", () -> Arguments.present(newName, "name"));
    }

    /** Returns the hints. */
    public final Info info() {
        open("info");
        return info;
    }

    /** Adds hints, or replaces those with the same keys. */
    public final void setInfo(Info hints) {
        info = context.call("setInfo", () -> info.withAll(hints));
    }

    /** Returns the values that this rank keeps with the communicator. */
    public final Attributes attributes() {
        open("attributes");
        return attributes;
    }

    /** Returns the handler of failed calls. */
    public final ErrorHandler<? super Communicator> errorHandler() {
        return errors.handler();
    }

    /** Sets the handler of failed calls on this rank. */
    public final void setErrorHandler(ErrorHandler<? super Communicator> handler) {
        open("setErrorHandler");
        errors.setHandler(handler);
    }

    /** Hands an error to the handler, as a library on top of this communicator may want to. */
    public final void callErrorHandler(MpiException error) {
        errors.handle(context.call("callErrorHandler", () -> Arguments.present(error, "error")));
    }

    /** Returns which objects this rank accepts here. */
    public final ObjectPolicy objectPolicy() {
        return context.objectPolicy();
    }

    /** Sets which objects this rank accepts here, from the next receive on. */
    public final void setObjectPolicy(ObjectPolicy policy) {
        context.setObjectPolicy(context.call("setObjectPolicy", () -> Arguments.present(policy, "policy")));
    }

    /**
     * Deletes the attributes and frees the communicator on this rank, without waiting for the others. Operations under
     * way go on, and later calls fail. Closing twice is harmless; the world and self communicators cannot be closed.
     */
    @Override
    public final void close() {
        if (context.instance().isPredefined(context)) {
            throw context.report("close", new MpiException(ErrorClass.COMM, this + " lasts until Mpi is closed"));
        }
        if (!context.isClosed()) {
            try {
                attributes.clear();
            } finally {
                context.close();
            }
        }
    }

    /** The context, for a call that needs it open and cannot fail otherwise. */
    final Context open(String call) {
        return context.isClosed() ? context.call(call, () -> context) : context;
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "communicator " + Long.toHexString(context.id()) : name;
    }
}
