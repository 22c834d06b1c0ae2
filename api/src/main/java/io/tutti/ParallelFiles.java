package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.trace.FileTracer;
import io.tutti.internal.io.OpenFile;
import io.tutti.internal.tracing.record.Location;
import java.nio.file.Path;

/** Opens files for a communicator's ranks. Failures here are thrown, and do not reach its error handler. */
public final class ParallelFiles {
    private final CommunicatorState context;

    ParallelFiles(CommunicatorState context) {
        this.context = context;
    }

    /** Opens a file. It is collective: all ranks name the same file and modes, and if one fails they all throw. */
    public ParallelFile open(Path path, FileMode... modes) {
        return open(path, Info.EMPTY, modes);
    }

    /** Like {@link #open(Path, FileMode...)}, with hints that are the same on all ranks. */
    public ParallelFile open(Path path, Info hints, FileMode... modes) {
        try {
            if (context.isInter()) {
                throw new MpiException(ErrorClass.COMM, "an intercommunicator cannot open files");
            }
            // An aggregator that gives up on a dead rank no longer serves the living.
            CommunicatorState own = context.privateDuplicate().needingAll();
            FileTracer tracer = new FileTracer(context, own.id());
            try (Location at = tracer.enter("open")) {
                context.awaitAllHave(own);
                Communicator ranks = new Communicator(own);
                OpenFile file = OpenFile.open(ranks, own, path, hints, modes);
                tracer.onOpened(at, path, file.modes());
                return new ParallelFile(ranks, path, file, tracer);
            }
        } catch (MpiException e) {
            throw context.errorOf("open", e);
        }
    }

    /** Deletes a file. One rank calls it. */
    public void delete(Path path) {
        FileTracer tracer = new FileTracer(context.instance().self(), 0);
        try (Location at = tracer.enter("delete")) {
            OpenFile.delete(path);
            tracer.onDeleted(at, path);
        } catch (MpiException e) {
            throw context.errorOf("delete", e);
        }
    }
}
