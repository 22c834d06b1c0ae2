// The sections of the page.

const orDash = format => value => (value ? format(value) : "–");

function showSummary(trace, details) {
    const { lanes } = trace,
        life = sum(lanes, lane => lane.life),
        waiting = sum(lanes, lane => lane.waiting),
        sent = sum(trace.traffic, pair => pair.bytes);
    document.title = `${legible(trace.name)} · Tutti report`;
    byId("name").append(legible(trace.name));
    const figures = [
        ["Ranks", formatCount(trace.ranks)],
        ["Duration", formatTime(trace.duration)],
        [
            "In MPI",
            formatShare(
                sum(lanes, lane => lane.inCalls),
                life,
            ),
            "Of all threads' time, without MPI_Init and MPI_Finalize",
        ],
        ["Waiting", formatShare(waiting, life), "Of all threads' time: in MPI, for a rank that was late"],
        ["Messages", formatCount(sum(trace.traffic, pair => pair.messages)), "Point to point"],
        ["Sent", abbreviateBytes(sent), `${formatBytes(sent)}, point to point`],
        ["Events", formatCount(trace.events)],
    ];
    byId("figures").append(
        ...figures.map(([term, value, hint]) =>
            withHint(element("div", {}, element("dt", {}, term), element("dd", {}, value)), hint),
        ),
    );
    byId("notes").append(...trace.notes.map(note => element("li", {}, legible(note))));
    const rankLink = (words, rank) =>
        Object.assign(
            link(() => details.visitRank(rank), words),
            { title: "Show this rank in the timeline" },
        );
    const parts = trace.headline.join(" ").split(/\b(rank \d+)/i);
    byId("failure").append(...parts.map((part, i) => (i % 2 ? rankLink(part, Number(part.split(" ")[1])) : part)));
    byId("failure").hidden = trace.headline.length === 0;

    const [costliest] = trace.used
        .filter(region => region.isCall && region.category !== "LIFECYCLE")
        .sort((a, b) => b.time - a.time);
    const most = largest(trace.caused, Number),
        culprit = trace.caused.indexOf(most),
        finding = byId("finding");
    finding.replaceChildren(costliest ? "" : "The trace holds no MPI calls between init and finalize.");
    if (costliest) {
        finding.append(
            element("b", {}, nameOf(costliest)),
            ` is the costliest call, with ${formatShare(costliest.time, life)} of the time after init. `,
        );
    }
    // Beside waits that never ended, which the headline explains, a lesser culprit would only mislead.
    if (most > sum(trace.waits, wait => (wait.cause === NEVER_CAME ? wait.time : 0))) {
        const direct = sum(trace.waits, wait => (wait.culprit === culprit ? wait.time : 0));
        finding.append(
            element("b", {}, rankLink(`Rank ${culprit}`, culprit)),
            ` was waited for most: ${formatTime(most)}, or ${formatShare(most, waiting)} of all waiting`,
            most > direct ? ", directly or through others." : ".",
        );
    }
}

function showLegend(trace) {
    const used = new Set(trace.used.map(region => CATEGORIES[region.category]));
    const keys = [
        ...Object.values(CATEGORIES).filter(category => used.has(category)),
        { label: "Waiting for a late rank", colour: WAITING },
        { label: "Outside MPI", colour: "var(--outside)" },
        ...(trace.lanes.some(lane => lane.pauses.length > 0) ? [{ label: "Measurement off", colour: "none" }] : []),
        ...(trace.lanes.some(lane => "endedAt" in lane) ? [{ label: "Ends early", colour: "var(--ink)" }] : []),
    ];
    byId("legend").append(...keys.map(({ label, colour }) => element("li", {}, swatch(colour), label)));
}

/** A small bar chart of a region's time on each rank. A bar for several ranks shows the highest. */
function rankChart(trace, region) {
    const WIDTH = 128,
        HEIGHT = 16,
        canvas = element("canvas", { role: "img", ariaLabel: "Time by rank" }),
        pen = penFor(canvas, WIDTH, HEIGHT);
    const times = new Array(trace.ranks).fill(0),
        step = WIDTH / trace.ranks;
    region.ranks.rank.forEach((rank, i) => (times[rank] = region.ranks.time[i]));
    const most = largest(times, Number);
    pen.fillStyle = region.colour;
    times.forEach((time, rank) => {
        const height = time && Math.max(1, (HEIGHT * time) / most);
        pen.fillRect(Math.floor(rank * step), HEIGHT - height, Math.max(1, Math.floor(step) - 1), height);
    });
    const describeBar = x => {
        const rank = clamp(Math.floor(x / step), 0, trace.ranks - 1);
        return [
            `Rank ${rank}: ${formatTime(times[rank])}`,
            `Mean ${formatTime(region.time / trace.ranks)}, most ${formatTime(most)} on rank ${times.indexOf(most)}`,
        ];
    };
    explain(canvas, describeBar, { columns: trace.ranks, centre: rank => [(rank + 0.5) * step, HEIGHT / 2] });
    return canvas;
}

function showCalls(trace, timeline, details) {
    const most = largest(trace.used, region => region.time) || 1;
    const part = (time, colour) => element("span", { style: `width: ${(100 * time) / most}%; background: ${colour}` });
    const bar = (_, region) =>
        element(
            "div",
            { className: "bar" },
            part(region.waiting, WAITING),
            part(region.time - region.waiting, region.colour),
        );
    const picker = (_, region) => {
        const button = link(
            () => {
                byId("calls").querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
                timeline.pickOut(timeline.picked === region ? null : region);
                button.ariaPressed = timeline.picked === region;
            },
            swatch(region.colour),
            nameOf(region),
        );
        return Object.assign(button, { ariaPressed: timeline.picked === region });
    };
    const longest = (time, region) =>
        visitor(trace, details, formatTime(time), (lane, row, i) => (row.region[i] === region.id ? row.length[i] : 0));
    showTable(
        byId("calls"),
        trace.used,
        [
            { title: "Call or region", left: true, value: region => region.name, show: picker },
            { title: "Count", value: region => region.count, show: formatCount },
            { title: "Time", value: region => region.time, show: formatTime },
            { title: "", left: true, show: bar },
            {
                title: "Own",
                hint: "Without the calls and regions inside it",
                value: region => region.own,
                show: formatTime,
            },
            {
                title: "Waiting",
                hint: "For a rank that was late",
                value: region => region.waiting,
                show: orDash(formatTime),
            },
            { title: "Mean", value: region => region.mean, show: formatTime },
            { title: "Longest", value: region => region.longest, show: longest },
            { title: "Bytes", hint: "Sent and received", value: region => region.bytes, show: orDash(formatBytes) },
            { title: "Time by rank", left: true, show: (_, region) => rankChart(trace, region) },
        ],
        { sortBy: "Time", rows: 12 },
    );
}

/** A link to the span with the best score. */
function visitor(trace, details, text, score) {
    const button = link(() => {
        const span = bestSpan(trace, score);
        if (span) details.visit(span);
        else button.replaceWith(`${text} (not in the timeline)`);
    }, text);
    return Object.assign(button, { title: "Show the longest one in the timeline" });
}

/** Fills a menu, and calls `show` with the choice now and whenever it or the theme changes. */
function offer(menu, choices, first, show) {
    menu.append(...choices.map(choice => element("option", { selected: choice === first }, choice.label)));
    menu.onchange = () => show(choices[menu.selectedIndex]);
    menu.onchange();
    onThemeChange(menu.onchange);
}

function showTraffic(trace) {
    const messages = { count: "messages", bytes: "bytes", noun: "Messages", kind: "point-to-point messages" };
    const accesses = { count: "accesses", bytes: "accessBytes", noun: "Operations", kind: "one-sided operations" };
    const measures = [
        { label: "Bytes in messages", ...messages, inBytes: true },
        { label: "Number of messages", ...messages },
        { label: "One-sided bytes", ...accesses, inBytes: true },
        { label: "One-sided operations", ...accesses },
    ];
    const first = measures.find(({ count, bytes, inBytes }) =>
        trace.traffic.some(pair => pair[inBytes ? bytes : count]),
    );
    offer(byId("traffic-measure"), measures, first, ({ count, bytes, inBytes, noun, kind }) => {
        const pairs = trace.traffic.filter(pair => pair[count]);
        showMatrix(byId("traffic-matrix"), {
            ranks: trace.ranks,
            entries: pairs.map(pair => ({ row: pair.from, column: pair.to, value: pair[inBytes ? bytes : count] })),
            rowTitle: "From rank",
            columnTitle: "To rank",
            colours: "traffic",
            format: inBytes ? formatBytes : formatCount,
            abbreviate: inBytes ? abbreviateBytes : formatCount,
            describe: (from, to) => `From ${from} to ${to}`,
            empty: `No ${kind}. The bytes of collectives are under “Time per call”.`,
        });
        showTable(
            byId("traffic"),
            pairs,
            [
                { title: "From", left: true, value: pair => pair.from },
                { title: "To", left: true, value: pair => pair.to },
                { title: noun, value: pair => pair[count], show: formatCount },
                { title: "Bytes", value: pair => pair[bytes], show: formatBytes },
                { title: "Mean size", value: pair => pair[bytes] / pair[count], show: formatBytes },
            ],
            { sortBy: inBytes ? "Bytes" : noun, rows: 8 },
        );
    });
}

function showWaits(trace, details) {
    const causes = ["All causes", "Late senders", "Late receivers", "Late at collectives", "Never came"];
    const choices = causes.map((words, i) => {
        const waits = trace.waits.filter(wait => i === 0 || wait.cause === i - 1);
        return { waits, label: `${words}: ${formatTime(sum(waits, wait => wait.time))}` };
    });
    const longest = (time, wait) =>
        visitor(trace, details, formatTime(time), (lane, row, i) =>
            lane.rank === wait.waiter &&
            row.region[i] === wait.region &&
            row.culprit[i] === wait.culprit &&
            row.cause[i] === wait.cause
                ? row.wait[i]
                : 0,
        );
    offer(byId("waits-measure"), choices, choices[0], ({ waits }) => {
        showMatrix(byId("waits-matrix"), {
            ranks: trace.ranks,
            entries: waits.map(wait => ({ row: wait.waiter, column: wait.culprit, value: wait.time })),
            rowTitle: "Waiting rank",
            columnTitle: "Late rank",
            colours: "waits",
            format: formatTime,
            describe: (waiter, culprit) => `Spent by ${waiter} waiting for ${culprit}`,
            empty: "No such waiting was found.",
        });
        const regionOf = wait => trace.regions[wait.region];
        showTable(
            byId("waits"),
            waits,
            [
                { title: "Rank", left: true, value: wait => wait.waiter },
                { title: "Waited for", left: true, value: wait => wait.culprit },
                {
                    title: "In",
                    left: true,
                    value: wait => regionOf(wait).name,
                    show: (_, wait) => nameOf(regionOf(wait)),
                },
                { title: "Cause", left: true, value: wait => CAUSES[wait.cause] },
                { title: "Calls", value: wait => wait.count, show: formatCount },
                { title: "Time", value: wait => wait.time, show: longest },
            ],
            { sortBy: "Time", rows: 8 },
        );
    });
}

loadTrace()
    .then(trace => {
        document.querySelector("main").hidden = false;
        const timeline = new Timeline(trace),
            details = new Details(timeline);
        showSummary(trace, details);
        showLegend(trace);
        timeline.showWork();
        controlTimeline(timeline, details);
        showCalls(trace, timeline, details);
        showTraffic(trace);
        showWaits(trace, details);
    })
    .catch(problem => byId("finding").replaceChildren(`This report cannot be shown: ${problem}`));
