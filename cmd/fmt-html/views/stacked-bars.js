// A bar for each value of a column, with a segment for each series.

/** More would be hard to tell apart, so the least of any further series are grey together. */
const STACKED_COLOURS = 8;

/**
 * @param {Row[]} rows
 * @param {string} name
 */
function stackedSum(rows, name) {
  return tableNumbers(rows, name).reduce((a, b) => a + b, 0);
}

/**
 * @param {Row} view
 * @param {string} name
 * @returns {number} Its place in the view's `colours`, or that of grey.
 */
function stackedRank(view, name) {
  const rank = listOf(view.colours).indexOf(name);
  return rank < 0 ? STACKED_COLOURS - 1 : rank;
}

/**
 * Where a view's series are the columns in `values`, makes a row of each of those cells.
 * @param {Row} view
 * @param {Table} table
 * @returns {[Row, Table]}
 */
function stackedFromColumns(view, table) {
  const columns = listOf(view.values).map((name) => columnOf(table, name));
  if (columns.length === 0) return [view, table];
  const rows = tableSorted(table, tableOwnOrder(table)).flatMap((row, bar) =>
    columns.filter(({ name }) => tableHas(row[name])).map(({ name, title }) =>
      ({ bar, label: barsLabel(view, table, row), series: title, value: row[name], whole: row })));
  const colours = columns.map(({ title }) => title);
  return [
    { bar: "bar", label: "label", series: "series", value: "value", colours },
    { ...table, rows, columns: [{ ...columns[0], name: "value" }] },
  ];
}

/**
 * @param {Row} view
 * @param {Table} table
 * @returns {{title: string, colour: string, members: Set<unknown>}[]}
 */
function stackedSeries(view, table) {
  const all = [...groupRows(table.rows, view.series)]
    .map(([name, rows]) => ({ name, size: stackedSum(rows, view.value) }))
    .sort((a, b) => b.size - a.size)
    .map(({ name }) => name);
  const named = all.length > STACKED_COLOURS ? all.slice(0, STACKED_COLOURS - 1) : all;
  const series = named.map((name) => {
    const title = tableExact(name);
    const colour = view.colours ? categoryColour(stackedRank(view, title)) : nameColour(title);
    return { title, colour, members: new Set([name]) };
  });
  const members = new Set(all.slice(named.length));
  const rest = { title: `${members.size} others`, colour: categoryColour(named.length), members };
  return members.size > 0 ? [...series, rest] : series;
}

/** @param {string} colour */
function stackedSwatch(colour) {
  return html("span", { class: "swatch", style: `background: ${colour}` });
}

/**
 * @param {Row} view
 * @param {Table} table
 * @param {Row[]} rows Those of one bar.
 * @param {ReturnType<typeof stackedSeries>} series
 * @param {number | undefined} scale The value that fills a track; by default, the bar's own.
 * @param {string | undefined} href
 */
function stackedBar(view, table, rows, series, scale, href) {
  const label = barsLabel(view, table, rows[0]) || tableExact(rows[0][view.bar]);
  const total = stackedSum(rows, view.value);
  const format = (/** @type {number} */ value) =>
    formatValue(value, { ...columnOf(table, view.value), merge: "sum" });
  const parts = series
    .map(({ title, colour, members }) => {
      const value = stackedSum(rows.filter((row) => members.has(row[view.series])), view.value);
      return { title, colour, value };
    })
    .filter(({ value }) => value > 0);
  const marks = parts.map(({ colour, value }) =>
    html("i", { style: `width: ${(100 * value) / (scale ?? total)}%; background: ${colour}` }));
  const tip = () => html("div", {}, html("strong", {}, label),
    html("div", { class: "stacked-tip" }, parts.flatMap(({ title, colour, value }) => [
      html("span", {}, stackedSwatch(colour), title),
      html("span", {}, format(value)),
      html("span", { class: "faint" }, formatShare(value / total)),
    ])));
  const isKnown = tableNumbers(rows, view.value).length > 0;
  return barsLine(label, marks, isKnown ? format(total) : "", tip, href);
}

viewTypes.set("stacked-bars", (context) => barsFrame(context, (given, redraw) => {
  const [view, table] = stackedFromColumns(context.view, given);
  const size = (/** @type {Row[]} */ rows) => stackedSum(rows, view.value);
  const all = [...groupRows(table.rows, view.bar ?? view.label).values()];
  const { control, limit } = barsLimit(context, all.length, redraw);
  const bars = barsLargest(all, limit, size);
  const isShares = context.recall("length") === "shares";
  const lengths = !view.beside && picker("Length", ["Amounts", "Shares of each bar"], Number(isShares), (index) => {
    context.remember("length", index > 0 ? "shares" : undefined);
    redraw();
  });
  const scale = isShares ? undefined : Math.max(...bars.map(size));
  const series = stackedSeries(view, table);
  const legend = html("div", { class: "stacked-legend" },
    series.map(({ title, colour }) => html("span", {}, stackedSwatch(colour), title)));
  const link = (/** @type {Row} */ row) => {
    if (table !== given) return barsLink(context, given, row.whole);
    return view.place ? placeLink(context, { ...view.place, ...tableMember(table, row) }) : sourceLink(context, table, row);
  };
  const panel = html("div", { class: "bars-panel stacked-panel" },
    bars.map((rows) => stackedBar(view, table, rows, series, scale, link(rows[0]))));
  if (view.beside && bars.length < all.length) {
    legend.append(html("span", { class: "faint" }, `Largest ${bars.length} of ${formatNumber(all.length)}`));
  }
  return { controls: [lengths, control], chart: [legend, barsKeyboard(panel)] };
}));
