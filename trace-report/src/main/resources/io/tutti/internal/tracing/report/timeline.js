// The timeline: an overview of the run, an axis, and a lane for each thread. Only what is in view is drawn.

const OVERVIEW_HEIGHT = 34,
    AXIS_HEIGHT = 24,
    LANES_HEIGHT = 540,
    SHARE_WIDTH = 52,
    NARROW_TIMELINE = 560;
/** How near to an arrow a mouse, and a finger, must be. */
const MOUSE_REACH = 4,
    FINGER_REACH = 12;
const SHORTEST_VIEW = 50,
    SHORTEST_LANE = 2,
    TALLEST_LANE = 120,
    MOST_ARROWS = 600;

class Timeline {
    #drawing = false;
    #overview = null;
    /** The arrows as they were last drawn. */
    #arrows = [];
    /** What the user has chosen: `{ lane }`, the span `{ lane, row, index }`, or `{ message }`. */
    marked = null;
    /** The two moments of a selection that is being dragged. */
    selection = null;

    constructor(trace) {
        this.trace = trace;
        this.scroller = byId("scroller");
        this.first = this.from = trace.from;
        this.last = this.to = Math.max(trace.to, trace.from + SHORTEST_VIEW);
        this.#fitGutter();
        const roomy = 48 + 14 * largest(trace.lanes, lane => lane.regions.length);
        this.laneHeight = clamp(Math.floor(LANES_HEIGHT / trace.lanes.length), SHORTEST_LANE, roomy);
        this.pickOut(null);
        this.resizeLanes(1);
        new ResizeObserver(() => this.draw()).observe(this.scroller);
        onThemeChange(() => this.pickOut(this.picked));
    }

    /** A narrow screen leaves out the bars beside the names. */
    #fitGutter() {
        const isNarrow = this.scroller.clientWidth < NARROW_TIMELINE,
            hasThreadNames = this.trace.lanes.length > this.trace.ranks;
        this.shareWidth = isNarrow ? 0 : SHARE_WIDTH;
        this.gutter = this.shareWidth + (hasThreadNames ? (isNarrow ? 110 : 160) : 68);
    }

    get width() {
        return Math.max(1, this.scroller.clientWidth - this.gutter);
    }

    get timePerPixel() {
        return (this.to - this.from) / this.width;
    }

    timeAt(x) {
        return this.from + (x - this.gutter) * this.timePerPixel;
    }

    overviewTimeAt(x) {
        return this.first + ((x - this.gutter) * (this.last - this.first)) / this.width;
    }

    show(from, to) {
        const length = clamp(to - from, SHORTEST_VIEW, this.last - this.first);
        this.from = clamp((from + to - length) / 2, this.first, this.last - length);
        this.to = this.from + length;
        this.redraw();
    }

    showAll() {
        this.show(this.first, this.last);
    }

    /** Shows what lies between MPI_Init and MPI_Finalize. */
    showWork() {
        let from = Infinity,
            to = -Infinity;
        const isWork = region => this.trace.regions[region].category !== "LIFECYCLE";
        for (const row of this.trace.lanes.flatMap(lane => lane.rows)) {
            from = Math.min(from, row.start[row.region.findIndex(isWork)] ?? from);
            to = Math.max(to, row.end[row.region.findLastIndex(isWork)] ?? to);
        }
        to = Math.max(
            to,
            largest(this.trace.lanes, lane => lane.endedAt ?? 0),
        );
        if (from < to) this.show(from - (to - from) / 20, to + (to - from) / 20);
    }

    zoom(factor, pivot = (this.from + this.to) / 2) {
        const possible = Math.max(factor, SHORTEST_VIEW / (this.to - this.from));
        this.show(pivot - (pivot - this.from) * possible, pivot + (this.to - pivot) * possible);
    }

    pan(pixels) {
        const time = pixels * this.timePerPixel;
        this.show(this.from + time, this.to + time);
    }

    /** From when to when a span or a message lasts. A lane has no times. */
    #timesOf({ row, index, message }) {
        const { sent, received } = this.trace.messages;
        if (message !== undefined) return [sent[message], Math.max(sent[message], received[message])];
        return row && [row.start[index], row.end[index]];
    }

    zoomTo(choice) {
        const [start, end] = this.#timesOf(choice) ?? [];
        if (end >= start) this.show(start - (end - start) / 2, end + (end - start) / 2);
        this.#scrollTo(choice);
    }

    /** Brings a choice into view, at the same zoom. */
    panTo(choice) {
        const [start, end] = this.#timesOf(choice) ?? [],
            half = (this.to - this.from) / 2;
        if (start > this.to || end < this.from) this.show(start - half, start + half);
        this.#scrollTo(choice);
    }

    #scrollTo({ lane, message }) {
        const { scroller, trace } = this,
            top = (lane ? trace.lanes.indexOf(lane) : trace.messages.from[message]) * this.laneHeight;
        scroller.scrollTop = clamp(scroller.scrollTop, top + this.laneHeight - scroller.clientHeight, top);
    }

    resizeLanes(factor) {
        const before = this.laneHeight,
            top = this.scroller.scrollTop;
        this.laneHeight = clamp(Math.round(before * factor), SHORTEST_LANE, TALLEST_LANE);
        const height = Math.max(1, this.laneHeight * this.trace.lanes.length);
        byId("lanes-height").style.height = `${height}px`;
        this.scroller.style.height = `${Math.min(height, LANES_HEIGHT)}px`;
        this.scroller.scrollTop = (top * this.laneHeight) / before;
        this.redraw();
    }

    /** Dims all regions but one, or none. */
    pickOut(picked) {
        this.picked = picked;
        this.inks = Uint8Array.from(this.trace.regions, region =>
            picked && region !== picked ? DIMMED_INK : PALETTE.indexOf(region.colour),
        );
        this.#overview = null;
        this.redraw();
    }

    /** Where a lane's rows lie: the user's regions, outermost first and as many as fit, and the calls below them. */
    layout(laneIndex) {
        const lane = this.trace.lanes[laneIndex],
            gap = this.laneHeight < 5 ? 0 : Math.ceil(this.laneHeight / 8);
        const height = this.laneHeight - gap,
            shown = Math.min(lane.regions.length, Math.floor(height / 8));
        const step = Math.min(14, Math.floor(height / (shown + 1.5)));
        const top = laneIndex * this.laneHeight + (gap >> 1) - Math.round(this.scroller.scrollTop);
        return [
            ...lane.regions
                .slice(0, shown)
                .map((row, i) => ({ row, top: top + i * step, bottom: top + (i + 1) * step - 1 })),
            { row: lane.calls, top: top + shown * step, bottom: top + height },
        ];
    }

    laneIndexAt(y) {
        return Math.floor((y + this.scroller.scrollTop) / this.laneHeight);
    }

    spanAt(x, y) {
        const laneIndex = this.laneIndexAt(y),
            lane = this.trace.lanes[laneIndex];
        if (!lane || x < this.gutter) return null;
        const row = this.layout(laneIndex).find(place => y <= place.bottom)?.row ?? lane.calls;
        const index = spanNear(row, this.timeAt(x), 2 * this.timePerPixel);
        return index < 0 ? null : { lane, row, index };
    }

    #messageAt(x, y, reach) {
        let nearest = null;
        for (const { message, x0, y0, x1, y1 } of x < this.gutter ? [] : this.#arrows) {
            const [dx, dy] = [x1 - x0, y1 - y0];
            const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
            const distance = Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
            if (distance <= reach) [nearest, reach] = [{ message }, distance];
        }
        return nearest;
    }

    /** The message, span or lane at a point. */
    choiceAt(x, y, reach) {
        const lane = this.trace.lanes[this.laneIndexAt(y)];
        return this.#messageAt(x, y, reach) ?? this.spanAt(x, y) ?? (lane ? { lane } : null);
    }

    describeChoice(choice) {
        if (choice.message !== undefined) return describeMessage(this.trace, choice.message);
        return choice.row ? describeSpan(this.trace, choice) : describeLane(choice.lane);
    }

    describe(x, y) {
        const choice = this.choiceAt(x, y, MOUSE_REACH),
            time = this.timeAt(x);
        if (!choice) return null;
        const { lane, row } = choice;
        if (!lane || row || x < this.gutter) return this.describeChoice(choice);
        const paused = lane.pauses.some(([from, to]) => from <= time && time <= to);
        const state = paused ? "Measurement off" : time < lane.first || time > lane.last ? "No events" : "Outside MPI";
        const isPastEnd = time >= lane.endedAt - MOUSE_REACH * this.timePerPixel;
        return [state, `${lane.label} at ${formatMoment(time, this.timePerPixel)}`, isPastEnd && legible(lane.ending)];
    }

    redraw() {
        if (this.#drawing) return;
        this.#drawing = true;
        requestAnimationFrame(() => {
            this.#drawing = false;
            this.draw();
        });
    }

    draw() {
        this.#fitGutter();
        const height = Math.max(1, this.scroller.clientHeight),
            pen = penFor(byId("lanes"), this.gutter + this.width, height);
        const lastLane = Math.min(this.trace.lanes.length - 1, this.laneIndexAt(height)),
            visible = [];
        for (let i = this.laneIndexAt(0); i <= lastLane; i++) visible.push(i);
        this.#drawSpans(pen, visible, height);
        this.#arrows = [];
        const arrowsFit = !byId("arrows").checked || this.#drawArrows(pen, visible);
        this.#drawEnds(pen, visible);
        if (this.marked?.message !== undefined) this.#drawArrow(pen, this.marked.message, theme.accent, 3);
        if (this.selection) {
            const [left, right] = this.selection.map(time => this.#x(time));
            Object.assign(pen, { fillStyle: theme.accent + "33" }).fillRect(left, 0, right - left, height);
        }
        pen.clearRect(0, 0, this.gutter, height);
        this.#drawGutter(pen, visible, height);
        this.#drawAxis();
        this.#drawOverview();
        const moment = time => formatMoment(time, (this.to - this.from) / 100, this.to);
        byId("view").value =
            `${formatTime(this.to - this.from)} in view, from ${moment(this.from)} to ${moment(this.to)}.` +
            (arrowsFit ? "" : " Zoom in to see messages.");
    }

    #x(time) {
        return this.gutter + (time - this.from) / this.timePerPixel;
    }

    #drawSpans(pen, visible, height) {
        const raster = new Raster(this.width, height, this.from, this.to, this.inks),
            painted = [];
        for (const laneIndex of visible) {
            const lane = this.trace.lanes[laneIndex],
                places = this.layout(laneIndex),
                { top, bottom } = places.at(-1);
            raster.fill(raster.x(lane.first), raster.x(lane.last), top, bottom, raster.outside);
            lane.pauses.forEach(([from, to]) => raster.fill(raster.x(from), raster.x(to), top, bottom, 0));
            places.forEach(place =>
                painted.push({ ...place, wide: raster.paintRow(place.row, place.top, place.bottom) }),
            );
        }
        raster.drawOn(pen, this.gutter);
        for (const { row, top, bottom, wide } of painted) {
            const bounds = i => [row.start[i], row.end[i]].map(time => this.gutter + raster.x(time));
            for (const i of bottom - top >= 11 ? wide : []) {
                const [left, right] = bounds(i);
                if (right - left < 36) continue;
                const { name, isCall } = this.trace.regions[row.region[i]],
                    room = right - left - 8;
                const label = fit(
                    pen,
                    isCall && pen.measureText(name).width > room ? name.replace(/^MPI_/, "") : name,
                    room,
                );
                const ink = this.inks[row.region[i]] === DIMMED_INK ? theme.ink : "#10151c";
                write(pen, label, left + 4, (top + bottom) / 2 + 1, "left", ink);
            }
            if (this.marked?.row === row) {
                const [left, right] = bounds(this.marked.index);
                Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 2 });
                const isInView = right > this.gutter && left < this.gutter + this.width;
                if (isInView) pen.strokeRect(left, top, right - left || 1, bottom - top);
            }
        }
    }

    /** Returns false, and draws nothing, if there are so many messages that they would hide the calls. */
    #drawArrows(pen, visible) {
        const { sent, received, from, to } = this.trace.messages,
            top = visible[0],
            bottom = visible.at(-1);
        const limit = Math.min(MOST_ARROWS, 40 * visible.length);
        const found = findMessages(
            this.trace,
            limit + 1,
            i =>
                sent[i] <= this.to &&
                received[i] >= this.from &&
                Math.max(from[i], to[i]) >= top &&
                Math.min(from[i], to[i]) <= bottom,
        );
        if (found.length > limit) return false;
        this.#arrows = found.map(message => this.#drawArrow(pen, message, theme.ink + "c0", 1));
        return true;
    }

    /** Returns where it lies. */
    #drawArrow(pen, message, colour, lineWidth) {
        const { sent, received, from, to } = this.trace.messages;
        const middle = laneIndex => (place => (place.top + place.bottom) / 2)(this.layout(laneIndex).at(-1));
        const x0 = this.#x(sent[message]),
            y0 = middle(from[message]),
            x1 = this.#x(received[message]),
            y1 = middle(to[message]);
        const angle = Math.atan2(y1 - y0, x1 - x0),
            head = Math.min(4 + 2 * lineWidth, this.laneHeight);
        Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth });
        pen.beginPath();
        pen.moveTo(x0, y0);
        pen.lineTo(x1, y1);
        pen.stroke();
        pen.beginPath();
        pen.moveTo(x1, y1);
        for (const turn of [-0.4, 0.4]) {
            pen.lineTo(x1 - head * Math.cos(angle + turn), y1 - head * Math.sin(angle + turn));
        }
        pen.fill();
        return { message, x0, y0, x1, y1 };
    }

    /** A bar across the lane, where its rank ended without closing. */
    #drawEnds(pen, visible) {
        pen.fillStyle = theme.ink;
        for (const laneIndex of visible) {
            const { endedAt } = this.trace.lanes[laneIndex],
                places = this.layout(laneIndex);
            if (endedAt === undefined) continue;
            pen.fillRect(Math.round(this.#x(endedAt)) - 4, places[0].top, 4, places.at(-1).bottom - places[0].top);
        }
    }

    /** The lanes' names, and a bar for each one's share of time in MPI and in waiting. */
    #drawGutter(pen, visible, height) {
        const every = roundStep(13 / this.laneHeight),
            left = this.gutter - this.shareWidth,
            full = Math.max(0, this.shareWidth - 10);
        for (const laneIndex of visible) {
            const lane = this.trace.lanes[laneIndex],
                { top, bottom } = this.layout(laneIndex).at(-1);
            const middle = (top + bottom) / 2,
                thickness = Math.min(8, bottom - top),
                life = lane.life || 1;
            if (this.laneHeight >= 24) {
                const border = laneIndex * this.laneHeight - Math.round(this.scroller.scrollTop);
                Object.assign(pen, { fillStyle: theme.border }).fillRect(0, border, this.gutter + this.width, 1);
            }
            if (this.marked?.lane === lane && !this.marked.row) {
                Object.assign(pen, { fillStyle: theme.accent + "40" }).fillRect(0, top, left - 4, bottom - top);
            }
            if (laneIndex % every === 0) {
                write(
                    pen,
                    fit(pen, lane.label, left - 6),
                    0,
                    every > 1 ? clamp(middle, 6, height - 6) : middle,
                    "left",
                    lane.ending ? theme.alarm : theme.ink,
                );
            }
            for (const [fillStyle, time] of [
                [theme.outside, life],
                [CATEGORIES.OTHER.colour, lane.inCalls],
                [WAITING, lane.waiting],
            ]) {
                Object.assign(pen, { fillStyle }).fillRect(
                    left,
                    Math.round(middle - thickness / 2),
                    (full * time) / life,
                    thickness,
                );
            }
        }
    }

    #drawAxis() {
        const right = this.gutter + this.width,
            pen = penFor(byId("axis"), right, AXIS_HEIGHT);
        const step = roundStep(Math.min(110, this.width / 4) * this.timePerPixel);
        if (this.shareWidth > 0) write(pen, "In MPI", this.gutter - SHARE_WIDTH, 14);
        let takenUntil = 0;
        for (let tick = Math.ceil(this.from / step) * step; tick <= this.to; tick += step) {
            const x = Math.round(this.#x(tick)),
                label = formatMoment(tick, step, this.to);
            Object.assign(pen, { fillStyle: theme.border }).fillRect(x, 8, 1, AXIS_HEIGHT);
            const labelEnd = x + 4 + pen.measureText(label).width;
            if (x < takenUntil || labelEnd >= right) continue;
            write(pen, label, x + 4, 14);
            takenUntil = labelEnd;
        }
    }

    #drawOverview() {
        if (this.#overview?.width !== this.width) {
            this.#overview = new Raster(this.width, OVERVIEW_HEIGHT, this.first, this.last, this.inks);
            this.#overview.fill(0, this.width, 0, OVERVIEW_HEIGHT, this.#overview.outside);
            this.trace.lanes.forEach(lane => this.#overview.gather(lane.calls, Infinity));
            this.#overview.stack(0, OVERVIEW_HEIGHT, this.trace.lanes.length);
        }
        const pen = penFor(byId("overview"), this.gutter + this.width, OVERVIEW_HEIGHT);
        const [left, right] = [this.from, this.to].map(time => this.gutter + this.#overview.x(time));
        this.#overview.drawOn(pen, this.gutter);
        write(pen, "All ranks", 0, OVERVIEW_HEIGHT / 2);
        Object.assign(pen, { fillStyle: theme.surface + "a0", strokeStyle: theme.ink, lineWidth: 1 });
        pen.fillRect(this.gutter, 0, left - this.gutter, OVERVIEW_HEIGHT);
        pen.fillRect(right, 0, this.width, OVERVIEW_HEIGHT);
        pen.strokeRect(left + 0.5, 0.5, Math.max(1, right - left - 1), OVERVIEW_HEIGHT - 1);
    }
}
