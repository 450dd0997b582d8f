// Amounts over time, each of which holds until the next row, in a panel for each group of rows.

const LEVELS_HEIGHT = 240;
const LEVELS_MARGINS = { left: 84, right: 40, top: 24, bottom: 24 };
/** A plot that is no wider has room for only every other time. */
const LEVELS_NARROW = 560;
const LEVELS_MOST_PANELS = 16;

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Row[]} rows In order of time.
 * @param {string[]} names The columns to draw.
 * @param {number} width
 */
function levelsPlot(context, table, rows, names, width) {
  const { view } = context;
  const { left, right, top, bottom } = LEVELS_MARGINS;
  const times = rows.map((row) => numberOf(row[view.time]));
  const [from, to] = [times[0], times[times.length - 1]];
  const values = rows.flatMap((row) => names.map((name) => numberOf(row[name])))
    .filter(Number.isFinite);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  const x = (/** @type {number} */ time) =>
    left + (time - from) / (to - from || 1) * (width - left - right);
  const y = (/** @type {number} */ value) =>
    top + (high - value) / (high - low) * (LEVELS_HEIGHT - top - bottom);
  const lines = names.map((name, index) => {
    const steps = rows.map((row, at) => [x(times[at]), y(numberOf(row[name]))])
      .filter(([, level]) => Number.isFinite(level))
      .map(([place, level], at) => (at ? `H${place}V${level}` : `M${place} ${level}`));
    const d = `${steps.join("")}H${width - right}`;
    return svg("path", { class: "levels-line", stroke: categoryColour(index), d });
  });
  const column = columnOf(table, names[0]);
  const amounts = column.unit === "bytes" ? figureTicks(low, high, [1], 2) : figureTicks(low, high, [1, 2, 5], 10);
  const moments = figureTicks(from, to, [1, 2, 5], 10).filter((_, at) => width > LEVELS_NARROW || at % 2 === 0);
  const axes = [
    ...amounts.flatMap((value) => [
      svg("path", { class: "strip-grid", d: `M${left} ${y(value)}H${width - right}` }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, formatTick(value, column)),
    ]),
    ...moments.map((time) => svg("text", { x: x(time), y: LEVELS_HEIGHT - 4, "text-anchor": "middle" },
      formatTick(time, columnOf(table, view.time)))),
  ];
  const peak = rows.reduce((a, b) => (numberOf(b[names[0]]) > numberOf(a[names[0]]) ? b : a));
  const [cx, cy] = [x(numberOf(peak[view.time])), y(numberOf(peak[names[0]]))];
  const href = placeLink(context, { ts_ns: peak[view.time], dur_ns: 0 });
  const mark = Number.isFinite(cy) && svg(href ? "a" : "g", { href, class: "levels-peak" },
    svg("circle", { cx, cy, r: 4 }),
    svg("text", { x: Math.max(left + 50, Math.min(cx, width - 70)), y: cy - 9, "text-anchor": "middle" },
      `Peak ${formatValue(peak[names[0]], column)}`));
  return svg("svg", { height: LEVELS_HEIGHT, role: "group", "aria-label": table.title }, axes, lines, mark);
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {string} heading
 * @param {Row[]} rows
 */
function levelsPanel(context, table, heading, rows) {
  const { view } = context;
  const names = [view.values ?? []].flat()
    .filter((name) => rows.some((row) => Number.isFinite(numberOf(row[name]))));
  const legend = names.map((name, index) => html("span", {},
    svg("svg", { width: 20, height: 10 },
      svg("path", { class: "levels-line", stroke: categoryColour(index), d: "M0 5h16" })),
    columnOf(table, name).title));
  const plot = html("div", { class: "levels-plot" });
  if (names.length > 0) {
    onWidth(plot, (width) => plot.replaceChildren(levelsPlot(context, table, rows, names, width)));
  }
  return html("div", {},
    html("div", { class: "levels-legend" }, html("strong", {}, heading), legend), plot);
}

viewTypes.set("levels", (context) => barsFrame(context, (table) => {
  const { view } = context;
  /** @type {Map<string, Row[]>} */
  const panels = new Map();
  for (const row of table.rows.filter((each) => Number.isFinite(numberOf(each[view.time])))) {
    const heading = [view.panels ?? []].flat().filter((name) => tableHas(row[name]))
      .map((name) => `${columnOf(table, name).title} ${tableExact(row[name])}`).join(" · ");
    if (!panels.has(heading)) panels.set(heading, []);
    panels.get(heading)?.push(row);
  }
  const chart = [...panels].slice(0, LEVELS_MOST_PANELS)
    .map(([heading, rows]) => levelsPanel(context, table, heading, rows));
  if (panels.size > chart.length) {
    chart.push(html("p", { class: "faint" }, `The table has ${panels.size - chart.length} more.`));
  }
  return { controls: [], chart };
}));
