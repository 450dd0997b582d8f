// Points under their roofs, on logarithmic axes. Each point has a roof, and so a knee, of its own.

/**
 * @typedef {object} RooflinePoint
 * @property {Row} row
 * @property {string} name
 * @property {number} rank Its place in its chart, which gives its colour and shape.
 * @property {number} x
 * @property {number} y
 * @property {number} slope
 * @property {number} ceiling
 * @property {number} knee
 *
 * @typedef {ReturnType<typeof rooflineAxis>} RooflineAxis
 * @typedef {{x: RooflineAxis, y: RooflineAxis, view: Row, table: Table}} RooflinePlot
 */

const ROOFLINE_HEIGHT = { least: 320, most: 480 };
/** A region that is narrower has room for only one word. */
const ROOFLINE_CAPTION_WIDTH = 104;

/** Seven shapes against eight colours, so that pairs are slow to recur. */
const ROOFLINE_SHAPES = [
  "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  "M-5.5-5.5h11v11h-11z",
  "M0-7L7 6H-7z",
  "M0-8L7 0L0 8L-7 0z",
  "M0 7L7-6H-7z",
  "M-2-7h4v5h5v4h-5v5h-4v-5h-5v-4h5z",
  "M7 0L-6 7V-7z",
];

/** @param {...number} values Whether logarithmic axes can show them all. */
function rooflineCanShow(...values) {
  return values.every((value) => value > 0 && value < Infinity);
}

/**
 * @param {RooflinePlot} plot
 * @param {RooflinePoint} point
 * @returns {{start: string, knee: number, top: number}} In pixels; `start` is on the frame.
 */
function rooflineCorners({ x, y }, { slope, ceiling, knee }) {
  const first = Math.max(10 ** x.low, 10 ** y.low / slope);
  return {
    start: `${x.place(first)} ${y.place(first * slope)}`,
    knee: x.place(knee),
    top: y.place(ceiling),
  };
}

/**
 * Leaves out the columns that serve only to link to the timeline.
 * @param {Table} table
 * @param {Row} row
 */
function rooflineFacts(table, row) {
  return rowFacts({ ...table, columns: table.columns.filter(({ event, detail }) => !event || !detail) }, row);
}

/**
 * @param {RooflinePoint} point
 * @returns {boolean}
 */
function rooflineHasRoof({ slope, ceiling, knee }) {
  return rooflineCanShow(slope, ceiling, knee);
}

/**
 * Shades only what holds under every roof: left of all knees, and right of all knees.
 * @param {RooflinePlot} plot
 * @param {RooflinePoint[]} points At least one, and all with a roof.
 */
function rooflineRegions({ x, y }, points) {
  const [first, last] = figureRange(points.map(({ knee }) => x.place(knee)));
  /** @type {(side: string, left: number, right: number) => Child[]} */
  const region = (side, left, right) => [
    svg("path", { class: `roofline-${side}`, d: `M${left} ${y.from}V${y.to}H${right}V${y.from}z` }),
    svg("text",
      { class: "roofline-caption", x: (left + right) / 2, y: y.from - 8, "text-anchor": "middle" },
      right - left >= ROOFLINE_CAPTION_WIDTH ? `${side}-bound` : side),
  ];
  return svg("g", {}, region("memory", x.from, first), region("compute", last, x.to));
}

/**
 * The chosen point's knee, and a line from the point to its own roof.
 * @param {RooflinePlot} plot
 * @param {RooflinePoint} point
 */
function rooflineGuides(plot, point) {
  const { x, y, view, table } = plot;
  const { knee, top } = rooflineCorners(plot, point);
  const roof = Math.min(point.ceiling, point.slope * point.x);
  const at = Math.max(x.from + 60, Math.min(x.to - 45, knee));
  return [
    rooflineCanShow(point.x, point.y) && svg("path",
      { class: "roofline-drop", d: `M${x.place(point.x)} ${y.place(point.y)}V${y.place(roof)}` }),
    svg("circle", { cx: knee, cy: top, r: 3, fill: "var(--text)" }),
    svg("text", { class: "roofline-knee", x: at, y: top - 9, "text-anchor": "middle" },
      `knee ${figureValue(point.knee, columnOf(table, view.x))}`),
  ];
}

/**
 * A roof that several points share is grey, unless one of them is chosen.
 * @param {RooflinePlot} plot
 * @param {RooflinePoint} point
 * @param {RooflinePoint[]} roofed
 * @param {boolean} isChosen
 */
function rooflineRoof(plot, point, roofed, isChosen) {
  const { view, table } = plot;
  const { start, knee, top } = rooflineCorners(plot, point);
  const d = `M${start}L${knee} ${top}H${plot.x.to}`;
  const isShared = roofed.some((other) => other !== point &&
    Math.abs(other.slope / point.slope - 1) + Math.abs(other.ceiling / point.ceiling - 1) < 1e-3);
  const stroke = isShared && !isChosen ? "var(--faint)" : categoryColour(point.rank);
  const columns = [view.label, view.slope, view.ceiling, view.ceiling_label, view.knee].map(
    (name) => columnOf(table, name),
  );
  const tip = tipped(() => rowFacts({ ...table, columns }, point.row));
  return svg(
    "g",
    { class: "roofline-roof", tabindex: 0, "aria-label": `Roof of ${point.name}`, ...tip },
    svg("path", { d, stroke: "transparent", "stroke-width": 10 }),
    svg("path", { d, stroke, "stroke-width": isChosen ? 3.5 : 1.5 }),
  );
}

/**
 * @param {RooflinePoint} point
 * @param {Attributes} [attributes]
 */
function rooflineMarker({ rank }, attributes) {
  const d = ROOFLINE_SHAPES[rank % ROOFLINE_SHAPES.length];
  return svg("path", { d, fill: categoryColour(rank), stroke: "var(--text)", ...attributes });
}

/**
 * @param {Context} context
 * @param {RooflinePoint[]} points
 * @param {RooflinePoint} chosen
 * @param {number} width
 * @param {(point: RooflinePoint) => void} choose
 */
function rooflineChart({ view, tables: [table] }, points, chosen, width, choose) {
  const placed = points.filter((point) => rooflineCanShow(point.x, point.y));
  const roofed = points.filter(rooflineHasRoof);
  const height = Math.max(ROOFLINE_HEIGHT.least, Math.min(ROOFLINE_HEIGHT.most, 0.75 * width));
  const x = rooflineAxis(
    [...placed.map((p) => p.x), ...roofed.flatMap((p) => [p.knee / 3, 3 * p.knee])],
    70,
    width - 22,
  );
  const y = rooflineAxis(
    [...placed.map((p) => p.y), ...roofed.map((p) => p.ceiling)],
    height - 46,
    12,
  );
  const plot = { x, y, view, table };
  const chart = svg("svg", {
    width,
    height,
    role: "group",
    "aria-label": "Roofline chart",
  });
  const chosenLast = (/** @type {RooflinePoint[]} */ list) =>
    [...list].sort((a, b) => +(a === chosen) - +(b === chosen));
  return furnish(chart, {}, [
    rooflineFrame(plot),
    roofed.length > 0 && placed.every(rooflineHasRoof) && rooflineRegions(plot, roofed),
    chosenLast(roofed).map((point) => rooflineRoof(plot, point, roofed, point === chosen)),
    roofed.includes(chosen) && rooflineGuides(plot, chosen),
    chosenLast(placed).map((point) =>
      rooflineMarker(point, {
        class: "roofline-point",
        transform: `translate(${x.place(point.x)} ${y.place(point.y)}) scale(${point === chosen ? 1.4 : 1})`,
        tabindex: 0,
        "aria-label": point.name,
        click: () => choose(point),
        ...tipped(() => rooflineFacts(table, point.row)),
      }),
    ),
    rooflineCrosshair(plot, chart),
  ]);
}

/**
 * @param {Context} context
 * @param {RooflinePoint} point
 * @param {(point: RooflinePoint) => void} choose
 */
function rooflineKey({ view, tables: [table] }, point, choose) {
  const ratio = formatValue(point.row[view.ratio], columnOf(table, view.ratio));
  const isDrawn = rooflineCanShow(point.x, point.y);
  const side = isDrawn && rooflineHasRoof(point) && (point.x < point.knee ? "memory" : "compute");
  return html(
    "button",
    { click: () => choose(point) },
    svg("svg", { viewBox: "-9 -9 18 18", width: 16, height: 16 }, rooflineMarker(point)),
    html("span", {}, point.name),
    html("span", { class: side && `roofline-side roofline-${side}-side` }, side),
    html("span", { class: "faint" }, isDrawn ? ratio : "not drawn"),
  );
}

viewTypes.set("roofline", (context) => {
  const {
    view,
    tables: [table],
  } = context;
  if (!table?.rows.length) return figureEmpty(context);

  const charts = groupRows(table.rows, view.chart);
  const canvas = html("div", { class: "roofline-chart" });
  const legend = html("div", { class: "roofline-legend" });
  const detail = html("div", { class: "figure-detail", "aria-live": "polite" });
  /** @type {RooflinePoint[]} */
  let points;
  /** @type {RooflinePoint} */
  let chosen;

  function draw() {
    showTip();
    points.forEach((point, i) => (legend.children[i].ariaPressed = String(point === chosen)));
    const href = tableLink(context, table, chosen.row);
    detail.replaceChildren(rooflineFacts(table, chosen.row), href ? html("a", { href }, "Show on the timeline") : "");
    if (canvas.clientWidth)
      canvas.replaceChildren(rooflineChart(context, points, chosen, canvas.clientWidth, choose));
  }

  /** @param {RooflinePoint} point */
  function choose(point) {
    context.remember("point", (chosen = point).name);
    draw();
  }

  // Without gains, the point nearest its roof is shown first, as the likeliest limit.
  const measure = view.gain ?? view.ratio;
  const foremost = (/** @type {Row[]} */ rows) => rows.reduce((a, b) => (b[measure] > (a[measure] ?? 0) ? b : a));
  const list = {
    key: "chart",
    label: "Chart",
    options: [...charts.keys()],
    first: foremost(table.rows)[view.chart],
  };
  const selector = figurePicker(context, list, (chart) => {
    const rows = charts.get(chart) ?? [];
    points = rooflinePoints(view, rows);
    chosen =
      points.find((point) => point.name === context.recall("point")) ??
      points[rows.indexOf(foremost(rows))];
    legend.replaceChildren(...points.map((point) => rooflineKey(context, point, choose)));
    draw();
  });
  onWidth(canvas, draw);

  const verdict =
    view.verdict &&
    html("span", { class: "roofline-verdict" }, "The profiler's own verdict: ", html("b", {}, view.verdict));
  const heading = html("p", { class: "faint roofline-heading" },
    `Side of its own knee · ${columnOf(table, view.ratio ?? "").title}`);
  const caption = html("p", { class: "faint roofline-note" },
    "The shaded regions hold under every roof. Between them, a point's own roof decides.");
  return html(
    "div",
    {},
    html("div", { class: "toolbar" }, charts.size > 1 && selector, verdict),
    html("div", { class: "roofline" }, html("div", {}, canvas, caption, detail), html("div", {}, heading, legend)),
    figureTables(context),
  );
});
