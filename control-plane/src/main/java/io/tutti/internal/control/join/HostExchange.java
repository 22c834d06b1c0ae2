package io.tutti.internal.control.join;

import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import java.util.stream.IntStream;

/**
 * Ranks that meet through an all-gather function of the application. Each card is labelled with its place, so neither
 * the order of the answers matters, nor one that a duplicate or a stale rank has slipped in.
 */
public final class HostExchange implements Exchange {
    private static final Pattern LABELLED =
            Pattern.compile("(\\d{1,10}) (\\d{1,4}) (\\d{1,4}) (\\S+) (.*)", Pattern.DOTALL);

    private record Entry(long attempt, int rank, int size, String author, String card) {}

    private final JoinRequest place;
    private final Function<String, Callable<String[]>> host;
    private final String author = UUID.randomUUID().toString();

    /** Who holds each place, from the first round on. */
    private final Map<Integer, String> holders = new TreeMap<>();

    public HostExchange(JoinRequest place, Function<String, Callable<String[]>> host) {
        this.place = place;
        this.host = host;
    }

    @Override
    public JoinRequest place() {
        return place;
    }

    @Override
    public List<String> allgather(String card) throws IOException {
        Map<Integer, String> cards = new TreeMap<>();
        for (Entry entry :
                gather(place.attempt() + " " + place.rank() + " " + place.size() + " " + author + " " + card)) {
            if (entry.attempt > place.attempt()) {
                throw new IOException(JoinRequest.stale(place.attempt(), entry.attempt));
            }
            if (entry.attempt == place.attempt()
                    && holders.computeIfAbsent(entry.rank, free -> entry.author).equals(entry.author)) {
                if (entry.size != place.size()) {
                    throw new IOException(
                            "rank %d expects %d ranks, not %d".formatted(entry.rank, entry.size, place.size()));
                }
                cards.put(entry.rank, entry.card);
            }
        }
        List<Integer> absent = IntStream.range(0, place.size())
                .filter(rank -> !cards.containsKey(rank))
                .boxed()
                .toList();
        if (!absent.isEmpty()) {
            throw new IOException(JoinRequest.neverCame(absent, place.size())
                    + ": the all-gather function returned nothing of theirs");
        }
        if (!author.equals(holders.get(place.rank()))) {
            throw new IOException(JoinRequest.taken(place.rank()));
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
            return call.get(place.deadline().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IOException("the all-gather function threw " + e.getCause(), e.getCause());
        } catch (TimeoutException e) {
            throw new IOException("the all-gather function did not return " + JoinRequest.within(place.deadline()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the thread was interrupted");
        } finally {
            call.cancel(true);
        }
    }
}
