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
const TIMELINE_AXIS = 24;
const TIMELINE_HEADING = 24;
const TIMELINE_ROW = 18;
const TIMELINE_CHART = 40;
const TIMELINE_LANE_GAP = 3;

const TIMELINE_LEAST_SPAN_NS = 10;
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
  /** @type {TimelineSearch | undefined} */
  search;
  #isStale = false;

  /**
   * @param {TimelineModel} model
   * @param {(change: "view" | "selection" | "range") => void} notify
   */
  constructor(model, notify) {
    this.model = model;
    this.notify = notify;
    this.from = model.from;
    this.to = this.limit = Math.max(model.to, model.from + TIMELINE_LEAST_SPAN_NS);
    this.painter = new TimelinePainter(this);
    this.element.addEventListener("scroll", () => this.repaint());
    new ResizeObserver(() => this.repaint()).observe(this.element);
  }

  /** Nanoseconds in a pixel. */
  get pixel() {
    return (this.to - this.from) / Math.max(1, this.width - TIMELINE_GUTTER - 1);
  }

  /** @param {number} time */
  x(time) {
    return TIMELINE_GUTTER + (time - this.from) / this.pixel;
  }

  /** @param {number} x */
  time(x) {
    return this.from + (x - TIMELINE_GUTTER) * this.pixel;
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
    let top = TIMELINE_AXIS;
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
    return y < TIMELINE_AXIS ? undefined : this.lines[this.#positionAt(y)];
  }

  visibleLines() {
    return this.lines.slice(this.#positionAt(TIMELINE_AXIS), this.#positionAt(this.height) + 1);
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
    if (!row || x < TIMELINE_GUTTER) return undefined;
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
    this.element.scrollTop = (this.#lineIndex.get(group)?.top ?? 0) - TIMELINE_AXIS;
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

  /** @param {number[] | undefined} range */
  selectRange(range) {
    this.range = range;
    this.repaint();
    this.notify("range");
  }

  /** @param {TimelineLine | undefined} line */
  scrollTo(line) {
    const { element } = this;
    if (!line) return;
    const y = this.y(line);
    if (y < TIMELINE_AXIS || y + line.height > element.clientHeight) {
      element.scrollTop = line.top - element.clientHeight / 2;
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
    if (event === undefined) return;
    this.goTo({ time: this.model.start(event), lane: this.model.laneOf(event), event });
  }
}
