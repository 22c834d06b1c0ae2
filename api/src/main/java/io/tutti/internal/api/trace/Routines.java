package io.tutti.internal.api.trace;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.record.Definition.Routine;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The regions of Tutti's calls, by the names under which those report errors. A region has MPI's name for the
 * call, which tools know. A call that is not here, such as one that only returns a field, is not recorded.
 */
final class Routines {
    /** The three forms of a communicator's operation. */
    record Forms(Routine blocking, Routine nonBlocking, Routine persistent) {
        static Forms of(String name, Role role) {
            return new Forms(
                    mpi(capitalized(name), role), mpi("I" + name, role), mpi(capitalized(name) + "_init", role));
        }
    }

    static final Routine INIT = mpi("Init", Role.FUNCTION);
    static final Routine FINALIZE = mpi("Finalize", Role.FUNCTION);
    static final Routine ABORT = mpi("Abort", Role.FUNCTION);
    static final Forms SYNCHRONOUS_SEND = Forms.of("ssend", Role.POINT_TO_POINT);
    static final Forms BUFFERED_SEND = Forms.of("bsend", Role.POINT_TO_POINT);

    /** In each table, a word is {@code call=name}, or just the call where the name is that in snake case. */
    static final Map<String, Forms> MESSAGES = table(
            "send sendObject=send receive=recv receiveObject=recv receiveBytes=recv sendReceive=sendrecv"
                    + " sendReceiveReplace=sendrecv_replace",
            name -> Forms.of(name, Role.POINT_TO_POINT));

    static final Map<Collective, Forms> COLLECTIVES = Stream.of(Collective.values())
            .collect(Collectors.toUnmodifiableMap(each -> each, each -> Forms.of(each.label(true), roleOf(each))));

    /** The calls that are made of several collectives, and the one that each amounts to. */
    static final Map<String, Collective> COMPOSITES = table(
            "gatherVarying=gatherv scatterVarying=scatterv allgatherVarying=allgatherv alltoallVarying=alltoallv"
                    + " neighborAllgatherVarying=neighbor_allgatherv neighborAlltoallVarying=neighbor_alltoallv"
                    + " broadcastObject=bcast gatherObjects=gatherv scatterObjects=scatterv allgatherObjects=allgatherv"
                    + " alltoallObjects=alltoallv reduceObjects=reduce allreduceObjects=allreduce exactSum=allreduce",
            name -> Collective.valueOf(name.toUpperCase(Locale.ROOT)));

    /** The calls that make a communicator, and that all ranks of its parent take part in. */
    static final Map<String, Routine> DERIVATIONS = merged(
            routines("Comm_", Role.OTHER_COLLECTIVE, "duplicate=dup split create spawn accept connect"),
            routines(
                    "",
                    Role.OTHER_COLLECTIVE,
                    "merge=Intercomm_merge cartesian=Cart_create sub=Cart_sub graph=Graph_create"
                            + " distributedGraph=Dist_graph_create"));

    /** Those that only the ranks of the new one take part in. */
    static final Map<String, Routine> FOUNDATIONS = routines(
            "",
            Role.OTHER_COLLECTIVE,
            "createAmong=Comm_create_group intercommunicator=Intercomm_create shrink=Comm_shrink"
                    + " fromGroup=Comm_create_from_group fromGroups=Intercomm_create_from_groups");

    static final Map<String, Routine> OF_REQUESTS = routines(
            "",
            Role.FUNCTION,
            "await=Wait awaitAll=Waitall awaitAny=Waitany awaitSome=Waitsome test=Test testAll=Testall testAny=Testany"
                    + " testSome=Testsome cancel=Cancel start=Start startAll=Startall");

    static final Map<String, Routine> OF_COMMUNICATORS = merged(
            DERIVATIONS,
            FOUNDATIONS,
            routines(
                    "",
                    Role.POINT_TO_POINT,
                    "probe=Probe tryProbe=Iprobe claim=Mprobe tryClaim=Improbe receiveClaimed=Mrecv"
                            + " startReceiveClaimed=Imrecv sendPartitioned=Psend_init receivePartitioned=Precv_init"
                            + " markReady=Pready hasArrived=Parrived"),
            routines("Comm_", Role.OTHER_COLLECTIVE, "close=free agree startAgree=iagree startShrink=ishrink tune"),
            routines(
                    "",
                    Role.FUNCTION,
                    "revoke=Comm_revoke request=Grequest_start openPort=Open_port publish=Publish_name"
                            + " unpublish=Unpublish_name lookUp=Lookup_name flushBufferedSends=Buffer_flush"));

    static final Map<String, Routine> OF_WINDOWS = merged(
            routines(
                    "Win_",
                    Role.RMA,
                    "create createDynamic free close=free fence post start complete awaitOrigins=wait testOrigins=test"
                            + " lock unlock lockAll unlockAll flush flushLocal flushAll flushLocalAll sync"
                            + " awaitSignal=wait_signal"),
            routines("Win_", Role.ALLOCATE, "allocate allocateShared attach"),
            routines("Win_", Role.DEALLOCATE, "detach"),
            routines("", Role.RMA, "put=Put putAndSignal=Put_signal get=Get startPut=Rput startGet=Rget"),
            routines(
                    "",
                    Role.ATOMIC,
                    "accumulate=Accumulate getAccumulate=Get_accumulate startAccumulate=Raccumulate"
                            + " startGetAccumulate=Rget_accumulate fetchAndOp=Fetch_and_op"
                            + " compareAndSwap=Compare_and_swap"));

    private static final String TRANSFERS = "read readAt readShared readAll readAtAll readOrdered"
            + " write writeAt writeShared writeAll writeAtAll writeOrdered";

    static final Map<String, Routine> OF_FILES = merged(
            routines(
                    "File_",
                    Role.FILE_METADATA,
                    "open close delete setView setInfo seek seekShared size=get_size setSize preallocate"
                            + " sharedPosition=get_position_shared setAtomic=set_atomicity"),
            routines("File_", Role.FILE_IO, "sync " + TRANSFERS));

    static final Map<String, Routine> FILE_STARTS = routines("File_i", Role.FILE_IO, TRANSFERS);
    static final Map<String, Routine> FILE_BEGINS =
            table(TRANSFERS, name -> mpi("File_" + name + "_begin", Role.FILE_IO));
    static final Map<String, Routine> FILE_ENDS = table(TRANSFERS, name -> mpi("File_" + name + "_end", Role.FILE_IO));

    private Routines() {}

    private static Role roleOf(Collective collective) {
        return switch (collective) {
            case BARRIER -> Role.BARRIER;
            case BCAST, SCATTER, SCATTERV -> Role.ONE_TO_ALL;
            case GATHER, GATHERV, REDUCE -> Role.ALL_TO_ONE;
            case SCAN, EXSCAN -> Role.OTHER_COLLECTIVE;
            default -> collective.isNeighborhood() ? Role.OTHER_COLLECTIVE : Role.ALL_TO_ALL;
        };
    }

    private static Routine mpi(String name, Role role) {
        return new Routine("MPI_" + name, role);
    }

    private static String capitalized(String name) {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    private static Map<String, Routine> routines(String prefix, Role role, String words) {
        return table(words, name -> mpi(prefix + name, role));
    }

    private static <T> Map<String, T> table(String words, Function<String, T> meaning) {
        Map<String, T> table = new HashMap<>();
        for (String word : words.split(" ", -1)) {
            String[] sides = word.split("=", -1);
            String name = sides.length > 1
                    ? sides[1]
                    : word.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            // Callers give literals, which a lookup then knows by identity.
            table.put(sides[0].intern(), meaning.apply(name));
        }
        return Collections.unmodifiableMap(table);
    }

    @SafeVarargs
    private static Map<String, Routine> merged(Map<String, Routine>... tables) {
        Map<String, Routine> all = new HashMap<>();
        for (Map<String, Routine> table : tables) {
            all.putAll(table);
        }
        return Collections.unmodifiableMap(all);
    }
}
