// The trace, as PageData.java wrote it, and searches in it.

async function loadTrace() {
    const text = atob(byId("data").textContent),
        bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const trace = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

    let userRegions = 0;
    trace.regions.forEach((region, id) => {
        region.id = id;
        region.name = legible(region.name);
        region.mean = region.time / region.count;
        region.isCall = region.category !== "USER";
        region.colour = region.isCall
            ? CATEGORIES[region.category].colour
            : USER_COLOURS[userRegions++ % USER_COLOURS.length];
    });
    trace.lanes.forEach((lane, i) => {
        const shared = [i - 1, i + 1].some(other => trace.lanes[other]?.rank === lane.rank);
        lane.thread = legible(lane.thread);
        lane.label = `Rank ${lane.rank}` + (shared ? ` · ${lane.thread}` : "");
        lane.pauses = lane.switches.flatMap((time, j) => (j % 2 ? [] : [[time, lane.switches[j + 1]]]));
        lane.rows.forEach(restoreTimes);
        [lane.calls, ...lane.regions] = lane.rows;
    });
    trace.used = trace.regions.filter(region => region.count > 0);
    const { messages } = trace;
    let clock = 0;
    messages.sent = Float64Array.from(messages.gap, gap => (clock += gap));
    messages.received = messages.sent.map((sent, i) => sent + messages.length[i]);
    trace.traffic = toObjects(trace.traffic);
    trace.waits = toObjects(trace.waits);
    return trace;
}

/** A row holds spans that do not overlap, in order. Each is stored as its length and the gap before it. */
function restoreTimes(row) {
    row.start = new Float64Array(row.gap.length);
    row.end = new Float64Array(row.gap.length);
    for (let i = 0, clock = 0; i < row.gap.length; i++) {
        row.start[i] = clock += row.gap[i];
        row.end[i] = clock += row.length[i];
    }
}

function toObjects(columns) {
    const objects = Object.values(columns)[0].map(() => ({}));
    for (const name in columns) columns[name].forEach((value, i) => (objects[i][name] = value));
    return objects;
}

/** The index of the row's first span that ends at `time` or later. */
function firstEndingAfter(row, time) {
    let low = 0,
        high = row.end.length;
    while (low < high) {
        const middle = (low + high) >> 1;
        if (row.end[middle] < time) low = middle + 1;
        else high = middle;
    }
    return low;
}

/** The index of the span at `time`, or else of one within `reach` of it, or else -1. */
function spanNear(row, time, reach) {
    const i = firstEndingAfter(row, time);
    if (row.start[i] <= time + reach) return i;
    return row.end[i - 1] >= time - reach ? i - 1 : -1;
}

/** The indexes of the messages that pass a test, but no more than `limit`. */
function findMessages({ messages }, limit, test) {
    const found = [];
    for (let i = 0; i < messages.sent.length && found.length < limit; i++) {
        if (test(i)) found.push(i);
    }
    return found;
}

/** The span for which `score(lane, row, index)` is highest and positive, if there is one. */
function bestSpan(trace, score) {
    let best = null;
    for (const lane of trace.lanes) {
        for (const row of lane.rows) {
            for (let index = 0; index < row.start.length; index++) {
                const points = score(lane, row, index);
                if (points > (best?.points ?? 0)) best = { lane, row, index, points };
            }
        }
    }
    return best;
}

function describeContent({ messages, comms }, i) {
    return `${formatBytes(messages.bytes[i])}, tag ${messages.tag[i]}, ${legible(comms[messages.comm[i]])}`;
}

function describeMessage(trace, i) {
    const { messages, lanes } = trace,
        took = messages.length[i];
    return [
        `Message from rank ${lanes[messages.from[i]].rank} to rank ${lanes[messages.to[i]].rank}`,
        describeContent(trace, i),
        `Sent at ${formatMoment(messages.sent[i], Math.max(1, took / 10))}` +
            (took >= 0 ? `, received ${formatTime(took)} later` : ", and by the receiver's clock received before"),
    ];
}

function describeLane(lane) {
    const share = part => `${formatTime(part)} (${formatShare(part, lane.life)})`;
    return [
        `Rank ${lane.rank}, thread ${lane.thread}`,
        lane.host && `On ${legible(lane.host)}`,
        `In MPI: ${share(lane.inCalls)}. Waiting: ${share(lane.waiting)}.`,
        lane.ending && legible(lane.ending),
    ];
}

function describeSpan(trace, { lane, row, index }) {
    const { messages, lanes } = trace,
        start = row.start[index],
        end = row.end[index],
        SHOWN = 4;
    const within = (laneIndex, time) => lanes[laneIndex] === lane && time >= start && time <= end;
    const sentHere = i => within(messages.from[i], messages.sent[i]);
    const own = i => sentHere(i) || within(messages.to[i], messages.received[i]);
    const describeOwn = i =>
        (sentHere(i) ? `To rank ${lanes[messages.to[i]].rank}` : `From rank ${lanes[messages.from[i]].rank}`) +
        `: ${describeContent(trace, i)}`;
    const found = row === lane.calls ? findMessages(trace, SHOWN + 1, own) : [];
    return [
        trace.regions[row.region[index]].name,
        `${lane.label}: ${formatTime(end - start)}, from ${formatMoment(start, (end - start) / 10)}`,
        row.unfinished && index === row.start.length - 1 && "Never left: the rank's trace ends first",
        row.wait[index] > 0 &&
            `Waited ${formatTime(row.wait[index])} for rank ${row.culprit[index]} (${CAUSES[row.cause[index]]})`,
        found.length === 0 && row.bytes[index] > 0 && `Moved ${formatBytes(row.bytes[index])}`,
        ...found.map((i, place) => (place < SHOWN ? describeOwn(i) : "and more messages")),
    ];
}
