package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkKind;
import java.nio.MappedByteBuffer;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a window, together with all its other ranks. If one of them fails, they all throw. */
public final class WindowSetup {
    /** The ranks that make the window. */
    @FunctionalInterface
    public interface Exchange {
        /** Returns the values of all ranks, in rank order. */
        long[] allgather(long... values);
    }

    /** A file is mapped in one piece, and Java 17 maps at most 2 GiB. The rest is for the control block. */
    private static final long MAX_MAPPED_BYTES = 2047L << 20;

    // A card is what a rank tells the others after a step: an error class or 0, its part, and its segment's name.
    private static final int CARD_LENGTH = 4;
    private static final int OUTCOME = 0;
    private static final int BYTES = 1;
    private static final int UNIT = 2;
    private static final int FILE = 3;
    private static final long COLLECTION_NS = 100_000_000;

    private final Rank rank;
    private final long context;
    private final Members members;
    private final Exchange exchange;
    private final OpenWindows siblings;
    private final int self;
    private @Nullable MpiException ownFailure;
    private boolean haveAllBegun;

    /** The context is used for nothing else, and is the same on all members. */
    public WindowSetup(Rank rank, long context, Members members, Exchange exchange, OpenWindows siblings) {
        this.rank = rank;
        this.context = context;
        this.members = members;
        this.exchange = exchange;
        this.siblings = siblings;
        self = members.rankOf(rank.number());
    }

    /** A window over the program's memory. The supplier checks the arguments. */
    public OpenWindow over(Supplier<Region<?>> memory, LongSupplier unit) {
        PrivateStore store = new PrivateStore();
        return ofPrivate(store, () -> new PartGeometry(store.expose(memory.get()), unit.getAsLong()));
    }

    public OpenWindow dynamic(Runnable checkArguments) {
        return ofPrivate(new PrivateStore(), () -> {
            checkArguments.run();
            return PartGeometry.DYNAMIC;
        });
    }

    private OpenWindow ofPrivate(PrivateStore store, Supplier<PartGeometry> part) {
        long[] cards = share(() -> checked(part.get()), 0);
        agree(cards);
        exchange(0);
        return open(
                cards,
                new WindowState(rank, context, members, SyncState.unshared(members.size()), store),
                new MappedStore[members.size()]);
    }

    /** A window over new memory, which is zero. With {@code isShared}, all ranks must be able to map all of it. */
    public OpenWindow allocate(Supplier<PartGeometry> part, boolean isShared) {
        Segment segment = new Segment(rank.placement().directory(), new SecureRandom().nextLong());
        @Nullable MappedStore[] stores = new MappedStore[members.size()];
        Supplier<PartGeometry> create = () -> {
            PartGeometry own = checkedToMap(part.get(), isShared);
            if (stores[self] == null) {
                stores[self] = storeIn(segment.create(
                        SyncState.bytes(members.size()) + (int) own.bytes(),
                        rank.messaging().sharedMemory()));
            }
            return own;
        };
        try {
            long[] first = share(create, segment.name());
            long[] cards = isShortOfMemory(first) ? retry(create, segment.name()) : first;
            agree(cards);
            long[] mapped = share(() -> Segment.shielded(() -> mapNeighbours(cards, stores, isShared)), 0);
            if (isShortOfMemory(mapped)) {
                // A file is also missing if its rank has just dropped out. Then this throws, with the true cause.
                exchange(0);
            }
            agree(mapped);
            MappedStore own = Objects.requireNonNull(stores[self]);
            WindowState state = new WindowState(rank, context, members, own.sync, own.impatient());
            state.segment = segment;
            return open(cards, state, stores);
        } catch (MpiException failure) {
            segment.close(Long.MAX_VALUE);
            throw failure;
        } finally {
            segment.unlink();
        }
    }

    /** A closed window whose memory was lent comes back only when every rank that mapped it has collected it. */
    private long[] retry(Supplier<PartGeometry> create, long file) {
        System.gc();
        LockSupport.parkNanos(COLLECTION_NS);
        exchange(0);
        return share(create, file);
    }

    private boolean isShortOfMemory(long[] cards) {
        return IntStream.range(0, members.size())
                .anyMatch(member -> cards[member * CARD_LENGTH + OUTCOME] == ErrorClass.NO_MEM.code());
    }

    private PartGeometry mapNeighbours(long[] cards, @Nullable MappedStore[] stores, boolean isShared) {
        // Whoever selects UDP within a node wants to see the network path at work.
        boolean mayMap = isShared || rank.settings().get(Settings.TRANSPORT) != LinkKind.UDP;
        for (int member = 0; member < stores.length; member++) {
            if (member != self && mayMap && rank.placement().sharesNodeWith(members.peerAt(member))) {
                Segment segment = new Segment(rank.placement().directory(), cards[member * CARD_LENGTH + FILE]);
                stores[member] = storeIn(segment.map(
                        SyncState.bytes(stores.length) + partOf(cards, member).bytes()));
            }
        }
        return partOf(cards, self);
    }

    private MappedStore storeIn(MappedByteBuffer file) {
        return new MappedStore(file, members.size(), rank);
    }

    private static PartGeometry checked(PartGeometry part) {
        if (part.bytes() < 0) {
            throw new MpiException(ErrorClass.SIZE, "a window cannot have " + part.bytes() + " bytes");
        }
        if (part.unit() <= 0) {
            throw new MpiException(ErrorClass.DISP, "the displacement unit is " + part.unit() + ", not positive");
        }
        return part;
    }

    private PartGeometry checkedToMap(PartGeometry part, boolean isShared) {
        if (isShared && !members.peers().allMatch(rank.placement()::sharesNodeWith)) {
            throw new MpiException(ErrorClass.RMA_SHARED, "the ranks of a shared window must all be on one node");
        }
        long limit = Math.min(MAX_MAPPED_BYTES, (long) Integer.MAX_VALUE - SyncState.bytes(members.size()));
        if (part.bytes() > limit) {
            throw new MpiException(
                    ErrorClass.NO_MEM,
                    "a rank can allocate at most %d bytes in one window, not %d".formatted(limit, part.bytes()));
        }
        return checked(part);
    }

    /** Takes a step that may fail, and returns every rank's card. */
    private long[] share(Supplier<PartGeometry> step, long file) {
        PartGeometry part = new PartGeometry(0, 0);
        ownFailure = null;
        try {
            part = step.get();
        } catch (MpiException failure) {
            ownFailure = failure;
        }
        return exchange(ownFailure == null ? 0 : ownFailure.errorClass().code(), part.bytes(), part.unit(), file);
    }

    /**
     * The last exchange may fail here and succeed elsewhere, so those ranks are told that their window is of no use.
     * The first is never the last, which spares ranks that have not begun the call a message that they would keep.
     */
    private long[] exchange(long... values) {
        try {
            long[] all = exchange.allgather(values);
            haveAllBegun = true;
            return all;
        } catch (MpiException e) {
            rank.progress().enter();
            try {
                if (haveAllBegun) {
                    rank.messaging().faults().revoke(context, members, e);
                }
                rank.messaging().retireContext(context);
            } finally {
                rank.progress().exit();
            }
            throw e;
        }
    }

    private void agree(long[] cards) {
        if (ownFailure != null) {
            throw ownFailure;
        }
        for (int member = 0; member < members.size(); member++) {
            int outcome = (int) cards[member * CARD_LENGTH + OUTCOME];
            if (outcome != 0) {
                throw new MpiException(
                        ErrorClass.ofCode(outcome), "rank " + member + " could not set up its part of the window");
            }
        }
    }

    private static PartGeometry partOf(long[] cards, int member) {
        return checked(new PartGeometry(cards[member * CARD_LENGTH + BYTES], cards[member * CARD_LENGTH + UNIT]));
    }

    private OpenWindow open(long[] cards, WindowState state, @Nullable MappedStore[] stores) {
        int[] farRanks = IntStream.range(0, stores.length)
                .filter(member -> stores[member] == null)
                .toArray();
        Target[] targets = new Target[stores.length];
        for (int member = 0; member < targets.length; member++) {
            MappedStore mapped = stores[member];
            targets[member] = mapped == null
                    ? new RemoteTarget(state, member, partOf(cards, member))
                    : new MappedTarget(state, member, partOf(cards, member), mapped, farRanks);
        }
        return new OpenWindow(rank, state, targets, siblings);
    }
}
