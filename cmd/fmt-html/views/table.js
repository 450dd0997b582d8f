// Tables with sorting, search and download, for the table view and for any other.

/** Fewer rows than this need no search. */
const TABLE_SEARCHABLE = 11;
/** More tables than this in one view are shown one at a time. */
const TABLE_MOST_TOGETHER = 3;

/**
 * @param {Table} table
 * @param {string | undefined} choice Such as "name:asc".
 * @returns {TableOrder[]}
 */
function tableChosenOrder(table, choice) {
  const [, name, direction] = choice?.match(/^(.*):(asc|desc)$/s) ?? [];
  const isKnown = table.columns.some((column) => column.name === name);
  return isKnown ? [{ name, descending: direction === "desc" }] : tableOwnOrder(table);
}

/**
 * @param {number} shown
 * @param {number} all
 */
function tableCount(shown, all) {
  const part = shown < all ? `${formatNumber(shown)} of ` : "";
  return `${part}${formatNumber(all)} ${all === 1 ? "row" : "rows"}`;
}

/**
 * The selected row, which the fragment gives by its position in the source's whole table.
 * @param {Table} table Or a part of one.
 * @param {Context} context
 * @param {string} key
 * @returns {TableSelection}
 */
function tableSelection(table, context, key) {
  const whole = context.table(table.id);
  const { rows } = whole?.rows.includes(table.rows[0]) ? whole : table;
  return {
    row: rows[Number(context.recall(`${key}.row`))],
    select(row) {
      this.row = row;
      context.remember(`${key}.row`, row && rows.indexOf(row));
    },
  };
}

/**
 * @param {Table} table
 * @param {Context} context
 * @param {string} key Prefixes its choices in the fragment.
 * @returns {HTMLElement}
 */
function tableWidget(table, context, key) {
  const present = tableColumns(table);
  if (present.length === 0) return html("p", { class: "faint" }, "There are no rows.");
  if (table.layout === "card") return cardsWidget(table, context, key);

  const plain = present.filter((column) => !column.detail && !tableIsIdle(table, column));
  const hasDetail = plain.length > 0 && plain.length < present.length;
  const count = html("span", { class: "faint table-count", role: "status" });
  const search = html("input", {
    type: "search", placeholder: "Search", "aria-label": `Search ${table.title}`, input: filter,
  });
  const selection = tableSelection(table, context, key);
  const isOn = (/** @type {string} */ choice) => context.recall(`${key}.${choice}`) === "1";
  let orders = tableChosenOrder(table, context.recall(`${key}.sort`));
  let sorted = tableSorted(table, orders);
  let shown = sorted;
  let grid = makeGrid();

  function makeGrid() {
    const columns = hasDetail && !isOn("detail") ? [...plain] : present;
    // Rows would look unsorted without the column that orders them.
    const ordering = present.find(({ name }) => name === orders[0]?.name);
    if (ordering && !columns.includes(ordering)) {
      columns.splice(columns.map(({ name }) => table.key.includes(name)).lastIndexOf(true) + 1, 0, ordering);
    }
    const fields = columns.map((column) => tableField(table, column, context.source, isOn("exact")));
    const linked = tableLinkedColumn(columns);
    const linkOf = (/** @type {Row} */ row, /** @type {Column} */ column) =>
      (column === linked && tableLink(context, table, row)) || tableCellLink(context, table, row, column);
    const leading = ordering ? columns.indexOf(ordering) + 1 : 0;
    return { ...tableGrid(table.title, fields, leading, sortBy, selection, linkOf), matching: tableSearcher(fields) };
  }

  function filter() {
    if (search.value !== (context.recall(`${key}.search`) ?? "")) {
      context.remember(`${key}.search`, search.value);
    }
    shown = grid.matching(sorted, search.value);
    count.textContent = tableCount(shown.length, sorted.length);
    grid.show(shown, orders[0]);
  }

  /** @param {TableField} field */
  function sortBy({ column: { name }, isNumeric }) {
    const descending = orders[0]?.name === name ? !orders[0].descending : isNumeric;
    context.remember(`${key}.sort`, `${name}:${descending ? "desc" : "asc"}`);
    orders = [{ name, descending }];
    sorted = tableSorted(table, orders);
    filter();
  }

  /**
   * @param {string} choice
   * @param {string} title
   */
  function toggle(choice, title) {
    const button = html("button", { "aria-pressed": String(isOn(choice)) }, title);
    button.addEventListener("click", () => {
      const { element } = grid;
      context.remember(`${key}.${choice}`, isOn(choice) ? undefined : 1);
      button.ariaPressed = String(isOn(choice));
      grid = makeGrid();
      element.replaceWith(grid.element);
      filter();
    });
    return button;
  }

  const isRounded = present.some((column) => table.rows.some(({ [column.name]: value }) =>
    typeof value === "number" && (column.unit || !Number.isInteger(value))));
  const download = html("button", { click: () => tableDownload(table, shown) }, "CSV");
  search.value = context.recall(`${key}.search`) ?? "";
  filter();

  const isSearchable = sorted.length >= TABLE_SEARCHABLE || search.value !== "";
  const tools = html("div", { class: "toolbar table-tools" },
    isSearchable && search, count, hasDetail && toggle("detail", "All columns"),
    isRounded && toggle("exact", "Exact values"), download);
  return html("div", { class: "table-widget", "data-table": table.id },
    isSearchable ? [tools, grid.element] : [grid.element, tools]);
}

/**
 * The figures behind a chart, built when they are asked for.
 * @param {Table} table
 * @param {Context} context
 */
function tableFolded(table, context) {
  const title = `${table.title} (${tableCount(table.rows.length, table.rows.length)})`;
  return folded(context, [table], "table-folded", title, () => tableWidget(table, context, table.id));
}

/**
 * A list of the values in the column that a view names as its `selector`.
 * @param {Context} context
 * @param {() => void} changed
 * @param {boolean} offersAll
 * @returns {{control: Child, narrow: (table: Table) => Table}}
 */
function tableSelector(context, changed, offersAll) {
  const name = context.view.selector;
  const has = (/** @type {Table} */ table) => table.rows.some((row) => tableHas(row[name]));
  const tables = context.tables.filter(has);
  const cells = tables.flatMap(({ rows }) => rows.map((row) => tableExact(row[name])));
  const values = [...new Set(cells)];
  if (values.length < 2) return { control: false, narrow: (table) => table };

  const linked = tables.map((table) => tableSelection(table, context, table.id).row).find(Boolean);
  const list = commonPicker(context, columnOf(tables[0], name), values, changed);
  const isLinkedElsewhere = linked !== undefined && tableExact(linked[name]) !== list.value();
  let isAll = offersAll && (context.recall("all") === "1" || isLinkedElsewhere);
  const all = html("button", { "aria-pressed": String(isAll) }, "All");
  all.addEventListener("click", () => {
    all.ariaPressed = String((isAll = !isAll));
    context.remember("all", isAll ? 1 : undefined);
    changed();
  });
  const narrow = (/** @type {Table} */ table) => {
    if (isAll || !tables.includes(table)) return table;
    return { ...table, rows: table.rows.filter((row) => tableExact(row[name]) === list.value()) };
  };
  return { control: html("span", { class: "control" }, list.control, offersAll && all), narrow };
}

viewTypes.set("table", (context) => {
  const { tables } = context;
  if (tables.length === 0) return html("p", { class: "faint" }, "There are no rows.");

  const body = html("div");
  const selector = tableSelector(context, draw, true);
  const isOneAtATime = tables.length > TABLE_MOST_TOGETHER;
  let chosen = chosenTable(context, tables);
  const titles = tables.map((table) => table.title);
  const chooser = isOneAtATime && picker("Table", titles, chosen, (index) => {
    context.remember("table", tables[(chosen = index)].id);
    draw();
  });

  function draw() {
    const shown = isOneAtATime ? [tables[chosen]] : tables;
    const isTitled = shown.length > 1 || (!isOneAtATime && context.view.page === "more-tables");
    body.replaceChildren(...shown.map((table) => html("div", {},
      isTitled && html("h3", {}, table.title),
      tableWidget(selector.narrow(table), context, table.id))));
  }

  draw();
  const toolbar = html("div", { class: "toolbar" }, chooser, selector.control);
  return html("div", {}, toolbar.hasChildNodes() && toolbar, body);
});
