// A flame graph, root at the top, of a table whose rows have paths.

const FLAME_ROW = 20;

/** A canvas's height is limited. Zooming in shows the levels below these. */
const FLAME_LEVELS = 300;

/** @typedef {{frame: FlameFrame, x: number, width: number}} FlameBox */

/**
 * The boxes of each level, from left to right. Those under half a pixel wide are left out.
 * @param {FlameFrame} top
 * @param {number} width
 */
function flameLayOut(top, width) {
  /** @type {FlameBox[][]} */
  const levels = [];
  let level = top.total > 0 ? [{ frame: top, x: 0, width }] : [];

  while (level.length > 0 && levels.length < FLAME_LEVELS) {
    levels.push(level);
    level = level.flatMap(({ frame, x }) => {
      const boxes = [];
      for (const child of frame.children) {
        const size = (width * child.total) / top.total;
        if (size < 0.5) break;
        boxes.push({ frame: child, x, width: size });
        x += size;
      }
      return boxes;
    });
  }
  return levels;
}

class FlameGraph {
  /**
   * @param {Context} context
   * @param {Table} table
   * @param {Column[]} measures
   */
  constructor(context, table, measures) {
    const named = (/** @type {unknown} */ name) => measures.find((each) => each.name === name);
    const preferred = [context.recall("measure"), ...listOf(table.sort)].map(named).find(Boolean);

    this.context = context;
    this.measures = measures;
    this.measure = preferred ?? measures[0];
    this.frames = flameBuild(table.rows, String(table.tree));
    this.top = this.frames[Number(context.recall("zoom"))] ?? this.frames[0];
    this.cursor = this.top;
    this.search = context.recall("search") ?? "";
    this.width = 0;
    /** @type {FlameBox[][]} */
    this.levels = [];
    /** @type {Set<FlameFrame>} */
    this.found = new Set();

    this.trail = html("div", { class: "flame-trail", role: "group", "aria-label": "Zoom" });
    this.matches = html("span", { class: "flame-matches faint", role: "status" });
    this.status = html("p", { class: "flame-status", role: "status" });
    this.link = html("a", { class: "flame-link" }, "Show on the timeline");
    this.canvas = html("canvas", {
      class: "flame-canvas",
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms in, Escape zooms out.",
      keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
      click: (/** @type {MouseEvent} */ event) => this.open(this.frameAt(event)),
      pointermove: (/** @type {MouseEvent} */ event) => showTip(event, this.tip(this.frameAt(event))),
      pointerleave: () => showTip(),
    });
    flameWeigh(this.frames, this.measure);
  }

  toolbar() {
    const titles = this.measures.map((each) => each.title);
    const input = html("input", { type: "search", "aria-label": "Search frames", value: this.search });
    input.placeholder = "Search frames";
    input.addEventListener("input", () => {
      this.context.remember("search", (this.search = input.value));
      this.zoom(this.top);
    });
    const measure = picker("Width", titles, this.measures.indexOf(this.measure), (index) => {
      this.measure = this.measures[index];
      this.context.remember("measure", this.measure.name);
      flameWeigh(this.frames, this.measure);
      this.zoom(this.top);
    });
    return html("div", { class: "toolbar" }, measure, input, this.matches, this.link);
  }

  /** @param {number} value */
  amount(value) {
    const share = formatShare(value / this.frames[0].total);
    return `${formatValue(value, this.measure)} (${share})`;
  }

  /** @param {FlameFrame} [frame] */
  tip(frame) {
    if (!frame) return undefined;
    const others = this.measures.filter((column) => column !== this.measure);
    return html("div", {}, html("strong", {}, frame.name), facts([
      [`${this.measure.title}, with all below`, this.amount(frame.total)],
      [this.measure.title, this.amount(frame.own)],
      ...others.map((column) => {
        const sum = flameSum(frame.rows, column);
        return /** @type {[string, Child]} */ ([column.title, sum > 0 && formatValue(sum, column)]);
      }),
    ]));
  }

  /** @param {MouseEvent} event */
  frameAt({ offsetX, offsetY }) {
    const level = this.levels[Math.floor(offsetY / FLAME_ROW)];
    return level?.find((box) => offsetX >= box.x && offsetX < box.x + box.width)?.frame;
  }

  /**
   * Zooms in to a frame, or out of the one at the top.
   * @param {FlameFrame} [frame]
   */
  open(frame) {
    if (frame) this.zoom(frame === this.top ? (frame.parent ?? frame) : frame);
  }

  /** @param {FlameFrame} frame */
  zoom(frame) {
    while (frame.total === 0 && frame.parent) frame = frame.parent;
    this.top = this.cursor = frame;
    this.context.remember("zoom", frame.id || undefined);

    const { found, total } = flameSearch(frame, this.search);
    const count = found.size === 1 ? "1 frame" : `${formatNumber(found.size)} frames`;
    this.found = found;
    this.matches.textContent = this.search && (found.size ? `${count}: ${this.amount(total)}` : "No match");
    this.trail.replaceChildren(...flameAncestry(frame).map((each) => {
      const click = () => {
        this.zoom(each);
        this.canvas.focus({ preventScroll: true });
      };
      return html("button", { click, title: each.name, "aria-current": each === frame }, each.name);
    }));
    showTip();
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { cursor, levels } = this;
    const depth = levels.findIndex((level) => level.some((box) => box.frame === cursor));
    const place = levels[depth]?.findIndex((box) => box.frame === cursor);
    const move = (/** @type {FlameBox | undefined} */ box) => {
      this.cursor = box?.frame ?? cursor;
      this.draw();
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => move(levels[depth]?.[place - 1]),
      ArrowRight: () => move(levels[depth]?.[place + 1]),
      ArrowUp: () => move(levels[depth - 1]?.find((box) => box.frame === cursor.parent)),
      ArrowDown: () => move(levels[depth + 1]?.find((box) => box.frame.parent === cursor)),
      Enter: () => this.zoom(cursor),
      Escape: () => this.open(this.top),
      Home: () => this.zoom(this.frames[0]),
    };
    if (!actions[event.key] || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  draw() {
    const { canvas, cursor } = this;
    this.status.textContent = `${cursor.name}: ${this.amount(cursor.total)}`;
    const frames = flameAncestry(cursor).slice(1).map(({ name }) => name.replace(/[;\\]/g, "\\$&")).join(";");
    const href = frames && placeLink(this.context, { frames, judged: true });
    this.link.hidden = !href;
    this.link.href = href ?? "";
    this.levels = flameLayOut(this.top, this.width);

    const height = this.levels.length * FLAME_ROW;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.height = `${height}px`;

    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const theme = { line: themeColour("line"), text: themeColour("text") };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    pen.textBaseline = "middle";
    this.levels.forEach((level, depth) => {
      for (const box of level) this.drawBox(pen, box, depth * FLAME_ROW, theme);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {FlameBox} box
   * @param {number} y
   * @param {{line: string, text: string}} theme
   */
  drawBox(pen, { frame, x, width }, y, theme) {
    const isLit = this.search ? this.found.has(frame) : Boolean(frame.parent);
    const inner = width > 3 ? width - 1 : width;

    // Numbered instances of one thing share a colour, unless other views tell them apart.
    pen.fillStyle = isLit ? seriesColours.get(frame.name) ?? nameColour(frame.name.replace(/\d+/g, "")) : theme.line;
    pen.fillRect(x, y, inner, FLAME_ROW - 1);
    if (isLit) {
      pen.fillStyle = "rgb(255 255 255 / 30%)"; // So that black is legible on every colour.
      pen.fillRect(x, y, inner, FLAME_ROW - 1);
    }
    if (width > 24) {
      const whole = `${frame.name}  ${formatValue(frame.total, this.measure)}`;
      const fits = pen.measureText(whole).width < width - 10;
      pen.fillStyle = isLit ? "#000" : theme.text;
      pen.fillText(fits ? whole : fitName(pen, frame.name, width - 10), x + 5, y + FLAME_ROW / 2);
    }
    if (frame === this.cursor && frame !== this.top) {
      pen.strokeStyle = theme.text;
      pen.lineWidth = 2;
      pen.strokeRect(x + 1, y + 1, Math.max(1, inner - 2), FLAME_ROW - 3);
    }
  }
}

viewTypes.set("flame", (context) => {
  const table = context.tables.find((each) => each.tree);
  const folds = context.tables.map((each) => tableFolded(each, context));
  const measures = (table?.columns ?? []).filter((column) =>
    table && column.merge === "sum" && !column.overlaps && flameSum(table.rows, column) > 0);
  if (!table || measures.length === 0) {
    return html("div", {}, html("p", { class: "faint" }, "No path has anything to add up."), folds);
  }

  measures.sort((x, y) => Number(y.unit === "ns") - Number(x.unit === "ns"));
  const graph = new FlameGraph(context, table, measures);
  const hint = "Click a frame to zoom in, and the top one to zoom out. Keys: arrows, Enter, Escape, Home.";
  const element = html("div", {},
    graph.toolbar(), graph.trail, graph.canvas, graph.status, html("p", { class: "faint" }, hint), folds);
  graph.zoom(graph.top);
  onWidth(element, (width) => {
    graph.width = width;
    graph.draw();
  });
  return element;
});
