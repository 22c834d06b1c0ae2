package io.tutti.internal.runtime.control;

import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ranks that meet through an all-gather function of the application. Each card is labelled with its seat, so neither
 * the order of the answers matters, nor one that a duplicate or a stale rank has slipped in.
 */
public final class HostExchange implements Exchange {
    private static final Pattern LABELLED =
            Pattern.compile("(\\d{1,10}) (\\d{1,4}) (\\d{1,4}) (\\S+) (.*)", Pattern.DOTALL);

    private record Entry(long attempt, int rank, int size, String author, String card) {}

    private final Seat seat;
    private final Function<String, Callable<String[]>> host;
    private final String author = UUID.randomUUID().toString();

    /** Who holds each seat, from the first round on. */
    private final Map<Integer, String> holders = new TreeMap<>();

    public HostExchange(Seat seat, Function<String, Callable<String[]>> host) {
        this.seat = seat;
        this.host = host;
    }

    @Override
    public int rank() {
        return seat.rank();
    }

    @Override
    public List<String> allgather(String card) throws IOException {
        Map<Integer, String> cards = new TreeMap<>();
        for (Entry entry : gather(seat.attempt() + " " + seat.rank() + " " + seat.size() + " " + author + " " + card)) {
            if (entry.attempt > seat.attempt()) {
                throw new IOException(Seat.stale(seat.attempt(), (int) entry.attempt));
            }
            if (entry.attempt == seat.attempt()
                    && holders.computeIfAbsent(entry.rank, free -> entry.author).equals(entry.author)) {
                if (entry.size != seat.size()) {
                    throw new IOException(
                            "rank %d expects %d ranks, not %d".formatted(entry.rank, entry.size, seat.size()));
                }
                cards.put(entry.rank, entry.card);
            }
        }
        Optional<String> absence = seat.absence(cards::containsKey);
        if (absence.isPresent()) {
            throw new IOException(absence.get() + ": the all-gather function returned nothing of theirs");
        }
        if (!author.equals(holders.get(seat.rank()))) {
            throw new IOException(Seat.taken(seat.rank()));
        }
        return List.copyOf(cards.values());
    }

    private List<Entry> gather(String text) throws IOException {
        String[] answers = ask(text);
        if (answers == null) {
            throw new IOException("the all-gather function returned null");
        }
        List<Entry> entries = new ArrayList<>();
        for (String answer : answers) {
            Matcher parts = LABELLED.matcher(String.valueOf(answer));
            if (parts.matches()) {
                entries.add(new Entry(
                        Long.parseLong(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3)),
                        parts.group(4),
                        parts.group(5)));
            }
        }
        return entries;
    }

    /** On another thread, so that the deadline holds even for a function that ignores interrupts. */
    private String[] ask(String text) throws IOException {
        FutureTask<String[]> call = new FutureTask<>(host.apply(text));
        Daemons.named("tutti-join").newThread(call).start();
        try {
            return call.get(seat.deadline().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IOException("the all-gather function threw " + e.getCause(), e.getCause());
        } catch (TimeoutException e) {
            throw new IOException("the all-gather function did not return " + seat.withinDeadline(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the thread was interrupted");
        } finally {
            call.cancel(true);
        }
    }
}
