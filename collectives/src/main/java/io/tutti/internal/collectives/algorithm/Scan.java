package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;

/** Prefix reductions. Costs are for p ranks, n bytes, latency α, and β to move and γ to combine a byte. */
final class Scan {
    private Scan() {}

    /** Groups of 1, 2, 4... ranks swap totals, and a lower group's joins the result: ⌈lg p⌉ (α + (β + 2 γ) n). */
    static void doubling(TeamCall call) {
        Team team = call.team();
        BufferRange out = call.out();
        BufferRange total = call.in();
        BufferRange prefix = call.planKey().collective() == Collective.SCAN ? call.in() : null;
        BufferRange incoming = team.rank() > 0 || team.size() > 2 ? team.scratchLike(out) : BufferRange.EMPTY;
        BufferRange totals = team.size() > 2 ? team.scratchLike(out) : BufferRange.EMPTY;
        for (int width = 1; width < team.size(); width *= 2) {
            int partner = team.rank() ^ width;
            if (partner >= team.size()) {
                continue;
            }
            boolean upper = partner < team.rank();
            if (2L * width >= team.size()) {
                // After the last round nobody needs a total.
                team.pass(total, Math.min(partner, team.rank()), incoming, Math.max(partner, team.rank()));
            } else {
                team.swap(total, incoming, partner);
                team.combine(upper ? incoming : total, upper ? total : incoming, totals);
                total = totals;
            }
            if (upper) {
                if (prefix == null) {
                    team.copy(incoming, out);
                } else {
                    team.combine(incoming, prefix, out);
                }
                prefix = out;
            }
        }
        if (prefix != null) {
            team.copy(prefix, out);
        }
    }
}
