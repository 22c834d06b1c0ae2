// What is chosen in the timeline, and its details below it. A choice is a lane, a span of a lane, or a message.

class Details {
    constructor(timeline) {
        this.timeline = timeline;
        this.trace = timeline.trace;
        this.choose(null);
    }

    choose(choice) {
        const { timeline } = this,
            lines = choice ? timeline.describeChoice(choice) : null;
        timeline.marked = choice;
        timeline.redraw();
        byId("details").replaceChildren(
            ...(lines ? detailLines(lines) : ["Choose a call, a message or a rank in the timeline for its details."]),
        );
    }

    /** Zooms to a choice, and takes the keyboard there. */
    visit(choice) {
        this.choose(choice);
        this.timeline.zoomTo(choice);
        this.timeline.scroller.focus({ preventScroll: true });
        this.timeline.scroller.parentElement.scrollIntoView({ block: "nearest" });
    }

    /** Shows a rank during the longest wait for it, or else during the whole run. */
    visitRank(rank) {
        const lane = this.trace.lanes.find(lane => lane.rank === rank);
        const wait = bestSpan(this.trace, (_, row, i) => (row.culprit[i] === rank ? row.wait[i] : 0));
        if (wait) this.timeline.zoomTo(wait);
        else this.timeline.showWork();
        this.visit({ lane });
    }

    /** Moves to the next row down or up. A lane's rows are its name, its regions and its calls. */
    stepRow(step) {
        const { marked, from, to } = this.timeline;
        const places = this.trace.lanes.flatMap(lane => [
            { lane },
            ...[...lane.regions, lane.calls].filter(row => row.start.length > 0).map(row => ({ lane, row })),
        ]);
        const at = places.findIndex(place => place.lane === marked?.lane && place.row === marked?.row);
        const place = places[at < 0 ? 0 : clamp(at + step, 0, places.length - 1)];
        if (!place) return;
        const time = marked?.row ? Math.max(from, marked.row.start[marked.index]) : (from + to) / 2;
        this.#reveal(place.row ? this.#spanFrom(place, time) : place);
    }

    /** Moves to the next or the previous span of the row, or starts at the first call in view. */
    stepSpan(step) {
        const { marked, from } = this.timeline;
        if (marked?.row) {
            return this.#reveal({ ...marked, index: clamp(marked.index + step, 0, marked.row.start.length - 1) });
        }
        const lane = [marked?.lane, ...this.trace.lanes].find(lane => lane?.calls.start.length > 0);
        if (lane) this.#reveal(this.#spanFrom({ lane, row: lane.calls }, from));
    }

    /** Moves to the next or the previous message, or starts at the first that arrives after the chosen span begins. */
    stepMessage(step) {
        const { marked, from } = this.timeline,
            { messages, lanes } = this.trace;
        if (marked?.message !== undefined) {
            return this.#reveal({ message: clamp(marked.message + step, 0, messages.sent.length - 1) });
        }
        const time = marked?.row ? marked.row.start[marked.index] : from;
        const isOfLane = i => !marked || [messages.from[i], messages.to[i]].some(lane => lanes[lane] === marked.lane);
        const [message] = findMessages(this.trace, 1, i => messages.received[i] >= time && isOfLane(i));
        if (message !== undefined) this.#reveal({ message });
    }

    #spanFrom({ lane, row }, time) {
        return { lane, row, index: Math.min(firstEndingAfter(row, time), row.start.length - 1) };
    }

    #reveal(choice) {
        this.choose(choice);
        this.timeline.panTo(choice);
    }
}
