package io.tutti.internal.collectives.simulation;

import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Step;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/**
 * Runs all ranks' plans without I/O, as strictly as the model allows: no send is buffered, ranks and deliveries take
 * turns at random, and a transfer counts as in flight until its rank has waited for it.
 */
public final class Simulator {
    private final List<Rank> ranks = new ArrayList<>();
    private final Map<Long, Deque<Transfer>> unmatched = new HashMap<>();
    private final List<Runnable> ready = new ArrayList<>();
    private final SplittableRandom random;
    private final IntBinaryOperator operator;

    /** Without an operator on ints, no data moves and only costs are counted. */
    public Simulator(long seed, IntBinaryOperator operator) {
        random = new SplittableRandom(seed);
        this.operator = operator;
    }

    /** Adds the next rank. An area that its call lacks is null; {@code peers} maps its peers to simulated ranks. */
    public void add(Plan plan, byte[] input, byte[] output, boolean outputReadOnly, IntUnaryOperator peers) {
        ranks.add(new Rank(ranks.size(), plan, input, output, outputReadOnly, peers));
    }

    public void run() {
        ready.addAll(ranks);
        while (!ready.isEmpty()) {
            Collections.swap(ready, random.nextInt(ready.size()), ready.size() - 1);
            ready.remove(ready.size() - 1).run();
        }
        for (Rank rank : ranks) {
            rank.check(rank.phase == rank.plan.phases().size(), "deadlock");
        }
    }

    /** The longest chain of messages, each sent after the one before had arrived. */
    public int rounds() {
        return ranks.stream().mapToInt(rank -> rank.clock).max().orElseThrow();
    }

    public long bytesSent() {
        return ranks.stream().mapToLong(rank -> rank.bytesSent).sum();
    }

    private static final class Transfer {
        Rank owner;
        int step;
        BufferRange slot;
        boolean sends;
        boolean done;
        int clock;
    }

    private final class Rank implements Runnable {
        final int id;
        final Plan plan;
        final byte[][] areas;
        final boolean outputReadOnly;
        final IntUnaryOperator peers;
        final List<Transfer> inFlight = new ArrayList<>();
        int phase;
        int next;
        boolean blocked;
        int clock;
        long bytesSent;

        Rank(int id, Plan plan, byte[] input, byte[] output, boolean outputReadOnly, IntUnaryOperator peers) {
            this.id = id;
            this.plan = plan;
            this.outputReadOnly = outputReadOnly;
            this.peers = peers;
            areas = new byte[][] {input, output, new byte[operator == null ? 0 : (int) plan.scratchBytes()]};
            Arrays.fill(areas[2], (byte) 0x5B);
        }

        @Override
        public void run() {
            while (phase < plan.phases().size()) {
                List<Step> steps = plan.phases().get(phase).schedule().steps();
                blocked = !execute(next < steps.size() ? steps.get(next) : new Step.AwaitAll());
                if (blocked) {
                    return;
                }
                if (++next > steps.size()) {
                    phase++;
                    next = 0;
                }
            }
        }

        boolean execute(Step step) {
            if (step instanceof Step.Send send) {
                start(send.slot(), send.peer(), true);
            } else if (step instanceof Step.Receive receive) {
                start(receive.slot(), receive.peer(), false);
            } else if (step instanceof Step.Share share) {
                check(share.slot().length() <= Step.Share.MAX_BYTES, "shares too much");
                share.peers().forEach(peer -> start(share.slot(), peer, true));
            } else if (step instanceof Step.Copy copy) {
                check(!copy.from().overlaps(copy.to()), "copies between overlapping slots");
                touch(copy.from(), false);
                touch(copy.to(), true);
                move(this, copy.from(), copy.to());
            } else if (step instanceof Step.Combine combine) {
                combine(combine.left(), combine.right(), combine.out());
            } else {
                return await(step instanceof Step.Await await ? await.step() : -1);
            }
            return true;
        }

        boolean await(int step) {
            for (Transfer transfer : inFlight) {
                if (step < 0 || transfer.step == step) {
                    if (!transfer.done) {
                        return false;
                    }
                    clock = Math.max(clock, transfer.clock);
                }
            }
            boolean waited = inFlight.removeIf(transfer -> step < 0 || transfer.step == step);
            check(waited || step < 0, "waits for no transfer");
            return true;
        }

        void start(BufferRange slot, int peer, boolean sends) {
            touch(slot, !sends);
            int other = peers.applyAsInt(peer);
            check(other != id && other >= 0 && other < ranks.size(), "has a bad peer");
            Transfer transfer = new Transfer();
            transfer.owner = this;
            transfer.step = next;
            transfer.slot = slot;
            transfer.sends = sends;
            transfer.clock = clock;
            inFlight.add(transfer);
            bytesSent += sends ? slot.length() : 0;
            long link = sends ? (long) id * ranks.size() + other : (long) other * ranks.size() + id;
            Deque<Transfer> queue = unmatched.computeIfAbsent(link, key -> new ArrayDeque<>(2));
            if (queue.isEmpty() || queue.peek().sends == sends) {
                queue.add(transfer);
            } else {
                Transfer match = queue.remove();
                ready.add(() -> deliver(sends ? transfer : match, sends ? match : transfer));
            }
        }

        void combine(BufferRange left, BufferRange right, BufferRange out) {
            for (BufferRange operand : List.of(left, right)) {
                check(operand.length() == out.length(), "combines slots of different lengths");
                check(operand.equals(out) || !operand.overlaps(out), "combines overlapping slots");
                touch(operand, false);
            }
            touch(out, true);
            if (operator != null) {
                check((left.offset() | right.offset() | out.offset() | out.length()) % 4 == 0, "cuts an element");
                ByteBuffer lefts = view(left);
                ByteBuffer rights = view(right);
                for (ByteBuffer outs = view(out); outs.hasRemaining(); ) {
                    outs.putInt(operator.applyAsInt(lefts.getInt(), rights.getInt()));
                }
            }
        }

        ByteBuffer view(BufferRange slot) {
            return ByteBuffer.wrap(areas[slot.area().ordinal()], (int) slot.offset(), (int) slot.length());
        }

        void move(Rank source, BufferRange from, BufferRange to) {
            check(from.length() == to.length(), "gets another length than was sent");
            if (operator != null && from.length() > 0) {
                view(to).put(source.view(from));
            }
        }

        void touch(BufferRange slot, boolean writes) {
            if (slot.length() == 0) {
                return;
            }
            byte[] area = areas[slot.area().ordinal()];
            check(
                    operator == null || (area != null && slot.offset() + slot.length() <= area.length),
                    "leaves its area");
            boolean readOnly = slot.area() == BufferArea.INPUT || (slot.area() == BufferArea.OUTPUT && outputReadOnly);
            check(!writes || !readOnly, "writes the user's input");
            for (Transfer transfer : inFlight) {
                check(!(writes || !transfer.sends) || !transfer.slot.overlaps(slot), "touches bytes in flight");
            }
        }

        void check(boolean condition, String fault) {
            if (!condition) {
                throw new AssertionError(
                        "rank %d, phase %d, step %d: %s in %s".formatted(id, phase, next, fault, plan));
            }
        }
    }

    private void deliver(Transfer send, Transfer receive) {
        receive.owner.move(send.owner, send.slot, receive.slot);
        receive.clock = send.clock + 1;
        for (Transfer transfer : List.of(send, receive)) {
            transfer.done = true;
            if (transfer.owner.blocked) {
                transfer.owner.blocked = false;
                ready.add(transfer.owner);
            }
        }
    }
}
