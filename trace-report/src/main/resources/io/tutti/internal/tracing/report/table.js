// A table that sorts, and shows its first rows until asked for more.

/**
 * A column is `{ title, value, show, left, hint }`: it sorts by `value(item)`, and shows `show(value, item)`.
 * `state` says by which column the table is sorted, and how many rows it shows.
 */
function showTable(container, items, columns, state) {
    const { sortBy, rows, descending = true } = state,
        key = columns.find(column => column.title === sortBy).value;
    const change = changes => showTable(container, items, columns, { ...state, ...changes });
    const compare = (a, b) => (key(a) < key(b) ? -1 : key(a) > key(b) ? 1 : 0) * (descending ? -1 : 1);
    const cell = (tag, column, content) => element(tag, { className: column.left ? "left" : "" }, content);

    const heading = column => {
        const sorted = column.title === sortBy;
        const sort = () => {
            change({ sortBy: column.title, descending: sorted ? !descending : !column.left });
            container.querySelector("[aria-sort] button").focus();
        };
        const title = column.value ? withHint(link(sort, column.title), column.hint) : column.title;
        return Object.assign(cell("th", column, title), {
            ariaSort: sorted ? (descending ? "descending" : "ascending") : null,
        });
    };
    const line = item =>
        element(
            "tr",
            {},
            ...columns.map(column => cell("td", column, (column.show ?? String)(column.value?.(item), item))),
        );

    container.replaceChildren();
    if (items.length === 0) return;
    container.append(
        element(
            "table",
            {},
            element("thead", {}, element("tr", {}, ...columns.map(heading))),
            element("tbody", {}, ...[...items].sort(compare).slice(0, rows).map(line)),
        ),
    );
    if (items.length > rows) {
        container.append(
            link(() => change({ rows: rows + 50 }), `Show more (${formatCount(items.length - rows)} left)`),
        );
    }
}
