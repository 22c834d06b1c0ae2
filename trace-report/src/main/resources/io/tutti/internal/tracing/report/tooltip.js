// The tooltip, which the mouse, a finger and the keyboard can all bring up.

const hideTooltip = () => (byId("tooltip").hidden = true);

/** Lines of details as elements. Empty and false ones are left out. */
const detailLines = lines =>
    lines.filter(Boolean).map(line => element("div", {}, line.length > 400 ? line.slice(0, 400) + "…" : line));

/** Shows the lines for a point of an element beside that point, or nothing if there are none. */
function showTooltip(target, describe, x, y) {
    const tooltip = byId("tooltip"),
        lines = describe(x, y),
        box = target.getBoundingClientRect();
    tooltip.hidden = !lines;
    if (!lines) return;
    tooltip.replaceChildren(...detailLines(lines));
    const beside = (at, size, room) => Math.max(0, at + size + 30 < room ? at + 14 : at - size - 10);
    // It is placed on the page, so that it stays by its point when the focus scrolls that into view.
    tooltip.style.left = `${scrollX + beside(box.left + x, tooltip.offsetWidth, innerWidth)}px`;
    tooltip.style.top = `${scrollY + beside(box.top + y, tooltip.offsetHeight, innerHeight)}px`;
}

/** Gives an element a tooltip under the mouse. `describe(x, y)` returns its lines, or nothing. */
function explainOnHover(target, describe) {
    target.addEventListener("pointermove", event => {
        if (event.buttons) hideTooltip();
        else showTooltip(target, describe, event.offsetX, event.offsetY);
    });
    target.addEventListener("pointerleave", hideTooltip);
    target.addEventListener("wheel", hideTooltip, { passive: true });
}

/**
 * The same, and also on a tap and with the focus. The arrow keys then move among `columns` by `rows` cells, of which
 * `centre(column, row)` gives the points.
 */
function explain(target, describe, { columns = 1, rows = 1, centre = () => [0, target.offsetHeight - 8] } = {}) {
    let column = 0,
        row = 0;
    const showCell = () => showTooltip(target, describe, ...centre(column, row));
    explainOnHover(target, describe);
    target.tabIndex = 0;
    target.addEventListener("click", event => {
        // A click may have replaced its target, as that on a table's heading does.
        if (target.isConnected) showTooltip(target, describe, event.offsetX, event.offsetY);
    });
    target.addEventListener("focus", showCell);
    target.addEventListener("blur", hideTooltip);
    target.addEventListener("keydown", event => {
        const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
        if (!step || columns * rows === 1) return;
        event.preventDefault();
        column = clamp(column + step[0], 0, columns - 1);
        row = clamp(row + step[1], 0, rows - 1);
        showCell();
    });
}

/** Gives an element a tooltip of one line, if there is any, and returns the element. */
function withHint(target, hint) {
    if (hint) explain(target, () => [hint]);
    return target;
}
