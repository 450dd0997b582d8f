// Memories and units as boxes, with one block's traffic on the wires between them.

/** Pixels to a step of the layout. */
const DIAGRAM_STEP = 12;
/** Below this scale, the figures could not be read. */
const DIAGRAM_LEAST_SCALE = 0.72;
/** A column's help says what its value is a share of. One that is longer does not fit a box. */
const DIAGRAM_LONGEST_BASIS = 18;

/**
 * Short enough for a label; the tip has it in full.
 * @param {number} value
 */
function diagramFigure(value) {
  if (Number.isNaN(value)) return "–";
  if (value > 0 && value < 0.01) return "<0.01";
  if (value < 1 && value > 0) return value.toFixed(3);
  if (value < 999_999.5) return formatNumber(value);
  return value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 4 });
}

/**
 * @param {number[][]} points
 * @param {number} thickness
 */
function diagramArrow(points, thickness) {
  const pixels = points.map((point) => point.map((part) => part * DIAGRAM_STEP));
  const [[fromX, fromY], [x, y]] = pixels.slice(-2);
  const [dx, dy] = [Math.sign(x - fromX), Math.sign(y - fromY)];
  const [backX, backY] = [x - 9 * dx, y - 9 * dy];
  return [
    svg("polyline", {
      points: [...pixels.slice(0, -1), [backX, backY]].join(" "),
      "stroke-width": thickness,
    }),
    svg("polygon", {
      points: [x, y, backX + 5 * dy, backY + 5 * dx, backX - 5 * dy, backY - 5 * dx],
    }),
  ];
}

/**
 * @param {Context} context
 * @param {DiagramWire} wire
 * @param {Row | undefined} row
 * @param {string} metric
 * @param {number} most The metric's greatest value in this block.
 */
function diagramWire({ view, tables: [table] }, { edge, points, label }, row, metric, most) {
  const value = numberOf(row?.[metric]);
  const heat = numberOf(row?.[view.heat]);
  const [across, down] = DIAGRAM_LABEL.map((half) => half * DIAGRAM_STEP);
  const box = svg("rect", { x: -across, y: -down, width: 2 * across, height: 2 * down, rx: down });
  const text = svg("text", { y: 4 }, diagramFigure(value));
  if (heat > 0) ({ fill: box.style.fill, text: text.style.fill } = heatColour(heat));

  const attributes = {
    class: value > 0 ? "diagram-wire" : "diagram-wire diagram-idle",
    tabindex: 0,
    "aria-label": `${edge.from} to ${edge.to}: ${figureValue(row?.[metric], columnOf(table, metric)) || "no value"}`,
    ...tipped(() => (row ? rowFacts(table, row) : "Not measured in this block")),
  };
  return svg(
    "g",
    attributes,
    diagramArrow(points, 1.25 + 3 * (Math.sqrt(value / most) || 0)),
    svg(
      "g",
      {
        class: "diagram-label",
        transform: `translate(${label.map((part) => part * DIAGRAM_STEP)})`,
      },
      box,
      text,
    ),
  );
}

/**
 * @param {Context} context
 * @param {DiagramPart} part
 * @param {Row | undefined} row
 */
function diagramNode({ view, tables: [, table] }, { node, left, top, right, bottom }, row) {
  const [x, y, width, height] = [left, top, right - left, bottom - top].map(
    (steps) => steps * DIAGRAM_STEP,
  );
  const values = listOf(view.node_values)
    .filter((name) => row?.[name] !== undefined)
    .flatMap((name) => {
      const column = columnOf(table, name);
      const basis = column.help && column.help.length <= DIAGRAM_LONGEST_BASIS ? [column.help] : [];
      return [`${column.title} ${figureValue(row?.[name], column)}`, ...basis];
    });
  const lines = [String(node.name), ...values].map((line, i, all) => {
    const squeeze =
      line.length > 14 ? { textLength: DIAGRAM_GRID.boxWidth * DIAGRAM_STEP - 8, lengthAdjust: "spacingAndGlyphs" } : {};
    return svg(
      "text",
      { x: x + width / 2, y: y + height / 2 + 11 + 14 * (i - all.length / 2), ...squeeze },
      line,
    );
  });
  const tip = row ? { tabindex: 0, ...tipped(() => rowFacts(table, row)) } : {};
  return svg(
    "g",
    { class: "diagram-node", "data-role": node.role, ...tip },
    svg("rect", { x, y, width, height, rx: 5 }),
    lines,
  );
}

/**
 * The view's own tables, and those that other views of its page divide by the same column.
 * @param {Context} context
 */
function diagramTables({ view, source, tables, table }) {
  const peers = source
    .records("view")
    .filter((other) => other.page === view.page && other.selector === view.selector);
  const theirs = view.selector
    ? peers.flatMap((peer) => listOf(peer.tables).flatMap((id) => table(id) ?? []))
    : [];
  return new Map([...tables, ...theirs].map((each) => [each.id, each]));
}

/**
 * @param {Context} context
 * @returns {{element: HTMLElement, show: (block: unknown) => void}} One table at a time, for one block.
 */
function diagramTablePanel(context) {
  const { selector } = context.view;
  const tables = diagramTables(context);
  const all = [...tables.values()];
  const holder = html("div");
  /** @type {Table | undefined} */
  let table;
  /** @type {unknown} */
  let chosen;

  const show = (/** @type {unknown} */ block) => {
    chosen = block;
    if (!table) return;
    const rows = table.rows.filter((row) => !(selector in row) || row[selector] === block);
    holder.replaceChildren(tableWidget({ ...table, rows }, context, table.id));
  };
  const element = folded(context, all, "figure-fold", "Tables of this block", () => {
    const title = (/** @type {string} */ id) => tables.get(id)?.title ?? id;
    const list = figurePicker(
      context,
      { key: "table", label: "Table", options: [...tables.keys()], title, first: all[chosenTable(context, all)]?.id },
      (id) => {
        table = tables.get(id);
        show(chosen);
      },
    );
    return html("div", {}, html("div", { class: "toolbar" }, list), holder);
  });
  return { element, show };
}

/**
 * @param {Context} context
 * @param {number} undrawn How many edges have no wire.
 */
function diagramLegend({ view, tables: [table] }, undrawn) {
  const hasHeat = table.rows.some((row) => row[view.heat] > 0);
  return html(
    "div",
    { class: "figure-legend" },
    hasHeat && figureScale(columnOf(table, view.heat).title, "0%", "100%"),
    html(
      "span",
      { class: "faint" },
      "Thicker wires carry more; dashed ones carry nothing, or were not measured (–).",
    ),
    undrawn > 0 && html("span", {}, `Paths listed but not drawn: ${undrawn}`),
  );
}

viewTypes.set("memory-diagram", (context) => {
  const {
    view,
    tables: [paths, nodes],
  } = context;
  const metrics = listOf(view.edge_values);
  if (!paths?.rows.length || !listOf(view.nodes).length || !metrics.length)
    return figureEmpty(context);

  const [level, upright] = [false, true].map((isUpright) => diagramLayout(view.nodes, listOf(view.edges), isUpright));
  const drawing = svg("svg", { class: "diagram", role: "group" });
  const frame = html("div", { class: "diagram-frame" }, drawing);
  const blocks = groupRows(paths.rows, view.selector);
  const panel = diagramTablePanel(context);
  const names = [...blocks.keys()].map(String);
  const selector = commonPicker(context, columnOf(paths, view.selector ?? ""), names, draw);
  let [metric] = metrics;
  let layout = level;

  function draw() {
    const [width, height] = [layout.width * DIAGRAM_STEP, layout.height * DIAGRAM_STEP];
    drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    drawing.setAttribute("width", String(width));
    drawing.style.minWidth = `${DIAGRAM_LEAST_SCALE * width}px`;

    const block = [...blocks.keys()][names.indexOf(selector.value())];
    panel.show(block);
    const rows = blocks.get(block) ?? [];
    const units = nodes?.rows.filter((row) => row[view.selector] === block) ?? [];
    const most = figureRange(rows.map((row) => numberOf(row[metric])))[1];
    drawing.replaceChildren(
      ...layout.parts.map((part) =>
        diagramNode(
          context,
          part,
          units.find((row) => row[view.node] === part.node.name),
        ),
      ),
      ...layout.wires.map((wire) =>
        diagramWire(
          context,
          wire,
          rows.find((row) => row[view.edge] === wire.edge.id),
          metric,
          most,
        ),
      ),
    );
  }

  onWidth(frame, (room) => {
    const fits = DIAGRAM_LEAST_SCALE * level.width * DIAGRAM_STEP <= room;
    const best = fits || level.width <= upright.width ? level : upright;
    if (best === layout) return;
    layout = best;
    draw();
  });

  const title = (/** @type {string} */ name) => {
    const column = columnOf(paths, name);
    return column.unit ? `${column.title} (${column.unit})` : column.title;
  };
  const toolbar = html(
    "div",
    { class: "toolbar" },
    view.selector && selector.control,
    figurePicker(
      context,
      { key: "metric", label: "On the wires", options: metrics, title },
      (chosen) => {
        metric = chosen;
        draw();
      },
    ),
    html("span", { class: "faint" }, [view.family, view.op_type].filter(Boolean).join(" · ")),
  );
  return html(
    "div",
    {},
    toolbar,
    frame,
    diagramLegend(context, listOf(view.edges).length - layout.wires.length),
    panel.element,
  );
});
