package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.join.HostExchange;
import io.tutti.internal.control.join.Rendezvous;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.data.JvmAccess;
import io.tutti.internal.runtime.LibraryVersions;
import io.tutti.internal.runtime.bootstrap.Bootstraps;
import io.tutti.internal.runtime.bootstrap.PeerJoin;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How an application joins a job from code, with no launcher. It is immutable.
 *
 * <pre>{@code
 * try (Mpi mpi = Mpi.joining(rank, size).withAttempt(attempt).join("node0:7000", secret)) {
 *     mpi.world().barrier();
 * }
 * }</pre>
 *
 * A JVM may hold any number of ranks, of one job or of several. Each joins on a thread of its own.
 */
public final class Joining {
    static final Duration MAX_DEADLINE = Duration.ofDays(365);

    /** The application's own way to let all ranks swap a text, such as Spark's {@code BarrierTaskContext.allGather}. */
    @FunctionalInterface
    public interface Allgather {
        /** Returns the texts of all ranks, this one's included, in any order. No one else may see them. */
        String[] allgather(String text) throws Exception;
    }

    private interface Opener {
        Bootstrap open(JoinRequest place, Settings settings) throws IOException;
    }

    private final int rank;
    private final int size;
    private final int attempt;
    private final @Nullable Duration deadline;
    private final Map<String, String> settings;

    Joining(int rank, int size, int attempt, @Nullable Duration deadline, Map<String, String> settings) {
        this.rank = rank;
        this.size = size;
        this.attempt = attempt;
        this.deadline = deadline;
        this.settings = settings;
    }

    /** Says how often the application has restarted the job; 0 by default. Ranks of earlier attempts are refused. */
    public Joining withAttempt(int number) {
        if (number < 0) {
            throw new MpiException(ErrorClass.ARG, "the attempt is " + number + ", but attempts count from 0");
        }
        return new Joining(rank, size, number, deadline, settings);
    }

    /** Limits how long a rank waits for the others to come. The default is the setting {@code join-deadline}. */
    public Joining withDeadline(Duration limit) {
        if (Arguments.present(limit, "deadline").isNegative() || limit.isZero()) {
            throw new MpiException(ErrorClass.ARG, "the deadline is " + limit + ", but it must be positive");
        }
        return new Joining(rank, size, attempt, limit.compareTo(MAX_DEADLINE) < 0 ? limit : MAX_DEADLINE, settings);
    }

    /** Chooses a setting, such as {@code transport}, for this rank alone. It wins over those of the process. */
    public Joining withSetting(String name, String value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(Arguments.present(name, "name of the setting"), Arguments.present(value, "value of " + name));
        return new Joining(rank, size, attempt, deadline, more);
    }

    /**
     * Meets the other ranks at an address, and returns once all have come. They may come in any order.
     *
     * @param address {@code host:port}, where rank 0 will listen
     * @param secret the same on all ranks, and known to no one else
     */
    public Mpi join(String address, String secret) {
        checkAddress(address, secret);
        return open((place, all) -> Bootstraps.join(
                new Rendezvous(parseAddress(address, secret), place, rank == 0, all.get(Settings.ENCRYPTION)), all));
    }

    static void checkAddress(String address, String secret) {
        Arguments.present(address, "address");
        if (Arguments.present(secret, "secret").isBlank()) {
            throw new MpiException(ErrorClass.ARG, "the secret is empty");
        }
    }

    static ControlAddress parseAddress(String address, String secret) throws IOException {
        return new ControlAddress(Network.parseEndpoint(address.strip()), secret.strip());
    }

    /**
     * Meets the other ranks through the application, and returns once all have come. The function is called once, or
     * twice if the ranks are on several nodes. It runs on a thread of its own that is interrupted at the deadline.
     */
    public Mpi join(Allgather allgather) {
        Arguments.present(allgather, "function");
        return open((place, all) ->
                PeerJoin.join(new HostExchange(place, text -> () -> allgather.allgather(text)), all));
    }

    Duration deadline() {
        return deadline != null ? deadline : Settings.ofProcess().with(settings).get(Settings.JOIN_DEADLINE);
    }

    private Mpi open(Opener opener) {
        JvmAccess.check();
        LibraryVersions.check();
        Settings all = Settings.ofProcess().with(settings);
        JoinRequest place = new JoinRequest(
                rank, size, attempt, Objects.requireNonNullElse(deadline, all.get(Settings.JOIN_DEADLINE)));
        try {
            return new Mpi(opener.open(place, all), all, null);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "rank " + rank + " cannot join the job: " + e.getMessage(), e);
        }
    }
}
