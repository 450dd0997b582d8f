// A tick for each row along one axis, in a strip for each series, with its median.

const STRIP_HEIGHT = 40;
const STRIP_AXIS_HEIGHT = 24;
const STRIP_MARGIN = 40;
const STRIP_LABEL_WIDTH = 52;

/**
 * @typedef {object} Strip
 * @property {string} name
 * @property {{row: Row, value: number}[]} points From the least.
 * @property {number} median
 */

/**
 * @param {Row} view
 * @param {Table} table
 * @returns {Strip[]} Those that have a value.
 */
function stripSeries(view, table) {
  return [...groupRows(table.rows, view.series)].flatMap(([name, rows]) => {
    const points = rows
      .map((row) => ({ row, value: numberOf(row[view.value]) }))
      .filter(({ value }) => Number.isFinite(value))
      .sort((a, b) => a.value - b.value);
    if (points.length === 0) return [];
    const median = (points[(points.length - 1) >> 1].value + points[points.length >> 1].value) / 2;
    return [{ name: tableExact(name), points, median }];
  });
}

/**
 * Round values that enclose a range. They start from 0, so that a slight spread looks slight.
 * @param {number} least
 * @param {number} most
 */
function stripAxis(least, most) {
  const [low, high] = [Math.min(0, least), Math.max(0, most)];
  const rough = (high - low || 1) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/**
 * Lets the pointer and the arrow keys choose a point of a strip, and shows its row.
 * @param {Table} table
 * @param {Strip} strip
 * @param {(value: number) => number} x
 * @param {SVGElement} cursor
 * @returns {Attributes}
 */
function stripControls(table, { points }, x, cursor) {
  const last = points.length - 1;
  let chosen = last;
  const choose = (/** @type {number} */ index) => {
    chosen = Math.max(0, Math.min(last, index));
    cursor.setAttribute("cx", String(x(points[chosen].value)));
    showTip(cursor, rowFacts(table, points[chosen].row));
  };
  const pointermove = (/** @type {MouseEvent} */ event) => {
    const { left } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const distance = (/** @type {number} */ index) =>
      Math.abs(left + x(points[index].value) - event.clientX);
    choose([...points.keys()].reduce((a, b) => (distance(a) < distance(b) ? a : b)));
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: last }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choose(index);
  };
  const hide = () => showTip();
  const focus = () => choose(chosen);
  return { tabindex: 0, pointermove, keydown, focus, pointerleave: hide, blur: hide };
}

/**
 * @param {Table} table
 * @param {Strip} strip
 * @param {number[]} axis
 * @param {(value: number) => number} x
 * @param {string} colour
 */
function stripPlot(table, strip, axis, x, colour) {
  // Rows at one pixel share a tick, so the drawing is bounded by the width and not by the rows.
  const places = new Set(strip.points.map(({ value }) => Math.round(x(value))));
  const ticks = [...places].map((at) => `M${at} 11v20`).join("");
  const grid = axis.map((at) => `M${x(at)} 0v${STRIP_HEIGHT}`).join("");
  const cursor = svg("circle", { class: "strip-cursor", cy: STRIP_HEIGHT / 2, r: 5 });
  const label = `${strip.name}: the arrow keys step through ${strip.points.length} values`;
  const controls = stripControls(table, strip, x, cursor);
  return svg("svg", { height: STRIP_HEIGHT, role: "img", "aria-label": label, ...controls },
    svg("path", { class: "strip-grid", d: grid }),
    svg("path", { class: "strip-ticks", stroke: colour, d: ticks }),
    svg("path", { class: "strip-median", d: `M${x(strip.median)} 10l-5 -7h10z` }),
    cursor);
}

/**
 * @param {Context} context
 * @param {unknown} label
 * @returns {string | undefined} A URL for the first view that offers a choice of such labels, with this one chosen.
 */
function stripLink({ source, view }, label) {
  const pages = pagesOf(source);
  const target = [...pages.values()].flat().find(({ selector }) => selector === view.label);
  return target && `${viewLink(source, pages, target, { shown: 1 })}&${new URLSearchParams({ [`chosen-${view.label}`]: tableExact(label) })}`;
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Strip[]} strips
 */
function stripChart(context, table, strips) {
  const { view } = context;
  const format = (/** @type {number} */ value) => formatValue(value, columnOf(table, view.value));
  const ends = strips.flatMap(({ points }) => [points[0].value, points[points.length - 1].value]);
  const axis = stripAxis(Math.min(...ends), Math.max(...ends));
  const plots = strips.map(() => html("div"));
  const labelTitle = columnOf(table, view.label ?? "").title.toLowerCase();
  const ruler = html("div");
  const lines = strips.flatMap(({ name, points, median }, index) => {
    const { row, value } = points[points.length - 1];
    const owner = `${labelTitle} ${tableExact(row[view.label])}`;
    const href = tableHas(row[view.label]) && stripLink(context, row[view.label]);
    const figures = [formatNumber(points.length), ...[points[0].value, median, value].map(format)];
    return [
      html("span", { class: "bars-label", title: name }, name),
      plots[index],
      ...figures.map((figure) => html("span", { class: "strip-figure" }, figure)),
      html(href ? "a" : "span", { class: href ? "bars-label" : "bars-label faint", href }, tableHas(row[view.label]) && owner),
    ];
  });

  onWidth(ruler, (width) => {
    const scale = (width - 2 * STRIP_MARGIN) / (axis[axis.length - 1] - axis[0]);
    const x = (/** @type {number} */ value) => STRIP_MARGIN + (value - axis[0]) * scale;
    const round = (/** @type {number} */ value) => formatTick(value, columnOf(table, view.value));
    strips.forEach((strip, index) =>
      plots[index].replaceChildren(stripPlot(table, strip, axis, x, nameColour(strip.name))));
    const stride = Math.ceil(STRIP_LABEL_WIDTH / Math.max(1, x(axis[1]) - x(axis[0])));
    const labelled = axis.filter((_, index) => index % stride === 0);
    ruler.replaceChildren(svg("svg", { height: STRIP_AXIS_HEIGHT },
      labelled.map((at) => svg("text", { x: x(at), y: 16, "text-anchor": "middle" }, round(at)))));
  });
  const headings = ["", "", "Count", "Least", "▼ Median", "Most", ""]
    .map((title) => html("span", { class: "strip-heading faint" }, title));
  return html("div", { class: "strip-chart" }, headings, lines, html("span"), ruler);
}

viewTypes.set("strip", (context) => barsFrame(context, (table, redraw) => {
  const all = stripSeries(context.view, table);
  if (all.length === 0) {
    return { controls: [], chart: [html("p", { class: "faint" }, "There are no values.")] };
  }
  const { control, limit } = barsLimit(context, all.length, redraw);
  const strips = barsLargest(all, limit, ({ median }) => median);
  return { controls: [control], chart: [stripChart(context, table, strips)] };
}));
