// What a timeline shows: its span of time, its lines, and what is selected. The canvas stays the
// size of its viewport, and an empty element below it gives the scroll bar its length.

/**
 * A group's heading, or one row of a lane.
 * @typedef {object} TimelineLine
 * @property {number} top
 * @property {number} height
 * @property {TimelineGroup} group
 * @property {TimelineLane} [lane]
 * @property {Int32Array} [row]
 */

/** Sizes in CSS pixels. */
const TIMELINE_GUTTER = 200;
const TIMELINE_NARROW = 760;
const TIMELINE_NARROW_GUTTER = 120;
const TIMELINE_RIBBON = 22;
const TIMELINE_AXIS = 24;
const TIMELINE_HEADING = 24;
const TIMELINE_ROW = 18;
const TIMELINE_CHART = 40;
const TIMELINE_LANE_GAP = 3;

const TIMELINE_LEAST_SPAN_NS = 10;
/** A place opens with at least this much time on each side. */
const TIMELINE_CONTEXT_NS = 20_000;
const TIMELINE_MOST_LINKS = 200;

class TimelinePlot {
  canvas = html("canvas", { tabindex: 0, role: "application" });
  #spacer = html("div");
  element = html("div", { class: "timeline-plot", tabindex: -1 }, this.canvas, this.#spacer);
  width = 0;
  height = 0;
  /** @type {TimelineLine[]} */
  lines = [];
  /** @type {Map<Int32Array | TimelineGroup | undefined, TimelineLine>} */
  #lineIndex = new Map();
  /** @type {Set<TimelineGroup>} */
  closed = new Set();
  /** @type {number | undefined} */
  selected;
  /** @type {TimelineLink[]} Those of the selected event. */
  links = [];
  linkCount = 0;
  /** @type {number[] | undefined} */
  range;
  /** @type {TimelineLane[]} Those that the range is about, such as the streams in which it is a gap. */
  rangeLanes = [];
  /** @type {TimelineSearch | undefined} */
  search;
  showsPath = false;
  #isStale = false;

  /**
   * @param {TimelineModel} model
   * @param {TimelinePath[]} paths
   * @param {(change: "view" | "selection" | "range") => void} notify
   */
  constructor(model, paths, notify) {
    this.model = model;
    this.paths = paths;
    /** The one in the ribbon. */
    this.path = paths.at(0);
    /** The height of what does not scroll: the axis, and the ribbon of the path. */
    this.top = TIMELINE_AXIS + (this.path ? TIMELINE_RIBBON : 0);
    this.notify = notify;
    this.from = model.from;
    this.to = this.limit = Math.max(model.to, model.from + TIMELINE_LEAST_SPAN_NS);
    this.painter = new TimelinePainter(this);
    this.element.addEventListener("scroll", () => this.repaint());
    new ResizeObserver(() => this.repaint()).observe(this.element);
  }

  /** The width of the lanes' names. */
  get gutter() {
    return this.width < TIMELINE_NARROW ? TIMELINE_NARROW_GUTTER : TIMELINE_GUTTER;
  }

  /** Nanoseconds in a pixel. */
  get pixel() {
    return (this.to - this.from) / Math.max(1, this.width - this.gutter - 1);
  }

  /** @param {number} time */
  x(time) {
    return this.gutter + (time - this.from) / this.pixel;
  }

  /** @param {number} x */
  time(x) {
    return this.from + (x - this.gutter) * this.pixel;
  }

  /** @param {TimelineLine} line */
  y(line) {
    return line.top - Math.round(this.element.scrollTop);
  }

  /** Paints at the next frame, however often it is asked. */
  repaint() {
    if (this.#isStale) return;
    this.#isStale = true;
    requestAnimationFrame(() => {
      this.#isStale = false;
      this.#measure();
      if (this.width > 0) this.painter.paint();
    });
  }

  #measure() {
    const { canvas, element } = this;
    this.width = element.clientWidth;
    this.height = element.clientHeight;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width === width && canvas.height === height) return;

    Object.assign(canvas, { width, height });
    canvas.style.height = `${this.height}px`;
    canvas.style.marginBottom = `${-this.height}px`;
  }

  layOut() {
    let top = this.top;
    const add = (/** @type {Omit<TimelineLine, "top">} */ line) => {
      this.lines.push({ ...line, top });
      top += line.height;
    };
    this.lines = [];
    for (const group of this.model.groups) {
      add({ group, height: TIMELINE_HEADING });
      for (const lane of this.closed.has(group) ? [] : group.lanes) {
        for (const row of lane.rows) {
          const gap = row === lane.rows.at(-1) ? TIMELINE_LANE_GAP : 0;
          add({ group, lane, row, height: lane.isCounter ? TIMELINE_CHART : TIMELINE_ROW + gap });
        }
      }
    }
    this.#lineIndex = new Map(this.lines.map((line) => [line.row ?? line.group, line]));
    this.#spacer.style.height = this.element.style.height = `${top}px`;
    this.repaint();
  }

  /** @param {number} y */
  #positionAt(y) {
    const top = y + this.element.scrollTop;
    const { lines } = this;
    return timelineBisect(0, lines.length, (at) => lines[at].top + lines[at].height > top);
  }

  /**
   * @param {number} y
   * @returns {TimelineLine | undefined}
   */
  lineAt(y) {
    return y < this.top ? undefined : this.lines[this.#positionAt(y)];
  }

  visibleLines() {
    return this.lines.slice(this.#positionAt(this.top), this.#positionAt(this.height) + 1);
  }

  /**
   * Its group's heading, if that is closed.
   * @param {number} event
   */
  lineOf(event) {
    const { model } = this;
    return this.#lineIndex.get(model.rowOf(event)) ?? this.#lineIndex.get(model.laneOf(event)?.group);
  }

  /** @param {TimelineEnd} end */
  lineOfEnd({ event, lane }) {
    if (event !== undefined) return this.lineOf(event);
    return this.#lineIndex.get(lane?.rows[0]) ?? this.#lineIndex.get(lane?.group);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  eventAt(x, y) {
    const { lane, row } = this.lineAt(y) ?? {};
    const time = this.time(x);
    if (!row || x < this.gutter) return undefined;
    if (!lane?.isCounter) return this.model.nearest(row, time, 4 * this.pixel);
    return row[this.model.seek(row, time) - 1];
  }

  /**
   * Shows as near to that span as the timeline's own allows.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const span = Math.min(Math.max(to - from, TIMELINE_LEAST_SPAN_NS), this.limit - this.model.from);
    this.from = Math.max(this.model.from, Math.min((from + to - span) / 2, this.limit - span));
    this.to = this.from + span;
    this.repaint();
    this.notify("view");
  }

  fit() {
    this.show(this.model.from, this.limit);
  }

  /** Zooms to the selected range or event, or else to everything. */
  frame() {
    const { model, selected } = this;
    const event = selected === undefined ? undefined : [model.start(selected), model.end(selected)];
    const [from, to] = this.range ?? event ?? [model.from, this.limit];
    const margin = (to - from || (this.to - this.from) / 4) / 8;
    this.show(from - margin, to + margin);
  }

  /**
   * @param {number} factor Below 1 to come closer.
   * @param {number} [anchor] The time that stays put; by default the selection's, if it is in sight.
   */
  zoom(factor, anchor) {
    const { model, selected, from, to } = this;
    const chosen = selected === undefined ? NaN : (model.start(selected) + model.end(selected)) / 2;
    anchor ??= chosen >= from && chosen <= to ? chosen : (from + to) / 2;
    factor = Math.max(factor, TIMELINE_LEAST_SPAN_NS / (to - from));
    this.show(anchor - (anchor - from) * factor, anchor + (to - anchor) * factor);
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.show(this.from + pixels * this.pixel, this.to + pixels * this.pixel);
  }

  /**
   * @param {TimelineGroup[]} groups
   * @param {boolean} isOpen
   */
  setOpen(groups, isOpen) {
    for (const group of groups) this.closed[isOpen ? "delete" : "add"](group);
    this.layOut();
    this.notify("view");
  }

  /** @param {TimelineGroup} group */
  goToGroup(group) {
    this.setOpen([group], true);
    this.element.scrollTop = (this.#lineIndex.get(group)?.top ?? 0) - this.top;
  }

  /** @param {number | undefined} event */
  select(event) {
    const found =
      event === undefined ? undefined : timelineLinks(this.model, event, TIMELINE_MOST_LINKS);
    this.selected = event;
    this.links = found?.links ?? [];
    this.linkCount = found?.total ?? 0;
    this.repaint();
    this.notify("selection");
  }

  /** @param {number} owner The member whose path the ribbon is to show, if it has one. */
  choosePath(owner) {
    this.path = this.paths.find((path) => path.owner === owner) ?? this.path;
    this.repaint();
    this.notify("view");
  }

  /** @param {boolean} isShown */
  showPath(isShown) {
    this.showsPath = isShown && Boolean(this.path);
    this.repaint();
    this.notify("view");
  }

  /**
   * @param {number[] | undefined} range
   * @param {TimelineLane[]} lanes
   */
  selectRange(range, lanes = []) {
    this.range = range;
    this.rangeLanes = lanes;
    this.repaint();
    this.notify("range");
  }

  /** @param {TimelineLine | undefined} line */
  scrollTo(line) {
    const { element } = this;
    if (!line) return;
    const y = this.y(line);
    if (y < this.top || y + line.height > element.clientHeight) {
      element.scrollTop = line.top - (element.clientHeight + this.top) / 2;
    }
  }

  /**
   * Brings a place into sight, and selects the event there.
   * @param {TimelineEnd} end
   */
  goTo(end) {
    const { time, lane, event } = end;
    const last = event === undefined ? time : this.model.end(event);
    const half = (this.to - this.from) / 2;
    if (lane && this.closed.has(lane.group)) this.setOpen([lane.group], true);
    if (last < this.from || time > this.to) this.show(time - half, time + half);
    this.scrollTo(this.lineOfEnd(end));
    if (event !== undefined) this.select(event);
  }

  /** @param {number | undefined} event */
  goToEvent(event) {
    if (event !== undefined) this.goTo(this.model.endOf(event));
  }

  scrollToSelection() {
    const lane = this.rangeLanes.reduce((a, b) => (b.slices.length > a.slices.length ? b : a), this.rangeLanes[0]);
    this.scrollTo(this.selected === undefined ? this.lineOfEnd({ time: 0, lane }) : this.lineOf(this.selected));
  }

  /**
   * Selects an event alone, and zooms to it and what is around it.
   * @param {number} event
   */
  revealEvent(event) {
    const [from, to] = [this.model.start(event), this.model.end(event)];
    const margin = Math.max(to - from, Math.min(TIMELINE_CONTEXT_NS, (this.limit - this.model.from) / 50));
    this.selectRange(undefined);
    this.show(from - margin, to + margin);
    this.goToEvent(event);
  }

  /**
   * @param {number[]} range
   * @param {TimelineLane[]} lanes
   */
  revealRange([from, to], lanes) {
    const margin = (to - from) / 3 || TIMELINE_CONTEXT_NS;
    this.select(undefined);
    this.setOpen(lanes.map((lane) => lane.group), true);
    this.selectRange([from, to], lanes);
    this.show(from - margin, to + margin);
    this.scrollToSelection();
  }

  /** @param {TimelinePiece} piece */
  revealPiece(piece) {
    const { lane, event } = this.path?.homeOf(piece) ?? {};
    this.showPath(true);
    if (event === undefined) this.revealRange([piece.from, piece.to], lane ? [lane] : []);
    else this.revealEvent(event);
  }
}
