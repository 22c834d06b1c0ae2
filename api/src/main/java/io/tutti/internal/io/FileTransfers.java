package io.tutti.internal.io;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Carries out the reads and writes of one rank on one file. */
public final class FileTransfers {
    /** A transfer that is checked, with the state of the file at the time of the call. */
    private record Plan(FileTransfer transfer, View view, Region<?> region, long offset, long length) {
        Access at(long actualOffset) {
            return view.access(transfer.isWrite(), actualOffset, length, region);
        }
    }

    private final OpenFile file;
    private final FileGroup team;
    private final Queue<Scratch> spareScratch = new ConcurrentLinkedQueue<>();

    FileTransfers(OpenFile file) {
        this.file = file;
        team = file.team;
    }

    /** Returns the bytes of the buffer that were read or written. */
    public long run(FileTransfer transfer) {
        return laneOf(transfer).run(prepare(transfer));
    }

    /** Like {@link #run}, in the background. */
    public CompletableFuture<Long> start(FileTransfer transfer) {
        return laneOf(transfer).start(prepare(transfer));
    }

    /** An independent call must not queue behind a collective one, which waits for other ranks. */
    private SerialExecutor laneOf(FileTransfer transfer) {
        return transfer.isCollective() ? file.collectiveLane : file.independentLane;
    }

    private Supplier<Long> prepare(FileTransfer transfer) {
        file.checkOpen();
        if (!transfer.isCollective()) {
            Plan plan = plan(transfer);
            // The call itself moves the pointer, so that whatever any rank does after it comes later in the file.
            long offset =
                    transfer.pointer() == FileTransfer.Pointer.SHARED ? file.shared.advance(plan.length) : plan.offset;
            return () -> alone(plan.at(offset));
        }
        try {
            Plan plan = plan(transfer);
            return file.collective(transfer.call(), () -> together(plan));
        } catch (MpiException refusal) {
            // The other ranks are waiting for this one, and must hear of it.
            return file.collective(
                    transfer.call(),
                    () -> team.onAll(() -> {
                        throw refusal;
                    }));
        }
    }

    private Plan plan(FileTransfer transfer) {
        file.checkAllows(transfer.isWrite());
        if (transfer.pointer() != FileTransfer.Pointer.SHARED) {
            file.checkNotSequential();
        }
        Region<?> region = Region.of(transfer.buffer());
        if (!transfer.isWrite() && !region.isWritable()) {
            throw new MpiException(ErrorClass.BUFFER, "cannot read into " + region + ", which is read-only");
        }
        View view = file.view;
        long length = view.lengthOf(region);
        long offset = transfer.pointer() == FileTransfer.Pointer.INDIVIDUAL
                ? file.position.getAndAdd(length)
                : transfer.offset();
        view.byteOffset(offset);
        return new Plan(transfer, view, region, offset, length);
    }

    private long alone(Access access) {
        withScratch(scratch -> {
            DataSieving sieve = new DataSieving(file.storage, scratch, file.hints);
            guarded(access.isWrite(), () -> {
                if (access.isWrite()) {
                    sieve.write(access);
                } else {
                    sieve.read(access);
                }
            });
        });
        return access.data().finish();
    }

    private long together(Plan plan) {
        team.agree();
        long offset = plan.transfer.pointer() == FileTransfer.Pointer.SHARED ? orderedOffset(plan.length) : plan.offset;
        Access access = team.onAll(() -> plan.at(offset));
        boolean mayPool = file.hints.aggregates()
                && team.size > 1
                && !file.isAtomic
                && !access.tiling().overlaps();
        long[] least = team.vote(mayPool ? 1 : 0, access.isFragmented() ? 0 : 1);
        boolean mayAllPool = least[0] == 1;
        boolean isAnyFragmented = least[1] == 0;
        if (!mayAllPool || !isAnyFragmented) {
            return team.onAll(() -> alone(access));
        }
        Access bounded = access.isWrite() ? access : access.within(team.onFirst(file.storage::size));
        // A rank that an interrupt took out of a round would leave the others waiting for its messages.
        return SerialExecutor.join(CompletableFuture.supplyAsync(() -> inTwoPhases(bounded), file.threads));
    }

    private long inTwoPhases(Access access) {
        withScratch(scratch ->
                new TwoPhaseIo(team, file.storage, scratch, file.hints, write -> guarded(true, write), access).run());
        return team.onAll(access.data()::finish);
    }

    /** Takes room for all ranks at the shared pointer, and returns where this rank's part starts. */
    private long orderedOffset(long length) {
        long[] lengths = new long[team.size];
        lengths[team.rank] = length;
        Buffer<long[]> all = Buffer.of(lengths);
        team.ranks.allreduce(all, all, LongOp.SUM);
        return team.onFirst(() -> file.shared.advance(Arrays.stream(lengths).sum()))
                + Arrays.stream(lengths, 0, team.rank).sum();
    }

    private void guarded(boolean isWrite, Runnable access) {
        if (file.isAtomic || (isWrite && file.hints.sievesWrites())) {
            file.shared.locked(isWrite, access);
        } else {
            access.run();
        }
    }

    private void withScratch(Consumer<Scratch> body) {
        Scratch scratch = Objects.requireNonNullElseGet(spareScratch.poll(), Scratch::new);
        body.accept(scratch);
        spareScratch.add(scratch);
    }
}
