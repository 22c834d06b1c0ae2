package io.tutti.internal.tracing.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Definition.Ranks;
import io.tutti.internal.tracing.record.Definition.Routine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
    /** Enough for three chunks. */
    private static final int MANY = 30_000;

    private static final Routine CALL = new Routine("MPI_Probe", Role.POINT_TO_POINT);

    @TempDir
    Path root;

    private static Recorder recorder(Path root, int rank, int size, int calls) throws IOException {
        Recorder recorder = new Recorder(new TraceDirectory(root), new Member(rank, size, "host"), 0);
        call(recorder, calls);
        return recorder;
    }

    private static void call(Recorder recorder, int times) {
        for (int i = 0; i < times; i++) {
            recorder.location().enterCall(CALL, true).close();
        }
    }

    /** The calls of each location, all of which are left. */
    private List<Integer> calls() throws IOException {
        Archive archive = Archive.open(root);
        List<Integer> counts = new ArrayList<>();
        for (Definitions.Location location : archive.definitions().locations()) {
            Map<Event, Integer> kinds = new HashMap<>(Map.of(Event.ENTER, 0, Event.LEAVE, 0));
            for (Events events = archive.events(location); events.next(); ) {
                kinds.merge(events.kind(), 1, Integer::sum);
            }
            assertThat(kinds.get(Event.LEAVE)).isEqualTo(kinds.get(Event.ENTER));
            assertThat(location.eventCount()).isEqualTo(2L * kinds.get(Event.ENTER));
            counts.add(kinds.get(Event.ENTER));
        }
        return counts;
    }

    @Test
    void theArchiveGrowsAsRanksClose() throws IOException {
        Recorder slow = recorder(root, 0, 2, MANY);
        recorder(root, 1, 2, 5).close();
        assertThat(calls()).containsExactly(0, 5);

        slow.close();
        assertThat(calls()).containsExactly(MANY, 5);
        assertThat(root.resolve("traces").toFile().list())
                .containsExactlyInAnyOrder("0.evt", "0.def", "0.status", "1.evt", "1.def", "1.status");
        assertThat(root.resolve("traces.parts")).doesNotExist();
    }

    @Test
    void ranksThatCloseAtOnceAllGetIn() throws IOException {
        int size = 12;
        CyclicBarrier together = new CyclicBarrier(size);
        List<CompletableFuture<Void>> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Recorder recorder = recorder(root, rank, size, 1);
            ranks.add(CompletableFuture.runAsync(
                    () -> {
                        try (recorder) {
                            together.await();
                        } catch (InterruptedException | BrokenBarrierException e) {
                            throw new AssertionError(e);
                        }
                    },
                    task -> new Thread(task).start()));
        }
        ranks.forEach(CompletableFuture::join);

        assertThat(calls()).isEqualTo(Collections.nCopies(size, 1));
        assertThat(root.resolve("traces.parts")).doesNotExist();
    }

    @Test
    void salvagingDoesNotDisturbARankThatStillRuns() throws IOException {
        Recorder running = recorder(root, 0, 1, MANY);
        Location at = running.location().enterCall(CALL, true);
        new TraceDirectory(root).salvage();
        assertThat(calls()).containsExactly(MANY + 1);

        at.close();
        call(running, MANY);
        running.close();
        new TraceDirectory(root).salvage();
        assertThat(calls()).containsExactly(2 * MANY + 1);
    }

    @Test
    void whatADeadRankLeftHalfWrittenIsPassedOver() throws IOException {
        recorder(root, 0, 2, 3).location().enterCall(CALL, true);
        recorder(root, 1, 2, 0);
        Path parts = root.resolve("traces.parts");
        Files.write(parts.resolve("0.evt"), new byte[1000], StandardOpenOption.APPEND);
        Files.write(parts.resolve("0.journal"), new byte[] {'R', 0, 9, 'x'}, StandardOpenOption.APPEND);
        Files.createFile(parts.resolve("1.evt"));
        Files.createFile(parts.resolve("lock"));

        new TraceDirectory(root).finish();

        assertThat(calls()).containsExactly(4, 0);
        assertThat(parts).doesNotExist();
    }

    @Test
    void eachRankSaysHowItEnded() throws IOException {
        recorder(root, 0, 4, 1).close();
        recorder(root, 1, 4, 1).exit(false);
        recorder(root, 2, 4, 1);
        recorder(root, 3, 4, 1).abort();
        assertThat(endings()).containsExactly(Ending.CLOSED, Ending.EXITED, Ending.UNKNOWN, Ending.ABORTED);

        new TraceDirectory(root).finish();
        assertThat(endings()).containsExactly(Ending.CLOSED, Ending.EXITED, Ending.KILLED, Ending.ABORTED);
    }

    @Test
    void aRankThatAShutdownHookClosesHasClosedUnlessItWasWaiting() throws IOException {
        try (Recorder idle = recorder(root, 0, 2, 1);
                Recorder waiting = recorder(root, 1, 2, 1)) {
            idle.exit(false);
            waiting.exit(true);
        }
        assertThat(endings()).containsExactly(Ending.CLOSED, Ending.EXITED);
    }

    private List<Ending> endings() throws IOException {
        Archive archive = Archive.open(root);
        List<Ending> endings = new ArrayList<>();
        for (int rank = 0; rank < archive.definitions().ranks(); rank++) {
            endings.add(archive.status(rank).orElseThrow().ending());
        }
        return endings;
    }

    @Test
    void theDirectoriesOfHostsThatShareNoFilesMerge(@TempDir Path remote) throws IOException {
        recorder(root, 0, 2, 3).close();
        recorder(remote, 1, 2, 4).close();
        new TraceDirectory(root).finish();
        assertThat(calls()).containsExactly(3, 0);

        try (Stream<Path> files = Files.walk(remote)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, root.resolve(remote.relativize(file)), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        new TraceDirectory(root).salvage();
        assertThat(calls()).containsExactly(3, 4);
    }

    @Test
    void aNewJobReplacesTheOldTraceAndNothingElse() throws IOException {
        recorder(root, 0, 3, 1).close();
        recorder(root, 2, 3, 1);
        new TraceDirectory(root).noteOutcome("it failed\nin detail");
        assertThat(Archive.open(root).outcome()).contains("it failed");
        Path notes = Files.createFile(root.resolve("traces/notes.evt"));

        new TraceDirectory(root).clear();
        recorder(root, 0, 1, 2).close();

        assertThat(calls()).containsExactly(2);
        assertThat(notes).exists();
        assertThat(Archive.open(root).outcome()).isEmpty();
    }

    @Test
    void anInterruptedThreadRecordsAndStaysInterrupted() throws IOException {
        Thread.currentThread().interrupt();
        recorder(root, 0, 1, MANY).close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(calls()).containsExactly(MANY);
    }

    @Test
    void aThreadThatHasEndedHoldsNoChunk() throws Exception {
        try (Recorder recorder = recorder(root, 0, 1, 1)) {
            for (int calls : new int[] {2, 3}) {
                Thread thread = new Thread(() -> call(recorder, calls));
                thread.start();
                thread.join();
            }
            assertThat(Files.size(new TraceDirectory(root).eventsOf(0, 1))).isLessThan(100);
        }
        assertThat(calls()).containsExactly(1, 2, 3);
    }

    @Test
    void closingWhileAnotherThreadRecordsLeavesWholeEvents() throws Exception {
        Recorder recorder = recorder(root, 0, 1, 0);
        CountDownLatch busy = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            for (int batch = 0; batch < 1000 && recorder.isOn(); batch++) {
                call(recorder, 1000);
                busy.countDown();
            }
        });
        thread.start();
        busy.await();
        recorder.close();
        thread.join();

        assertThat(calls().get(0)).isGreaterThanOrEqualTo(1000);
    }

    @Test
    void aFileThatCannotBeWrittenEndsTheRecordingButNotTheProgram() throws Exception {
        try (Recorder recorder = recorder(root, 0, 1, 7)) {
            Files.createDirectory(new TraceDirectory(root).eventsOf(0, 1));
            Thread thread = new Thread(() -> call(recorder, 1));
            thread.start();
            thread.join();

            assertThat(recorder.isOn()).isFalse();
            call(recorder, 1);
        }
        assertThat(calls()).containsExactly(7);
        assertThat(endings()).containsExactly(Ending.RECORDING_FAILED);
    }

    @Test
    @Tag("otf2")
    void theReferenceLibraryReadsManyChunksAndAbsentRanks(@TempDir Path output) throws Exception {
        Recorder recorder = recorder(root, 0, 3, MANY);
        for (int i = 0; i < 400; i++) {
            recorder.define(new Routine(i + "\0" + "x".repeat(Definition.MAX_NAME_CHARS), Role.CODE));
        }
        recorder.define(new Ranks(Collections.nCopies(200_000, 1)));
        recorder(root, 1, 3, MANY).location().enterCall(CALL, true);
        recorder.abort();

        Process print = new ProcessBuilder("otf2-print", "-Werror", root + "/traces.otf2")
                .redirectOutput(output.resolve("out").toFile())
                .redirectError(output.resolve("err").toFile())
                .start();
        assertThat(print.waitFor()).isZero();
        assertThat(output.resolve("err")).isEmptyFile();
        assertThat(Files.readAllLines(output.resolve("out")).stream()
                        .filter(line -> line.matches("LEAVE .*MPI_Probe.*"))
                        .count())
                .isEqualTo(2L * MANY + 1);
    }
}
