// A heat map of ranks by ranks.

const MATRIX_MARGIN = 44,
    MOST_CELLS = 256,
    SHADES = 64;

/**
 * Shows `entries`, each `{ row, column, value }`, in `container`. With more ranks than cells, a cell sums a block of
 * ranks. `describe(row, column)` names a cell, given the words for its ranks. `abbreviate` is `format` for where there
 * is little room, and `colours` names a ramp of the theme.
 */
function showMatrix(container, options) {
    const { ranks, entries, rowTitle, columnTitle, colours, format, abbreviate = format, describe, empty } = options;
    if (entries.length === 0) return container.replaceChildren(element("p", { className: "empty" }, empty));
    const block = Math.ceil(ranks / MOST_CELLS),
        side = Math.ceil(ranks / block),
        values = new Float64Array(side * side);
    for (const { row, column, value } of entries) {
        values[Math.floor(row / block) * side + Math.floor(column / block)] += value;
    }
    const room = Math.min(side > 64 ? 512 : 320, container.clientWidth - MATRIX_MARGIN - 10);
    const cell = clamp(Math.floor(room / side), 1, 72),
        size = MATRIX_MARGIN + cell * side,
        most = largest(values, Number);
    const canvas = element("canvas", { role: "img", ariaLabel: `${rowTitle} by ${columnTitle}` });
    const pen = penFor(canvas, size + 10, size + 6),
        at = index => MATRIX_MARGIN + index * cell,
        gap = cell >= 8 ? 1 : 0;

    const [low, high] = ["low", "high"].map(end => channelsOf(theme[`${colours}-${end}`]));
    const shades = Array.from(
        { length: SHADES },
        (_, shade) =>
            `rgb(${low.map((channel, c) => Math.round(channel + (shade * (high[c] - channel)) / (SHADES - 1)))})`,
    );
    values.forEach((value, i) => {
        const x = at(i % side),
            y = at(Math.floor(i / side)),
            depth = value / most;
        pen.fillStyle = value ? shades[Math.round(depth * (SHADES - 1))] : theme.outside;
        pen.fillRect(x, y, cell - gap, cell - gap);
        const ink = depth > 0.55 ? theme.surface : theme.ink;
        if (value && cell >= 56) write(pen, abbreviate(value), x + cell / 2, y + cell / 2, "center", ink);
    });
    for (let i = 0; i < side; i += roundStep((8 + 8 * String(ranks).length) / cell)) {
        write(pen, i * block, at(i + 0.5), MATRIX_MARGIN - 9, "center", theme.ink);
        write(pen, i * block, MATRIX_MARGIN - 5, at(i + 0.5), "right", theme.ink);
    }
    write(pen, columnTitle, at(side / 2), 16, "center");
    pen.rotate(-Math.PI / 2);
    write(pen, rowTitle, -at(side / 2), 7, "center");

    const words = i => (block === 1 ? `rank ${i}` : `ranks ${i * block}–${Math.min(ranks, (i + 1) * block) - 1}`);
    const describeCell = (x, y) => {
        const [column, row] = [x, y].map(offset => Math.floor((offset - MATRIX_MARGIN) / cell));
        if (Math.min(row, column) < 0 || Math.max(row, column) >= side) return null;
        return [format(values[row * side + column]), describe(words(row), words(column))];
    };
    explain(canvas, describeCell, { columns: side, rows: side, centre: (...place) => place.map(i => at(i + 0.5)) });
    const ramp = element("i", { style: `background: linear-gradient(to right, rgb(${low}), rgb(${high}))` });
    container.replaceChildren(canvas, element("div", { className: "scale" }, "> 0", ramp, abbreviate(most)));
}
