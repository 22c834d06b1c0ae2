package io.tutti;

import static io.tutti.Embedded.onEach;

import io.aeron.Aeron;
import io.aeron.driver.MediaDriver;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.IntOp;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSystem;

/** Programs that embed Tutti, each in a JVM of its own. They print what {@link HostTest} then judges. */
public final class Hosts {
    private static final String SECRET = "open sesame";
    private static final Path MEMORY = Path.of(System.getProperty("tutti.shared-memory-directory"));

    private Hosts() {}

    public static void main(String[] arguments) throws Exception {
        Hosts.class.getMethod(arguments[0]).invoke(null);
    }

    private static Mpi join(int rank, int size, String transport, String address) {
        return Mpi.joining(rank, size).withSetting("transport", transport).join(address, SECRET);
    }

    /** Uses a bit of everything, and returns the sum of the ranks. */
    private static int work(int rank, int size, String transport, String address) {
        try (Mpi mpi = join(rank, size, transport, address)) {
            Communicator world = mpi.world();
            int next = (rank + 1) % size;
            int previous = (rank + size - 1) % size;
            world.sendReceiveReplace(Buffer.of(new int[100_000]), next, 0, previous, 0);
            ValueRequest<String> word = world.nonBlocking().receiveObject(String.class, previous, 1);
            CompletableFuture<String> heard = word.valueStage().toCompletableFuture();
            world.sendObject(String.valueOf(next), next, 1);
            try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 16)) {
                window.fence();
            }
            return world.allreduce(Integer.parseInt(heard.join()), IntOp.of(Integer::sum));
        }
    }

    public static void withoutAccess() {
        for (Runnable entrance : List.<Runnable>of(
                Mpi::init, () -> Mpi.joining(0, 1).join(text -> new String[] {text}), () -> Buffer.of(new int[1]))) {
            try {
                entrance.run();
            } catch (RuntimeException | ExceptionInInitializerError e) {
                System.out.println((e instanceof Error ? e.getCause() : e).getMessage());
            }
        }
    }

    public static void onVirtualThreads() throws ReflectiveOperationException {
        Executor virtual = (Executor)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        String address = Embedded.freeAddress();
        for (String transport : List.of("ring", "udp")) {
            System.out.println(onEach(virtual, 4, rank -> work(rank, 4, transport, address)));
        }
        try (Mpi mpi = Mpi.init()) {
            Function<Integer, Integer> swap = thread -> {
                int[] token = {thread};
                mpi.world().sendReceiveReplace(Buffer.of(token), 0, thread, 0, 499 - thread);
                return token[0] + thread;
            };
            System.out.println(
                    onEach(virtual, 500, swap::apply).stream().distinct().toList());
        }
    }

    /** Has a Pekko and an Aeron of its own, which the system properties are meant for. */
    public static void withItsOwnLibraries() throws Exception {
        ActorSystem actors = ActorSystem.create("host");
        try (MediaDriver driver = MediaDriver.launch();
                Aeron aeron = Aeron.connect()) {
            List<Object> before = setUp();
            System.out.println("joining");
            String address = Embedded.freeAddress();
            // With so short a deadline its watch ticks meanwhile, which must be silent too.
            try (Mpi watchful = Mpi.joining(0, 1)
                    .withSetting("deadline", "1s")
                    .withDeadline(Duration.ofMinutes(1))
                    .join(new Embedded.Engine(1))) {
                for (String transport : List.of("udp", "ipc")) {
                    System.out.println(onEach(2, rank -> work(rank, 2, transport, address)));
                }
                watchful.world()
                        .nonBlocking()
                        .receive(Buffer.of(new int[1]), 0, 0)
                        .await(Duration.ofMillis(400));
                watchful.world().send(Buffer.of(new int[1]), 0, 0);
            }
            System.out.println("set-up unchanged: " + setUp().equals(before));
            System.out.println(
                    "actors: " + actors.settings().config().getString("pekko.actor.default-dispatcher.executor")
                            + ", running: " + !actors.whenTerminated().isCompleted());
            System.out.println("aeron: " + driver.context().ipcMtuLength() + ", running: "
                    + !aeron.addPublication("aeron:ipc", 1).isClosed());
        } finally {
            actors.terminate();
        }
    }

    private static List<Object> setUp() throws ReflectiveOperationException {
        Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
        hooks.setAccessible(true);
        Map<Object, Object> properties = new TreeMap<>(System.getProperties());
        // The JDK sets it when it is first asked for the time zone.
        properties.remove("user.timezone");
        return List.of(properties, ((Map<?, ?>) hooks.get(null)).size());
    }

    /** Loads Tutti as an engine loads a job, on a thread that outlives it. */
    public static void withAClassLoaderForTheJob() throws Exception {
        WeakReference<ClassLoader> loader = runInOwnLoader("openAndClose");
        // Java 17 holds on to a class of whichever record it has last linked these methods for.
        record Last(String text) {}
        Objects.hash(new Last("").equals(new Last("")), new Last("").toString(), new Last(""));
        for (int collections = 0;
                collections < 50 && (loader.get() != null || mappings().count() > 0);
                collections++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println("windows: " + mappings().toList());
        System.out.println("class loader collected: " + (loader.get() == null));
    }

    public static void withARankThatLacksPekko() throws Exception {
        String address = Embedded.freeAddress();
        CompletableFuture<String> other = Embedded.start(() -> failureToJoin(0, address));
        try (URLClassLoader loader = loaderOf(entry -> !entry.contains("pekko"))) {
            Object own = loader.loadClass(Hosts.class.getName())
                    .getMethod("failureToJoin", int.class, String.class)
                    .invoke(null, 1, address);
            System.out.println(other.join() + "\n" + own);
        }
        for (Thread thread : threadsOfTutti()) {
            thread.join(5000);
        }
        System.out.println("threads: " + threadsOfTutti());
    }

    private static List<Thread> threadsOfTutti() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("tutti"))
                .toList();
    }

    public static String failureToJoin(int rank, String address) {
        try (Mpi mpi = join(rank, 2, "ring", address)) {
            return "joined " + mpi;
        } catch (RuntimeException | LinkageError e) {
            return e.toString();
        }
    }

    private static URLClassLoader loaderOf(Predicate<String> takesEntry) throws IOException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (takesEntry.test(entry)) {
                path.add(Path.of(entry).toUri().toURL());
            }
        }
        return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static WeakReference<ClassLoader> runInOwnLoader(String program) throws Exception {
        try (URLClassLoader loader = loaderOf(entry -> true)) {
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass(Hosts.class.getName()).getMethod(program).invoke(null);
            Thread.currentThread().setContextClassLoader(null);
            return new WeakReference<>(loader);
        }
    }

    public static void openAndClose() throws Exception {
        String address = Embedded.freeAddress();
        // The JDK keeps a few descriptors from its first use of sockets and of random numbers.
        onEach(2, rank -> work(rank, 2, "ring", address));
        List<String> before = holdings();
        CompletableFuture<Integer> other = Embedded.start(() -> runJobs(1, address));
        System.out.println("jobs: " + Math.min(runJobs(0, address), other.join()));
        List<String> left = holdings();
        for (int naps = 0; naps < 250 && !before.containsAll(left); naps++) {
            Thread.sleep(20);
            left = holdings();
        }
        left.removeIf(held -> before.contains(held) && !held.contains("tutti"));
        System.out.println("left: " + left);
    }

    /** The two ranks go from job to job at one address, and neither waits for the other to have closed. */
    private static int runJobs(int rank, String address) {
        int jobs = Stream.of("ring", "udp", "ipc")
                .mapToInt(link -> work(rank, 2, link, address))
                .sum();
        for (int job = jobs; job < 100; job++) {
            try (Mpi mpi = join(rank, 2, "ring", address)) {
                jobs += mpi.world().allreduce(rank, IntOp.SUM);
            }
        }
        return jobs;
    }

    /** Threads, descriptors, mappings and files. */
    private static List<String> holdings() throws IOException {
        List<String> held = new ArrayList<>();
        Thread.getAllStackTraces().keySet().forEach(thread -> held.add(thread.getName() + " " + thread.getId()));
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                held.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException closed) {
                // That of the listing itself.
            }
        }
        // A thread may still hold a closed window's memory, so only the collector can unmap it.
        mappings().filter(mapping -> !mapping.contains("tutti-window")).forEach(held::add);
        held.addAll(List.of(MEMORY.toFile().list()));
        return held;
    }

    private static Stream<String> mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.contains(MEMORY.toString()));
    }
}
