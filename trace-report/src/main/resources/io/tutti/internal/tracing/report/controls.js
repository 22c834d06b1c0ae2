// The mouse, touch, the keyboard and the buttons of the timeline.

/** Calls `begin(event)` when a drag begins. It returns `move(x, y)`, and may return `end()`. */
function onDrag(target, begin) {
    target.onpointerdown = down => {
        if (down.button !== 0) return;
        const { move, end } = begin(down);
        target.setPointerCapture(down.pointerId);
        target.onpointermove = event => move(event.offsetX, event.offsetY);
        target.onlostpointercapture = () => {
            target.onpointermove = null;
            end?.();
        };
    };
}

function controlTimeline(timeline, details) {
    const lanes = byId("lanes"),
        { scroller } = timeline;
    const ordered = (a, b) => [Math.min(a, b), Math.max(a, b)];

    const select = down => ({
        move(x) {
            timeline.selection = ordered(timeline.timeAt(down.offsetX), timeline.timeAt(x));
            timeline.redraw();
        },
        end() {
            const [from, to] = timeline.selection ?? [0, 0];
            timeline.selection = null;
            if (to - from > 3 * timeline.timePerPixel) timeline.show(from, to);
            timeline.redraw();
        },
    });
    const pull = ({ offsetX: lastX, offsetY: lastY }) => ({
        move(x, y) {
            timeline.pan(lastX - x);
            scroller.scrollTop += lastY - y;
            [lastX, lastY] = [x, y];
        },
    });
    let pressed = null;
    onDrag(lanes, down => ((pressed = down).shiftKey ? select(down) : pull(down)));
    lanes.onclick = event => {
        const reach = pressed?.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
        const dragged = pressed ? Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) : 0;
        if (dragged <= reach) details.choose(timeline.choiceAt(event.offsetX, event.offsetY, reach));
    };
    onDrag(byId("axis"), select);
    onDrag(byId("overview"), ({ offsetX }) => {
        const anchor = timeline.overviewTimeAt(offsetX),
            half = (timeline.to - timeline.from) / 2;
        timeline.show(anchor - half, anchor + half);
        return {
            move: x => Math.abs(x - offsetX) > 3 && timeline.show(...ordered(anchor, timeline.overviewTimeAt(x))),
        };
    });

    lanes.addEventListener(
        "wheel",
        event => {
            const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
            const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
            const showsAll = timeline.to - timeline.from >= timeline.last - timeline.first;
            // Over the names, and when there is nothing to zoom out to, the wheel scrolls as usual.
            if (event.offsetX < timeline.gutter || (showsAll && event.deltaY > 0 && !event.ctrlKey)) return;
            event.preventDefault();
            if (sideways) timeline.pan(unit * (event.deltaX || event.deltaY));
            else timeline.zoom(2 ** ((unit * event.deltaY) / 200), timeline.timeAt(event.offsetX));
        },
        { passive: false },
    );
    lanes.ondblclick = event => {
        const span = timeline.spanAt(event.offsetX, event.offsetY);
        if (span) details.visit(span);
    };
    explainOnHover(lanes, (x, y) => timeline.describe(x, y));
    scroller.onscroll = byId("arrows").onchange = () => timeline.redraw();

    const actions = [
        { button: "zoom-in", keys: ["w", "+", "="], act: () => timeline.zoom(1 / 2) },
        { button: "zoom-out", keys: ["s", "-"], act: () => timeline.zoom(2) },
        { button: "zoom-all", keys: ["0"], act: () => timeline.showAll() },
        { button: "taller", keys: ["]"], act: () => timeline.resizeLanes(1.5) },
        { button: "shorter", keys: ["["], act: () => timeline.resizeLanes(1 / 1.5) },
        { keys: ["a", "arrowleft"], act: () => timeline.pan(-timeline.width / 5) },
        { keys: ["d", "arrowright"], act: () => timeline.pan(timeline.width / 5) },
        { button: "previous", keys: ["p"], act: () => details.stepSpan(-1) },
        { button: "next", keys: ["n"], act: () => details.stepSpan(1) },
        { keys: ["m"], act: event => details.stepMessage(event.shiftKey ? -1 : 1) },
        { keys: ["escape"], act: () => details.choose(null) },
        // Elsewhere these keys scroll the page and press buttons.
        { keys: ["arrowup"], needsFocus: true, act: () => details.stepRow(-1) },
        { keys: ["arrowdown"], needsFocus: true, act: () => details.stepRow(1) },
        { keys: ["enter"], needsFocus: true, act: () => timeline.marked && timeline.zoomTo(timeline.marked) },
    ];
    actions.filter(action => action.button).forEach(action => (byId(action.button).onclick = action.act));
    addEventListener("keydown", event => {
        const action = actions.find(({ keys }) => keys.includes(event.key.toLowerCase()));
        if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement)
            return;
        if (event.defaultPrevented || (action.needsFocus && event.target !== scroller)) return;
        event.preventDefault();
        hideTooltip();
        action.act(event);
    });
}
