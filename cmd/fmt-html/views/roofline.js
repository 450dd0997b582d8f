// Points under their roofs, on logarithmic axes. The regions and the knee are the chosen point's.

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

const ROOFLINE_HEIGHT = 480;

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
 * @param {RooflinePlot} plot
 * @param {RooflinePoint} point
 */
function rooflineRegions(plot, point) {
  const { x, y, view, table } = plot;
  const { start, knee, top } = rooflineCorners(plot, point);
  const caption = (
    /** @type {string} */ text,
    /** @type {number} */ at,
    /** @type {string} */ anchor,
  ) =>
    svg("text", { class: "roofline-caption", x: at, y: y.from - 8, "text-anchor": anchor }, text);
  return svg(
    "g",
    {},
    svg("path", {
      class: "roofline-memory",
      d: `M${x.from} ${y.from}L${start}L${knee} ${top}V${y.from}z`,
    }),
    svg("path", { class: "roofline-compute", d: `M${knee} ${top}H${x.to}V${y.from}H${knee}z` }),
    svg("path", { class: "roofline-drop", d: `M${knee} ${top}V${y.from}` }),
    caption("memory-bound", knee - 8, "end"),
    caption("compute-bound", knee + 8, "start"),
    svg(
      "text",
      { class: "roofline-knee", x: knee, y: top - 9, "text-anchor": "middle" },
      `knee ${figureValue(point.knee, columnOf(table, view.x))}`,
    ),
  );
}

/**
 * @param {RooflinePlot} plot
 * @param {RooflinePoint} point
 * @param {boolean} isChosen
 */
function rooflineRoof(plot, point, isChosen) {
  const { view, table } = plot;
  const { start, knee, top } = rooflineCorners(plot, point);
  const d = `M${start}L${knee} ${top}H${plot.x.to}`;
  const columns = [view.label, view.slope, view.ceiling, view.ceiling_label, view.knee].map(
    (name) => columnOf(table, name),
  );
  const tip = tipped(() => rowFacts({ ...table, columns }, point.row));
  return svg(
    "g",
    { class: "roofline-roof", tabindex: 0, "aria-label": `Roof of ${point.name}`, ...tip },
    svg("path", { d, stroke: "transparent", "stroke-width": 10 }),
    svg("path", { d, stroke: categoryColour(point.rank), "stroke-width": isChosen ? 3.5 : 1.5 }),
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
  const roofed = points.filter((point) => rooflineCanShow(point.slope, point.ceiling, point.knee));
  const x = rooflineAxis(
    [...placed.map((p) => p.x), ...roofed.flatMap((p) => [p.knee / 3, 3 * p.knee])],
    70,
    width - 34,
  );
  const y = rooflineAxis(
    [...placed.map((p) => p.y), ...roofed.map((p) => p.ceiling)],
    ROOFLINE_HEIGHT - 46,
    12,
  );
  const plot = { x, y, view, table };
  const chart = svg("svg", {
    width,
    height: ROOFLINE_HEIGHT,
    role: "group",
    "aria-label": "Roofline chart",
  });
  const chosenLast = (/** @type {RooflinePoint[]} */ list) =>
    [...list].sort((a, b) => +(a === chosen) - +(b === chosen));
  return furnish(chart, {}, [
    rooflineFrame(plot),
    roofed.includes(chosen) && rooflineRegions(plot, chosen),
    chosenLast(roofed).map((point) => rooflineRoof(plot, point, point === chosen)),
    chosenLast(placed).map((point) =>
      rooflineMarker(point, {
        class: "roofline-point",
        transform: `translate(${x.place(point.x)} ${y.place(point.y)}) scale(${point === chosen ? 1.4 : 1})`,
        tabindex: 0,
        "aria-label": point.name,
        click: () => choose(point),
        ...tipped(() => rowFacts(table, point.row)),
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
  return html(
    "button",
    { click: () => choose(point) },
    svg("svg", { viewBox: "-9 -9 18 18", width: 16, height: 16 }, rooflineMarker(point)),
    html("span", {}, point.name),
    html("span", { class: "faint" }, rooflineCanShow(point.x, point.y) ? ratio : "not drawn"),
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
    detail.replaceChildren(rowFacts(table, chosen.row));
    if (canvas.clientWidth)
      canvas.replaceChildren(rooflineChart(context, points, chosen, canvas.clientWidth, choose));
  }

  /** @param {RooflinePoint} point */
  function choose(point) {
    context.remember("point", (chosen = point).name);
    draw();
  }

  // The point nearest its roof is the likeliest limit, so it is shown first.
  const nearest = (/** @type {Row[]} */ rows) =>
    rows.reduce((a, b) => (b[view.ratio] > (a[view.ratio] ?? 0) ? b : a));
  const list = {
    key: "chart",
    label: "Chart",
    options: [...charts.keys()],
    first: nearest(table.rows)[view.chart],
  };
  const selector = figurePicker(context, list, (chart) => {
    const rows = charts.get(chart) ?? [];
    points = rooflinePoints(view, rows);
    chosen =
      points.find((point) => point.name === context.recall("point")) ??
      points[rows.indexOf(nearest(rows))];
    legend.replaceChildren(...points.map((point) => rooflineKey(context, point, choose)));
    draw();
  });
  onWidth(canvas, draw);

  const verdict =
    view.verdict &&
    html("span", { class: "roofline-verdict" }, "Stored verdict: ", html("b", {}, view.verdict));
  return html(
    "div",
    {},
    html("div", { class: "toolbar" }, selector, verdict),
    html("div", { class: "roofline" }, canvas, html("div", {}, legend, detail)),
    figureTables(context),
  );
});
