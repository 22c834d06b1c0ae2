package io.tutti.system.compat;

import static mpi.MPI.OBJECT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.tutti.error.ErrorClass;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Errhandler;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Communicators, groups, attributes, hints, ports and error handlers, in both dialects. */
abstract class CommCases extends OnEachRank {
    private int[] members(Group group) {
        return Group.Translate_ranks(group, IntStream.range(0, group.Size()).toArray(), comm.Group());
    }

    @Test
    void groups() {
        Group all = comm.getGroup();
        Group ends = all.Incl(ints(last, 0));
        Group rest = all.Excl(ints(0));
        assertThat(members(Group.Union(ends, all.incl(ints(0))))).containsExactly(last, 0);
        assertThat(members(Group.Intersection(ends, rest))).containsExactly(last);
        assertThat(members(Group.Difference(ends, rest))).containsExactly(0);
        assertThat(members(all.Range_incl(new int[][] {{last, 0, -1}}))).isEqualTo(each(i -> last - i));
        assertThat(members(all.Range_excl(new int[][] {{1, last, 1}}))).containsExactly(0);
        assertThat(ints(rest.Rank(), MPI.GROUP_EMPTY.getSize(), UNDEFINED)).containsExactly(rank - 1, 0, -1);
        assertThat(ints(
                        Group.Compare(all.incl(ints()), MPI.GROUP_EMPTY),
                        Group.compare(ends, all.incl(ints(0, last))),
                        Group.compare(all, rest)))
                .containsExactly(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL);
        assertThat(Group.translateRanks(all, ints(0, PROC_NULL), rest)).containsExactly(UNDEFINED, PROC_NULL);
        fails(MPI.ERR_RANK, () -> all.incl(ints(size)));
        fails(MPI.ERR_RANK, () -> all.excl(ints(0, 0)));
        fails(MPI.ERR_ARG, () -> all.rangeIncl(new int[][] {{0, 1, 0}}));
        fails(MPI.ERR_ARG, () -> all.rangeExcl(new int[][] {{0, 1}}));
        ends.free();
        assertThat(List.of(ends.isNull(), MPI.GROUP_NULL.isNull(), MPI.GROUP_EMPTY.isNull()))
                .containsExactly(true, true, false);
        fails(MPI.ERR_GROUP, ends::getSize);
        fails(MPI.ERR_GROUP, ends::free);
    }

    @Test
    void ranksThatAreLeftOut() {
        boolean isOut = rank == 0;
        Group rest = comm.getGroup().excl(ints(0));
        for (Intracomm part :
                List.of(comm.split(isOut ? UNDEFINED : 1, 0), comm.create(rest), comm.createGroup(rest, 1))) {
            assertThat(part.isNull() ? -1 : part.getRank()).isEqualTo(rank - 1);
        }
        assertThat(List.of(comm.Split(isOut ? UNDEFINED : 1, 0) == null, comm.Creat(rest) == null))
                .containsExactly(isOut, isOut);
        assertThat(List.of(
                        comm.Create_cart(ints(1), new boolean[1], false) != null,
                        comm.Create_graph(ints(0), ints(), false) != null,
                        !comm.createCart(ints(1), new boolean[1], false).isNull()))
                .containsExactly(isOut, isOut, isOut);
        assertThat(comm.splitType(isOut ? UNDEFINED : Comm.TYPE_SHARED, 0, MPI.INFO_NULL)
                        .isNull())
                .isEqualTo(isOut);
    }

    @Test
    void duplicatesAndFreeing() {
        Intracomm copy = comm.iDup();
        copy.getRequest().waitFor();
        copy.setName("copy");
        assertThat(ints(Comm.compare(comm, comm), Comm.Compare(comm, copy.clone()), Comm.compare(comm, MPI.COMM_SELF)))
                .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.UNEQUAL);
        assertThat(List.of(MPI.COMM_WORLD.getName(), copy.getName(), comm.getName(), copy.Test_inter()))
                .containsExactly("MPI_COMM_WORLD", "copy", "", false);
        copy.setName("n".repeat(MPI.MAX_OBJECT_NAME));
        assertThat(copy.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
        assertThat(Comm.compare(comm, comm.split(0, -rank))).isEqualTo(MPI.SIMILAR);
        fails(MPI.ERR_ARG, () -> comm.splitType(9, 0, null));
        copy.Free();
        copy.Free();
        assertThat(copy.Is_null()).isTrue();
        fails(MPI.ERR_COMM, copy::free);
        fails(MPI.ERR_COMM, copy::Rank);
        fails(MPI.ERR_COMM, MPI.COMM_WORLD::free);
    }

    @Test
    void attributesAreCopies() {
        int key = Comm.createKeyval();
        int[] value = {1};
        assertThat(comm.getAttr(key)).isNull();
        fails(MPI.ERR_KEYVAL, () -> comm.Attr_get(key));
        comm.setAttr(key, value);
        value[0] = 2;
        assertThat(comm.dup().getAttr(key)).isEqualTo(ints(1));
        comm.Attr_delete(key);
        Comm.freeKeyval(key);
        assertThat(comm.getAttr(key)).isNull();
        assertThat(List.of(
                        comm.Attr_get(MPI.TAG_UB), comm.getAttr(MPI.WTIME_IS_GLOBAL), comm.getAttr(MPI.UNIVERSE_SIZE)))
                .containsExactly(Integer.MAX_VALUE, false, size);
        fails(MPI.ERR_KEYVAL, () -> comm.getAttr(MPI.KEYVAL_INVALID));
        assertThat(ints(MPI.COMM_SELF.Attr_get(MPI.HOST), comm.Attr_get(MPI.WTIME_IS_GLOBAL)))
                .containsExactly(PROC_NULL, 0);
        fails(MPI.ERR_KEYVAL, () -> comm.deleteAttr(MPI.TAG_UB));
        fails(MPI.ERR_KEYVAL, () -> comm.setAttr(MPI.TAG_UB, 1));
        fails(MPI.ERR_KEYVAL, () -> comm.getAttr(Integer.MAX_VALUE));
        fails(MPI.ERR_KEYVAL, () -> Comm.freeKeyval(key));
        fails(MPI.ERR_TYPE, () -> comm.setAttr(Comm.createKeyval(), new Object()));
    }

    @Test
    void hints() {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = comm.dupWithInfo(info.clone()).getInfo();
        info.delete("b");
        assertThat(Arrays.asList(copy.getKey(0), copy.get("a"), info.get("b"), info.size()))
                .containsExactly("b", "2", null, 1);
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_ARG, () -> info.getKey(1));
        fails(MPI.ERR_ARG, () -> info.getKey(-1));
        fails(MPI.ERR_INFO_KEY, () -> info.set("", "1"));
        fails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY + 1), "1"));
        fails(MPI.ERR_INFO_VALUE, () -> info.set("k", "v".repeat(MPI.MAX_INFO_VAL + 1)));
        comm.setInfo(info);
        info.free();
        assertThat(List.of(info.isNull(), comm.dup().getInfo().get("a"))).containsExactly(true, "2");
        fails(MPI.ERR_INFO, info::size);
    }

    @Test
    void environment() {
        assertThat(Stream.of("maxprocs", "ompi_np", "host", "wdir")
                        .map(MPI.INFO_ENV::get)
                        .toList())
                .containsExactly("" + size, "" + size, MPI.getProcessorName(), System.getProperty("user.dir"));
        assertThat(System.getProperty("sun.java.command")).startsWith(MPI.INFO_ENV.get("command"));
        MPI.INFO_ENV.free();
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo("" + size);
        assertThat(CompletableFuture.supplyAsync(MPI::isThreadMain).join()).isFalse();
        assertDoesNotThrow(() -> MPI.pControl(1, null));
        assertThat(List.of(MPI.queryThread(), MPI.isMainThread(), MPI.wtick(), MPI.Wtime() <= MPI.wtime()))
                .containsExactly(MPI.THREAD_MULTIPLE, true, MPI.Wtick(), true);
    }

    @Test
    void errorHandlers() {
        Errhandler original = comm.Errorhandler_get();
        comm.Errhandler_set(MPI.ERRORS_RETURN);
        comm.dup().callErrhandler(MPI.ERR_ARG);
        fails(MPI.ERR_RANK, () -> comm.probe(size, 0));
        comm.setErrhandler(original);
        fails(MPI.ERR_RANK, () -> comm.probe(size, 0));
        MPI.Errorhandler_set(MPI.ERRORS_RETURN);
        assertThat(MPI.Errorhandler_get()).isEqualTo(MPI.ERRORS_RETURN);
        MPI.Errorhandler_set(original);
        for (MPIException own : List.of(new MPIException(), new MPIException("mine"), new MPIException(new Error()))) {
            fails(0, () -> {
                throw own;
            });
        }
    }

    @Test
    void errorCodesAreTuttis() throws IllegalAccessException {
        for (Field constant : MPI.class.getFields()) {
            if (constant.getName().matches("ERR_(?!LASTCODE|SYSRESOURCE).*")) {
                assertThat(ErrorClass.ofCode(constant.getInt(null)).toString().replaceFirst("^(MPI_)?(ERR_)?", "ERR_"))
                        .isEqualTo(constant.getName());
            }
        }
    }

    @Test
    void intercommunicators() {
        Intercomm inter = firstAndRest();
        for (Intercomm copy : List.of(inter.clone(), inter.iDup(), inter.dupWithInfo(MPI.INFO_NULL))) {
            assertThat(ints(
                            copy.Remote_size(),
                            copy.getRemoteGroup().getSize(),
                            copy.Remote_group().Size()))
                    .containsOnly(rank == 0 ? last : 1);
        }
        assertThat(List.of(
                        inter.isInter(),
                        inter.Merge(rank == 0).getRank(),
                        Intercomm.getParent().isNull()))
                .containsExactly(true, previous, true);
        inter.disconnect();
        assertThat(inter.isNull()).isTrue();
    }

    @Test
    void groupsMeetAtAPublishedPort() {
        Intracomm side = comm.split(rank == 0 ? 0 : 1, 0);
        String[] service = {"dialects-" + ProcessHandle.current().pid()};
        String port = rank == 0 ? Intracomm.openPort(MPI.INFO_NULL) : null;
        if (rank == 0) {
            Intracomm.publishName(service[0], MPI.INFO_NULL, port);
        }
        comm.bcast(service, 1, OBJECT, 0);
        Intercomm met = rank == 0
                ? side.accept(port, MPI.INFO_NULL, 0)
                : side.connect(Intracomm.lookupName(service[0], MPI.INFO_NULL), MPI.INFO_NULL, 0);
        assertThat(met.getRemoteSize()).isEqualTo(rank == 0 ? last : 1);
        met.disconnect();
        if (rank == 0) {
            Intracomm.unpublishName(service[0], MPI.INFO_NULL, port);
            fails(MPI.ERR_NAME, () -> Intracomm.lookupName(service[0]));
            fails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName(service[0], port));
            Intracomm.closePort(port);
            fails(MPI.ERR_PORT, () -> Intracomm.closePort(port));
        }
    }

    /** Tells its parent's first rank its arguments. */
    public static final class Child {
        public static void main(String[] args) {
            String[] own = MPI.Init(args);
            Intercomm.getParent().send(own, own.length, OBJECT, 0, 0);
            Intercomm.getParent().disconnect();
            MPI.Finalize();
        }
    }

    @Test
    void aChildInheritsTheClassPath() {
        int[] codes = {-1, -1};
        String[] argv = {"-XX:TieredStopAtLevel=1", Child.class.getName(), "word", null};
        Intercomm child = comm.spawn("java", argv, 1, MPI.INFO_NULL, last, codes);
        if (rank == 0) {
            String[] told = new String[2];
            child.recv(told, 2, OBJECT, 0, 0);
            assertThat(told).containsExactly("word", null);
        }
        child.disconnect();
        assertThat(codes).containsExactly(MPI.SUCCESS, -1);
        fails(MPI.ERR_ARG, () -> MPI.COMM_SELF.dup().spawn(null, null, 1, null, 0, null));
        fails(MPI.ERR_ARG, () -> MPI.COMM_SELF.dup().spawnMultiple(null, null, ints(), null, 0, null));
    }
}
