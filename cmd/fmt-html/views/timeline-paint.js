// Paints what is in sight of a timeline. The work depends on the pixels, not on the slices.

/**
 * @param {number} time
 * @param {number} scale A time whose size decides the unit.
 */
function timelineTickLabel(time, scale) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(Math.abs(scale)) / 3)));
  return `${Number((time / 1000 ** power).toFixed(9))} ${["ns", "µs", "ms", "s"][power]}`;
}

/** Waits are striped, and where work has classes the host is pale, so that strong colours mean classes. */
const TIMELINE_WAIT_COLOUR = "#c9ced6";
const TIMELINE_ACTIVITY = 6;

/** @param {string} colour As #rrggbb. */
function timelinePale(colour) {
  const parts = [1, 3, 5].map((at) => Math.round(parseInt(colour.slice(at, at + 2), 16) * 0.32 + 136));
  return `rgb(${parts})`;
}

/** @param {CanvasRenderingContext2D} pen */
function timelineStripes(pen) {
  const tile = html("canvas", { width: 8, height: 8 });
  const brush = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  brush.fillStyle = TIMELINE_WAIT_COLOUR;
  brush.fillRect(0, 0, 8, 8);
  brush.fillStyle = "#8f98a5";
  for (let x = 0; x < 8; x++) for (const y of [7 - x, (8 - x) % 8]) brush.fillRect(x, y, 1, 1);
  return /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
}

class TimelinePainter {
  /** @type {string[]} By template. */
  #colours = [];
  /** @type {Map<TimelineLane, number[]>} The least and greatest of each counter. */
  #extremes = new Map();

  /** @param {TimelinePlot} plot */
  constructor(plot) {
    this.plot = plot;
    this.model = plot.model;
    this.pen = /** @type {CanvasRenderingContext2D} */ (plot.canvas.getContext("2d"));
    const names = ["panel", "raised", "text", "faint", "line", "accent", "warm"];
    this.theme = Object.fromEntries(names.map((name) => [name, themeColour(name)]));
    this.font = `11.5px ${getComputedStyle(document.body).fontFamily}`;
    this.stripes = timelineStripes(this.pen);
    this.hasClasses = this.model.events.templates.some((record) => record.class);
  }

  /** @param {number} event */
  colourOf(event) {
    const { model } = this;
    const choose = () => {
      const record = model.record(event);
      if (timelineIsWait(record)) return TIMELINE_WAIT_COLOUR;
      // An instruction has the colour of its pipe, which names its lane.
      const colour = (!this.hasClasses && seriesColours.get(model.laneOf(event)?.name ?? ""))
        || nameColour(String(record.class ?? model.name(event)));
      return this.hasClasses && !record.class ? timelinePale(colour) : colour;
    };
    return (this.#colours[model.events.template[event]] ??= choose());
  }

  paint() {
    const { plot, pen } = this;
    const lines = plot.visibleLines();
    const ticks = this.#ticks();
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.font = this.font;
    pen.textBaseline = "middle";
    this.#box(this.theme.panel, 0, 0, plot.width, plot.height);
    for (const time of ticks.times) this.#box(this.theme.raised, this.#x(time), 0, 1, plot.height);

    for (const line of lines) this.#contents(line);
    this.#box(this.theme.panel, 0, 0, plot.gutter, plot.height);
    this.#box(this.theme.line, plot.gutter - 1, 0, 1, plot.height);
    lines.forEach((line, at) => this.#heading(line, line.lane !== lines[at - 1]?.lane));
    pen.save();
    pen.beginPath();
    pen.rect(plot.gutter, 0, plot.width, plot.height);
    pen.clip();
    for (const line of lines) if (!line.lane && plot.closed.has(line.group)) this.#activity(line);
    for (const path of plot.showsPath ? plot.paths : []) this.#pathLine(path);
    this.#selection();
    this.#arrows();
    pen.restore();
    if (plot.path) this.#ribbon(plot.path);
    this.#axis(ticks);
    this.#range();
  }

  /**
   * On a whole pixel, and never far off the canvas, where coordinates lose their precision.
   * @param {number} time
   */
  #x(time) {
    const { plot } = this;
    return Math.floor(Math.max(plot.gutter - 4, Math.min(plot.x(time), plot.width + 4)));
  }

  /**
   * @param {string | CanvasPattern} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  #box(colour, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  /**
   * @param {string} colour
   * @param {string} text Cut to fit `room`.
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  #text(colour, text, x, y, room) {
    this.pen.fillStyle = colour;
    this.pen.fillText(cutText(this.pen, text, room), x, y);
  }

  /** Far from time 0, labels count from a round `base` so that they stay short. */
  #ticks() {
    const { from, to } = this.plot;
    const least = Math.max(1, 90 * this.plot.pixel);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const round = 10 ** Math.ceil(Math.log10(to - from));
    const base = Math.abs(from) > 100 * step ? Math.floor(from / round) * round : 0;
    const first = Math.ceil(from / step);
    const length = Math.floor(to / step) - first + 1;
    return { base, times: Array.from({ length }, (_, at) => (first + at) * step) };
  }

  /** @param {{base: number, times: number[]}} ticks */
  #axis({ base, times }) {
    const { plot, theme } = this;
    const scale = Math.max(Math.abs(plot.from - base), Math.abs(plot.to - base));
    this.#box(theme.panel, 0, 0, plot.width, TIMELINE_AXIS);
    this.#box(theme.line, 0, TIMELINE_AXIS - 1, plot.width, 1);
    if (base) this.#text(theme.text, `${timelineTickLabel(base, base)} +`, 8, 12, plot.gutter);
    for (const time of times) {
      const [x, label] = [this.#x(time), timelineTickLabel(time - base, scale)];
      this.#box(theme.line, x, 4, 1, TIMELINE_AXIS - 4);
      if (x + 50 < plot.width) this.#text(theme.faint, label, x + 4, 12, 90);
    }
  }

  /**
   * @param {TimelineLine} line
   * @param {boolean} isFirst The first of its lane that is in sight.
   */
  #heading(line, isFirst) {
    const { plot, theme, pen } = this;
    const { group, lane } = line;
    const y = plot.y(line);
    if (!lane) {
      const isClosed = plot.closed.has(group);
      const lanes = timelineCount(group.lanes.length, "lane");
      const title = isClosed ? `▸ ${group.name}  (${lanes})` : `▾ ${group.name}`;
      this.#box(theme.raised, 0, y, plot.width, line.height);
      if (group.owner > 0 && group === this.model.groups.find((each) => each.owner === group.owner)) {
        this.#box(theme.faint, 0, y, plot.width, 1);
      }
      pen.font = `600 ${this.font}`;
      this.#text(theme.text, title, 6, y + (isClosed ? 9 : 12), plot.width);
      pen.font = this.font;
    } else if (isFirst) {
      const top = line.row === lane.rows.at(-1) ? y : Math.max(y, plot.top);
      this.#text(theme.text, lane.name, 18, top + 10, plot.gutter - 24);
    }
    if (lane?.isCounter) {
      const extremes = this.#extremesOf(lane).map((level) => timelineLevel(level, lane)).join(" to ");
      this.#text(theme.faint, extremes, 18, y + 26, plot.gutter - 24);
    }
    if (line.row === lane?.rows.at(-1)) this.#box(theme.line, 0, y + line.height - 1, plot.width, 1);
  }

  /** @param {TimelineLine} line */
  #contents(line) {
    const search = this.plot.search ?? (this.plot.showsPath ? this.plot.path?.tagged : undefined);
    const y = this.plot.y(line);
    if (!line.row || !line.lane) return;

    this.pen.globalAlpha = search ? 0.3 : 1;
    if (line.lane.isCounter) this.#counter(line.lane, y + 4, line.height - 8);
    else this.#slices(line.row, y + 1, search ? this.theme.text : "#000");
    this.pen.globalAlpha = 1;
    if (search) this.#slices(search.within(line.row), y + 1, "#000");
  }

  /**
   * Goes through the events of a row that are in sight, at most one for each pixel.
   * @param {Int32Array} row
   * @param {(event: number, left: number, width: number) => void} draw
   */
  #eachInSight(row, draw) {
    const { model, plot } = this;
    let painted = -Infinity;
    let at = model.seek(row, plot.from);
    while (at < row.length && model.start(row[at]) <= plot.to) {
      const left = Math.max(painted, this.#x(model.start(row[at])));
      const width = Math.max(1, this.#x(model.end(row[at])) - left);
      draw(row[at], left, width);
      painted = left + width;
      at = model.seek(row, plot.time(painted), at + 1);
    }
  }

  /**
   * @param {Int32Array} row
   * @param {number} y
   * @param {string} ink
   */
  #slices(row, y, ink) {
    const { model, plot, pen } = this;
    const alpha = pen.globalAlpha;
    this.#eachInSight(row, (event, left, width) => {
      const colour = this.colourOf(event);
      const fill = colour === TIMELINE_WAIT_COLOUR && width > 3 ? this.stripes : colour;
      if (model.record(event).kind === "mark") this.#mark(colour, left, y);
      else this.#box(fill, left, y, width > 3 ? width - 1 : width, TIMELINE_ROW - 1);
      if (width <= 28) return;
      const inset = Math.max(left, plot.gutter) + 3;
      pen.fillStyle = ink;
      pen.globalAlpha = Math.max(alpha, 0.7); // The names of dimmed slices stay legible.
      pen.fillText(fitName(pen, model.name(event), left + width - inset - 3), inset, y + TIMELINE_ROW / 2);
      pen.globalAlpha = alpha;
    });
  }

  /**
   * The outermost slices of a closed group's lanes, over one another, along the foot of its heading.
   * @param {TimelineLine} line
   */
  #activity(line) {
    const y = this.plot.y(line) + line.height - TIMELINE_ACTIVITY - 1;
    for (const lane of line.group.lanes.filter((each) => !each.isCounter && each.slices.length > 0)) {
      this.#eachInSight(lane.rows[lane.marks.length > 0 ? 1 : 0], (event, left, width) =>
        this.#box(this.colourOf(event), left, y, width, TIMELINE_ACTIVITY));
    }
  }

  /**
   * The path by cause. Work whose piece is too short to be listed is known by its tag.
   * @param {TimelinePath} path
   */
  #ribbon(path) {
    const { plot, theme } = this;
    const [y, height] = [TIMELINE_AXIS + 3, TIMELINE_RIBBON - 7];
    this.#box(theme.panel, 0, TIMELINE_AXIS, plot.width, TIMELINE_RIBBON);
    for (const row of path.workRows) {
      this.#eachInSight(path.tagged.within(row), (event, left, width) =>
        this.#box(path.colour(path.causeOf(event)), left, y, width, height));
    }
    // A pixel takes the cause at its middle, so that many short pieces do not outweigh their time.
    for (let x = plot.gutter; x < plot.width; ) {
      const piece = path.pieceAt(plot.time(x + 0.5));
      const width = piece ? Math.max(1, this.#x(piece.to) - x) : 1;
      if (piece) this.#box(path.colour(piece.cause), x, y, width, height);
      if (piece && width > 40) this.#text("#000", piece.cause, x + 3, y + height / 2 + 1, width - 6);
      x += width;
    }
    this.#box(theme.panel, 0, TIMELINE_AXIS, plot.gutter, TIMELINE_RIBBON);
    this.#box(theme.line, 0, plot.top - 1, plot.width, 1);
    const { label } = plot.model.members[path.owner];
    this.#text(theme.text, label ? `Path of ${label}` : "Critical path", 8, y + height / 2 + 1, plot.gutter - 12);
  }

  /**
   * Runs along the top of each lane that the path is in, and breaks where pieces are not listed.
   * @param {TimelinePath} path
   */
  #pathLine(path) {
    const { plot, pen } = this;
    const { pieces } = path;
    let [reached, isJoined, drawn] = [NaN, false, -Infinity];
    pen.beginPath();
    for (const piece of pieces.slice(Math.max(0, path.seek(plot.from) - 2), path.seek(plot.to) + 3)) {
      isJoined &&= piece.from === reached;
      reached = piece.to;
      const [left, right] = [piece.from, piece.to].map((time) => Math.max(-1e6, Math.min(plot.x(time), 1e6)));
      const line = right - drawn >= 2 && plot.lineOfEnd({ time: piece.from, lane: path.homeOf(piece).lane });
      if (!line) continue;
      const y = plot.y(line) + (line.lane ? 1 : line.height - 1);
      pen[isJoined ? "lineTo" : "moveTo"](left, y);
      pen.lineTo(right, y);
      [isJoined, drawn] = [true, right];
    }
    pen.strokeStyle = this.theme.warm;
    pen.lineJoin = "round";
    pen.lineWidth = 2;
    pen.stroke();
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   */
  #mark(colour, x, y) {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(x, y + TIMELINE_ROW - 2);
    pen.lineTo(x - 5, y + 4);
    pen.lineTo(x + 5, y + 4);
    pen.fill();
  }

  /** @param {TimelineLane} lane */
  #extremesOf(lane) {
    let extremes = this.#extremes.get(lane);
    if (!extremes) {
      const values = lane.slices.map((sample) => numberOf(this.model.record(sample).value));
      extremes = values.filter(Number.isFinite)
        .reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [0, 0]);
      this.#extremes.set(lane, extremes);
    }
    return extremes;
  }

  /**
   * A sample holds until the next. Samples that share a pixel show their greatest.
   * @param {TimelineLane} lane
   * @param {number} top
   * @param {number} height
   */
  #counter(lane, top, height) {
    const { model, plot, pen } = this;
    const [row] = lane.rows;
    const [low, high] = this.#extremesOf(lane);
    const scale = height / (high - low || 1);
    const alpha = pen.globalAlpha;
    /** @type {(value: number, x: number, width: number) => void} */
    const step = (value, x, width) => {
      const y = top + height - (value - low) * scale;
      pen.globalAlpha = alpha * 0.3;
      this.#box(this.theme.accent, x, y, width, value * scale);
      pen.globalAlpha = alpha;
      this.#box(this.theme.accent, x, y - 0.75, width, 1.5);
    };
    let peak = -Infinity;

    for (let at = Math.max(0, model.seek(row, plot.from) - 1); at < row.length; at++) {
      const left = this.#x(model.start(row[at]));
      const right = this.#x(at + 1 < row.length ? model.start(row[at + 1]) : model.to);
      const value = numberOf(model.record(row[at]).value);
      if (left > plot.width) break;
      if (Number.isFinite(value)) peak = Math.max(peak, value);
      if (right === left && at + 1 < row.length) continue;

      if (peak > value) step(peak, left, 1);
      if (Number.isFinite(value)) step(value, left, Math.max(1, right - left));
      peak = -Infinity;
    }
  }

  #selection() {
    const { model, plot, pen } = this;
    const line = plot.selected === undefined ? undefined : plot.lineOf(plot.selected);
    if (plot.selected === undefined || !line?.row) return;

    const [left, right] = [this.#x(model.start(plot.selected)), this.#x(model.end(plot.selected))];
    pen.globalAlpha = 0.1;
    this.#box(this.theme.accent, left - 2, 0, right - left + 4, plot.height);
    pen.globalAlpha = 1;
    for (const [colour, width] of /** @type {const} */ ([[this.theme.panel, 6], [this.theme.text, 3]])) {
      pen.strokeStyle = colour;
      pen.lineWidth = width;
      pen.strokeRect(left - 1.5, plot.y(line) - 0.5, right - left + 3, TIMELINE_ROW + 2);
    }
  }

  #arrows() {
    const { plot, pen } = this;
    const point = (/** @type {TimelineEnd} */ end) => {
      const line = plot.lineOfEnd(end);
      return line && [Math.max(-1e6, Math.min(plot.x(end.time), 1e6)), plot.y(line) + 9];
    };
    pen.strokeStyle = pen.fillStyle = this.theme.text;
    pen.lineWidth = 1;
    pen.globalAlpha = plot.links.length > 8 ? 0.45 : 1;
    for (const link of plot.links) {
      const [tail, tip] = [point(link.from), point(link.to)];
      if (!tail || !tip) continue;
      const angle = Math.atan2(tip[1] - tail[1], tip[0] - tail[0]);
      pen.beginPath();
      pen.moveTo(tail[0], tail[1]);
      pen.lineTo(tip[0], tip[1]);
      for (const barb of [angle - 0.4, angle + 0.4]) {
        pen.lineTo(tip[0] - 8 * Math.cos(barb), tip[1] - 8 * Math.sin(barb));
      }
      pen.lineTo(tip[0], tip[1]);
      pen.stroke();
      pen.fill();
    }
  }

  #range() {
    const { plot, pen, theme } = this;
    if (!plot.range) return;

    const [left, right] = plot.range.map((time) => Math.max(plot.gutter, this.#x(time)));
    pen.globalAlpha = 0.16;
    this.#box(theme.accent, left, 0, right - left, plot.height);
    pen.globalAlpha = 1;
    for (const x of right > plot.gutter ? [left, right] : []) {
      this.#box(theme.accent, x, 0, 1, plot.height);
    }
  }
}
