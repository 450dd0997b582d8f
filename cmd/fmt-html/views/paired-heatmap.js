// Two counts of the same cells, such as hits and misses, in grids side by side.

/**
 * @param {Row} view
 * @param {Row} row
 * @param {string} name
 * @returns {number} That count's share of the cell's counts; NaN if there are none.
 */
function pairedShare(view, row, name) {
  return (
    numberOf(row[name]) / listOf(view.values).reduce((sum, each) => sum + numberOf(row[each]), 0)
  );
}

/**
 * The address ranges behind one count of a cell, as links if the report has a source view.
 * @param {Context} context
 * @param {Row} row
 * @param {string} name
 */
function pairedRanges({ view, tables, link }, row, name) {
  const ranges = (view.link && tables[1]?.rows) || [];
  return ranges
    .filter(
      (/** @type {Row} */ range) =>
        range[view.cell] === row[view.cell] && range[view.link.value] === name,
    )
    .map((/** @type {Row} */ range) => {
      const [first, last] = [range[view.link.first], range[view.link.last]];
      const href = link("source", { address: first });
      return html(
        href ? "a" : "span",
        { class: "mono", href },
        first === last ? first : `${first}–${last}`,
      );
    });
}

/**
 * @param {Context} context
 * @param {Row} row
 */
function pairedDetail(context, row) {
  const {
    view,
    tables: [table],
  } = context;
  /** @type {[string, Child][]} */
  const origins = listOf(view.values).map((name) => {
    const ranges = pairedRanges(context, row, name);
    return [
      `${columnOf(table, name).title} from`,
      ranges.length > 0 && html("div", { class: "paired-ranges" }, ranges),
    ];
  });
  return [rowFacts(table, row), facts(origins)];
}

/**
 * @typedef {{rows: Row[], byShare: boolean, isLarge: boolean, chosen: number}} PairedState
 *
 * @param {Context} context
 * @param {string} name The column to draw.
 * @param {(item: number) => void} choose
 */
function pairedPanel({ view, tables: [table] }, name, choose) {
  const column = columnOf(table, name);
  const grid = figureGrid();
  const legend = html("div", { class: "figure-legend" });

  const show = (/** @type {PairedState} */ { rows, byShare, isLarge, chosen }) => {
    const values = rows.map((row) =>
      byShare ? pairedShare(view, row, name) : numberOf(row[name]),
    );
    const top = byShare ? 1 : figureRange(values)[1];
    const format = byShare ? formatShare : formatNumber;
    legend.replaceChildren(figureScale(column.title, format(0), format(top)));
    grid.show({
      label: column.title,
      items: rows.map((row) => String(row[view.cell])),
      lanes: [""],
      height: isLarge ? 4200 : 540,
      chosen,
      cell: (item) => ({ fraction: values[item] / (top || 1), text: () => format(values[item]) }),
      tip: (item) => rowFacts(table, rows[item]),
      choose,
    });
  };
  return { element: html("div", {}, legend, grid.element), show };
}

viewTypes.set("paired-heatmap", (context) => {
  const {
    view,
    tables: [table],
  } = context;
  if (!table?.rows.length || listOf(view.values).length === 0) return figureEmpty(context);

  const families = groupRows(table.rows, view.selector);
  /** @type {PairedState} */
  const state = { rows: [], byShare: false, isLarge: context.recall("large") === "1", chosen: 0 };
  let cell = context.recall("cell");
  const panels = listOf(view.values).map((name) =>
    pairedPanel(context, name, (item) => {
      context.remember("cell", (cell = String(state.rows[item][view.cell])));
      update({});
    }),
  );
  const grids = html(
    "div",
    { class: "paired-grids" },
    panels.map((panel) => panel.element),
  );
  const detail = html("div", { class: "figure-detail paired-detail", "aria-live": "polite" });
  const enlarge = html("button", {}, "Enlarge");
  enlarge.addEventListener("click", () => {
    context.remember("large", state.isLarge ? undefined : 1);
    update({ isLarge: !state.isLarge });
  });

  /** @param {Partial<PairedState>} change */
  function update(change) {
    Object.assign(state, change);
    state.chosen = Math.max(
      0,
      state.rows.findIndex((row) => String(row[view.cell]) === cell),
    );
    enlarge.ariaPressed = String(grids.classList.toggle("paired-large", state.isLarge));
    for (const panel of panels) panel.show(state);
    detail.replaceChildren(...pairedDetail(context, state.rows[state.chosen]));
  }

  const label = columnOf(table, view.selector ?? "").title;
  const family = { key: "family", label, options: [...families.keys()], first: view.selected };
  const measure = { key: "by", label: "Show", options: ["count", "share"] };
  const toolbar = html(
    "div",
    { class: "toolbar" },
    figurePicker(context, family, (name) => update({ rows: families.get(name) })),
    figurePicker(context, measure, (by) => update({ byShare: by === "share" })),
    enlarge,
  );
  return html("div", {}, toolbar, html("div", {}, grids, detail), figureTables(context));
});
