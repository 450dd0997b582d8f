// Horizontal bars on one scale, in a panel for each series, with a whisker from low to high.

const BARS_LIMITS = [30, 100, 1000];
/** More series than this are shown one at a time. */
const BARS_MOST_PANELS = 6;

/**
 * A choice of how many of the largest bars to draw, where there are too many for all.
 * @param {Context} context
 * @param {number} count
 * @param {() => void} changed
 * @returns {{control: Child, limit: number}}
 */
function barsLimit(context, count, changed) {
  const top = numberOf(context.view.top);
  const offered = top > 0 ? [top, ...BARS_LIMITS.filter((limit) => limit > top)] : BARS_LIMITS;
  const limits = offered.filter((_, index) => index === 0 || offered[index - 1] < count);
  const chosen = Math.max(0, limits.indexOf(Number(context.recall("top"))));
  const titles = limits.map((limit) => limit >= count
    ? `All ${formatNumber(count)}`
    : `Largest ${formatNumber(limit)} of ${formatNumber(count)}`);
  const control = count > limits[0] && !context.view.beside && picker("Show", titles, chosen, (index) => {
    context.remember("top", limits[index]);
    changed();
  });
  return { control, limit: limits[chosen] };
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} size
 * @returns {T[]} The largest, in their own order.
 */
function barsLargest(items, limit, size) {
  const ranked = [...items].sort((a, b) => (size(b) || 0) - (size(a) || 0));
  const kept = new Set(ranked.slice(0, limit));
  return items.filter((item) => kept.has(item));
}

/**
 * Makes a chart's bars one stop for Tab, with the arrow keys moving between them.
 * @param {HTMLElement} chart
 */
function barsKeyboard(chart, selector = ".bars-line", back = "ArrowUp", forth = "ArrowDown") {
  const lines = /** @type {HTMLElement[]} */ ([...chart.querySelectorAll(selector)]);
  lines.forEach((line, index) => {
    line.tabIndex = index === 0 ? 0 : -1;
    line.addEventListener("keydown", (event) => {
      const step = event.key === forth ? 1 : event.key === back ? -1 : 0;
      if (step === 0) return;
      event.preventDefault();
      lines[index + step]?.focus();
    });
  });
  return chart;
}

/**
 * A view's label may be several columns. A bare number gets its column's title, as in "Rank 3".
 * @param {Row} view
 * @param {Table} table
 * @param {Row} row
 */
function barsLabel(view, table, row) {
  if (!Array.isArray(view.label)) return tableExact(row[view.label]);
  return view.label.filter((name) => tableHas(row[name])).map((name) => {
    const column = columnOf(table, name);
    const text = formatValue(row[name], column);
    if (typeof row[name] !== "number" || column.unit) return text;
    // A plural title counts, as in "8 ranks", and any other numbers, as in "Rank 8".
    return /[^su]s$/.test(column.title) && row[name] !== 1 ? `${text} ${column.title.toLowerCase()}` : `${column.title} ${text}`;
  }).join(" · ");
}

/**
 * Leads to the place that the view's `links` give for the row's label. Otherwise it is that of the
 * row with the same key in the table `places`, or else the row's own.
 * @param {Context} context
 * @param {Table} table
 * @param {Row} row
 */
function barsLink(context, table, row) {
  const label = barsLabel(context.view, table, row);
  const given = listOf(context.view.links).find((link) => link?.text === label)?.place;
  if (given) return placeLink(context, given);
  const other = context.table(context.view.places);
  const twin = other?.rows.find((each) => table.key.every((name) => each[name] === row[name]));
  return other && twin ? tableLink(context, other, twin) : tableLink(context, table, row);
}

/**
 * @param {string} label
 * @param {HTMLElement[]} marks
 * @param {string} figure
 * @param {() => Child} tip
 * @param {string} [href]
 * @param {string[]} [asides] Further figures, behind the bar.
 */
function barsLine(label, marks, figure, tip, href, asides = []) {
  const kind = href ? { href } : { role: "group", "aria-label": label };
  return html(href ? "a" : "div", { class: "bars-line", ...kind, ...tipped(tip) },
    html("span", { class: "bars-label" }, label),
    html("span", { class: "bars-figure" }, figure || "–"),
    html("span", { class: "bars-track" }, marks),
    asides.map((aside) => html("span", { class: "bars-aside faint" }, aside)));
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Row} row
 * @param {number} scale The value that fills a track.
 */
function barsBar(context, table, row, scale) {
  const { view } = context;
  const [value, low, high] = [view.value, view.low, view.high].map((name) => numberOf(row[name]));
  const percent = (/** @type {number} */ amount) => Math.min(100, (100 * Math.abs(amount)) / scale);
  const marks = [];
  if (!Number.isNaN(value)) {
    const own = !view.series && seriesColours.get(tableExact(row[view.label]));
    const style = `width: ${percent(value)}%${own ? `; --fill: ${own}` : ""}`;
    const isMuted = Object.entries(view.muted ?? {}).some(([name, values]) => listOf(values).includes(row[name]));
    marks.push(html("i", { class: `bars-fill${value < 0 ? " bars-negative" : isMuted ? " bars-muted" : ""}`, style }));
  }
  if (low >= 0 && high > low) {
    const style = `left: ${percent(low)}%; right: ${100 - percent(high)}%`;
    marks.push(html("i", { class: "bars-whisker", style }));
  }
  const figure = formatValue(row[view.value], columnOf(table, view.value));
  const asides = [view.also ?? []].flat().map((name) => formatValue(row[name], columnOf(table, name)));
  const href = barsLink(context, table, row);
  return barsLine(barsLabel(view, table, row), marks, figure, () => rowFacts(table, row), href, asides);
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {[unknown, Row[]][]} series
 * @param {number} limit
 */
function barsChart(context, table, series, limit) {
  const { view } = context;
  const also = [view.also ?? []].flat();
  const sizes = [view.value, view.high].flatMap((name) => tableNumbers(table.rows, name));
  const largest = sizes.filter(Number.isFinite).reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const scale = Math.max(numberOf(view.max) || 0, largest) || 1;
  const panels = series.map(([name, rows]) => {
    const kept = barsLargest(rows, limit, (row) => Math.abs(numberOf(row[view.value])));
    const lines = [...groupRows(kept, view.group)].flatMap(([group, members]) => [
      tableHas(group) && html("h4", {}, tableExact(group)),
      ...members.map((row) => barsBar(context, table, row, scale)),
    ]);
    const headings = also.length > 0 && html("div", { class: "bars-headings faint" },
      [view.beside && kept.length < rows.length ? `Largest ${kept.length} of ${formatNumber(rows.length)}` : "",
        columnOf(table, view.value).title, "", ...also.map((each) => columnOf(table, each).title)]
        .map((heading) => html("span", {}, heading)));
    const style = `--fill: ${tableHas(name) ? nameColour(tableExact(name)) : categoryColour(0)}; --asides: ${also.length}`;
    return html("div", { class: headings ? "bars-panel bars-ranking" : "bars-panel", style },
      tableHas(name) && html("h3", {}, tableExact(name)), headings, lines);
  });
  const title = (/** @type {string} */ name) => columnOf(table, name).title.toLowerCase();
  const full = formatValue(scale, columnOf(table, view.value));
  const caption = [
    `Bars: ${title(view.value)}, from 0 to ${full}.`,
    view.low && view.high && ` Whiskers: ${title(view.low)} to ${title(view.high)}.`,
  ];
  return [
    barsKeyboard(html("div", { class: "bars-chart" }, panels)),
    ...(also.length > 0 ? [] : [html("p", { class: "faint bars-caption" }, caption)]),
  ];
}

/**
 * The frame that charts share: a toolbar, the chart of the view's first table, and every table.
 * @param {Context} context
 * @param {(table: Table, redraw: () => void) => {controls: Child[], chart: Node[]}} plot
 */
function barsFrame(context, plot) {
  const [first, ...others] = context.tables;
  if (!first?.rows.length) return html("p", { class: "faint" }, "There are no rows.");

  const selector = tableSelector(context, draw, false);
  const own = html("span", { class: "bars-controls" });
  const toolbar = html("div", { class: "toolbar" }, selector.control, own);
  const body = html("div");

  function draw() {
    const table = selector.narrow(first);
    const { controls, chart } = table.rows.length > 0 ? plot(table, draw) : { controls: [], chart: [] };
    const focused = [...own.querySelectorAll("select")].findIndex((each) => each.matches(":focus"));
    own.replaceChildren(...controls.filter((control) => control instanceof Node));
    own.querySelectorAll("select")[focused]?.focus();
    toolbar.hidden = !selector.control && own.childElementCount === 0;
    body.replaceChildren(...chart);
  }

  draw();
  const folded = [first, ...others].map((table) => tableFolded(table, context));
  if (context.view.beside) folded[0].querySelector("summary")?.replaceChildren("Table");
  return html("div", {}, toolbar, body, folded);
}

viewTypes.set("bars", (context) => barsFrame(context, (table, redraw) => {
  const { view } = context;
  const all = [...groupRows(tableSorted(table, tableOwnOrder(table)), view.series)];
  const names = all.map(([name]) => tableExact(name));
  const chosen = Math.max(0, names.indexOf(context.recall("series") ?? ""));
  const chooser = all.length > BARS_MOST_PANELS &&
    picker(columnOf(table, view.series).title, names, chosen, (index) => {
      context.remember("series", names[index]);
      redraw();
    });
  const series = chooser ? [all[chosen]] : all;
  const longest = Math.max(...series.map(([, rows]) => rows.length));
  const { control, limit } = barsLimit(context, longest, redraw);
  return { controls: [chooser, control], chart: barsChart(context, table, series, limit) };
}));
