// The timeline view: a toolbar, the plot, and panels for what is selected in it.

/** @param {boolean} hasPath */
function timelineKeyHelp(hasPath) {
  return "W, S or Ctrl+wheel: zoom · A, D or drag: pan · click or Enter: select · "
    + "arrows: move · F: zoom to selection · L: follow link · N, P: next, previous match · "
    + `${hasPath ? "C: critical path · " : ""}Shift+drag or M: statistics · Esc: clear`;
}

/** A job whose hosts have more rows than this opens with them folded, so that its GPUs are in sight. */
const TIMELINE_MOST_HOST_ROWS = 12;

/**
 * @param {number} count
 * @param {string} noun
 */
function timelineCount(count, noun, plural = `${noun}s`) {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** Lights what a search or a place finds, and goes through it. */
class TimelineFinder {
  /** @type {TimelineFinding | undefined} */
  #finding;
  #position = -1;
  /** @type {Place | undefined} */
  place;
  input = html("input", { type: "search", placeholder: "Find by name", "aria-label": "Find by name" });
  #status = html("span", { class: "timeline-matches faint", role: "status" });
  notice = html("p", { class: "timeline-place", role: "status", hidden: true });
  element = html("span", { class: "control" }, this.input,
    html("button", { "aria-label": "Previous match", click: () => this.step(-1) }, "‹"),
    html("button", { "aria-label": "Next match", click: () => this.step(1) }, "›"), this.#status);

  /**
   * @param {TimelinePlot} plot
   * @param {Context} context
   */
  constructor(plot, context) {
    this.plot = plot;
    this.context = context;
    this.input.addEventListener("input", () => {
      this.leavePlace();
      this.#search();
      context.remember("search", this.input.value);
    });
    this.input.addEventListener("keydown", (key) => key.key === "Enter" && this.step(key.shiftKey ? -1 : 1));
    this.input.value = context.recall("search") ?? "";
    this.#search();
  }

  /** @param {TimelineFinding | undefined} finding */
  #take(finding) {
    this.#finding = finding;
    this.#position = -1;
    this.#status.textContent = finding ? timelineCount(finding.count, "match", "matches") : "";
    this.plot.search = finding?.lit;
    this.plot.repaint();
  }

  #search() {
    const { plot } = this;
    const wanted = this.input.value.toLowerCase();
    if (!wanted) return this.#take(undefined);
    const lit = TimelineSearch.ofRecords(plot.model, (record) => String(record.name ?? record.kind).toLowerCase().includes(wanted));
    this.#take({ count: lit.found.length, first: 0, lit, open: (at) => plot.goToEvent(lit.found[at]) });
  }

  /** The one that was opened last, or -1. */
  get position() {
    return this.#position;
  }

  set position(position) {
    const count = this.#finding?.count ?? 0;
    if (!(position >= 0 && position < count)) return;
    this.#position = position;
    this.#status.textContent = `${formatNumber(position + 1)} of ${formatNumber(count)}`;
  }

  /** @param {number} by */
  step(by) {
    if (!this.#finding?.count) return;
    this.position = (Math.max(this.position + by, -1) + this.#finding.count) % this.#finding.count;
    this.#finding.open(this.position);
  }

  /**
   * @param {Place} place
   * @param {boolean} opens Whether to go to it, as well as light it.
   */
  takePlace(place, opens) {
    const finding = timelineFind(this.plot, this.context.source, place);
    const { count, excuse } = finding;
    const words = timelineDescribePlace(place);
    this.place = place;
    this.#take(finding);
    this.notice.hidden = false;
    this.notice.classList.toggle("warning-level", count === 0);
    this.notice.replaceChildren(
      html("span", { title: words }, count === 0 ? `${excuse ?? "Nothing here fits this place."} Asked for: ${words}` : words),
      html("span", { class: "faint" }, count > 1 && `${timelineCount(count, "match", "matches")}, the longest first`,
        place.judged && finding.first > 0 && `; ${formatNumber(finding.first)} longer outside the judged steps`),
      html("button", { click: () => this.leavePlace() }, "Clear"));
    if (opens) this.step(finding.first + 1);
  }

  leavePlace() {
    if (!this.place) return;
    this.place = undefined;
    this.notice.hidden = true;
    this.#search();
    this.plot.notify("view");
  }
}

/**
 * A class is a button, which lights its work.
 * @param {TimelinePlot} plot
 * @param {TimelineFinder} finder
 */
function timelineLegend({ model, path, paths }, finder) {
  const records = model.events.templates.filter((_, number) => model.homes[number]);
  const classes = [...new Set(records.flatMap((record) => (record.class ? String(record.class) : [])))].sort();
  const swatch = (/** @type {string} */ colour) => html("span", { class: "swatch", style: `background: ${colour}` });
  return html("div", { class: "timeline-legend" },
    classes.length > 0 && html("span", {}, html("strong", {}, "Work"), classes.map((name) =>
      html("button", { click: () => finder.takePlace({ class: name }, true) }, swatch(nameColour(name)), name))),
    path && html("span", {}, html("strong", {}, "Path"), [...new Set(paths.flatMap(({ causes }) => causes))].map((cause) =>
      html("button", { click: () => finder.takePlace({ cause }, true) }, swatch(path.colour(cause)), cause))),
    records.some(timelineIsWait) && html("span", {}, html("span", { class: "swatch timeline-wait" }), "the host waits"));
}

/** @param {TimelinePlot} plot */
function timelineButtons(plot) {
  const { groups } = plot.model;
  const button = (/** @type {string} */ text, /** @type {() => void} */ click, label = text) =>
    html("button", { click, "aria-label": label }, text);
  return [
    html("span", { class: "control" },
      button("+", () => plot.zoom(1 / 2), "Zoom in"),
      button("−", () => plot.zoom(2), "Zoom out"),
      button("Fit", () => plot.fit())),
    groups.length > 1 && html("span", { class: "control" },
      button("Collapse", () => plot.setOpen(groups, false)),
      button("Expand", () => plot.setOpen(groups, true))),
    groups.length > 1 &&
      picker("Go to", groups.map((group) => group.name), -1, (at) => plot.goToGroup(groups[at])),
  ];
}

/**
 * @param {TimelineModel} model
 * @returns {string} The groups that are folded at first, as the URL's fragment would list them.
 */
function timelineFoldedAtFirst({ members, groups, lanes }) {
  const rows = lanes.reduce((sum, lane) => sum + (lane.group.isDevice ? 0 : lane.rows.length), 0);
  if (members.length < 2 || rows <= TIMELINE_MOST_HOST_ROWS) return "none";
  return groups.flatMap((group, at) => (group.isDevice ? [] : [at])).join("_");
}

/**
 * @param {TimelinePlot} plot
 * @param {TimelineFinder} finder
 * @param {Context} context
 */
function timelineRemember(plot, { place, position }, context) {
  const { model, from, to } = plot;
  const isWhole = from <= model.from && to >= plot.limit;
  const closed = model.groups.flatMap((group, at) => (plot.closed.has(group) ? [at] : [])).join("_") || "none";
  context.remember("zoom", isWhole && !place ? undefined : `${Math.round(from)}_${Math.round(to)}`);
  context.remember("closed", closed === timelineFoldedAtFirst(model) ? undefined : closed);
  context.remember("place", place && JSON.stringify(place));
  context.remember("match", place && position);
  context.remember("path", plot.showsPath ? "on" : undefined);
  context.remember("member", plot.paths.length > 1 ? plot.path?.owner : undefined);
  context.remember("event", plot.selected);
  context.remember("range", plot.range?.join("_"));
  context.remember("lanes", plot.rangeLanes.map((lane) => model.lanes.indexOf(lane)).join("_"));
}

/**
 * @param {TimelineModel} model
 * @param {Source} source
 * @returns {number} The source itself, or for a merge the straggler; or -1.
 */
function timelineLeadingMember({ members }, source) {
  const leading = source.eventCount > 0 ? source : source.job.find((entry) => entry.isStraggler);
  return members.findIndex((member) => member.source.number === leading?.number);
}

/**
 * Choices that do not fit this timeline are passed over. A place that has a zoom beside it has been
 * opened before, and the reader may have moved on.
 * @param {TimelinePlot} plot
 * @param {TimelineFinder} finder
 * @param {Context} context
 */
function timelineRecall(plot, finder, context) {
  const { model } = plot;
  const numbers = (/** @type {string} */ key) => (context.recall(key) ?? "").split("_").map(numberOf);
  const [zoom, range, [event]] = [numbers("zoom"), numbers("range"), numbers("event")];
  const place = parsePlace(context.recall("place"));
  const isSpan = (/** @type {number[]} */ span) =>
    span.length === 2 && span.every(Number.isFinite) && span[0] <= span[1];
  const closed = (context.recall("closed") ?? timelineFoldedAtFirst(model)).split("_").map(numberOf);

  plot.setOpen(closed.flatMap((at) => model.groups[at] ?? []), false);
  plot.showPath(context.recall("path") === "on");
  plot.choosePath(timelineLeadingMember(model, context.source));
  if (isSpan(zoom)) plot.show(zoom[0], zoom[1]);
  if (isSpan(range)) plot.selectRange(range, numbers("lanes").flatMap((at) => model.lanes[at] ?? []));
  if (model.laneOf(event)) plot.select(event);
  if (place) finder.takePlace(place, !isSpan(zoom));
  if (place) finder.position = numbers("match")[0];
  plot.choosePath(numbers("member")[0]);
}

/**
 * Gives the plot the height of the window that its panels leave, so that both are in sight.
 * @param {TimelinePlot} plot
 * @param {HTMLElement} controls Those above it.
 * @param {HTMLElement} panels
 */
function timelineShareWindow(plot, controls, panels) {
  const { element } = plot;
  const observer = new ResizeObserver(() => requestAnimationFrame(() => {
    if (!element.isConnected) return;
    const top = Math.min(element.getBoundingClientRect().top + scrollY, innerHeight / 2);
    element.style.maxHeight = `${Math.max(180, innerHeight - top - Math.max(panels.offsetHeight + 4, 60))}px`;
    plot.scrollToSelection();
  }));
  observer.observe(controls);
  observer.observe(panels);
}

/**
 * @param {TimelineModel} model
 * @param {Context} context
 */
function timelineWidget(model, context) {
  const detail = html("div", { class: "timeline-detail", "aria-live": "polite" });
  const statistics = html("div", { class: "timeline-range" });
  const span = html("span", { class: "timeline-span faint" });
  const toggle = html("button", { click: () => plot.showPath(!plot.showsPath) }, "Critical path");
  const size =
    `${timelineCount(model.count, "slice")} in ${timelineCount(model.lanes.length, "lane")}`;
  const paths = TimelinePath.all(model);
  const keys = timelineKeyHelp(paths.length > 0);
  const pathPicker = picker("Path of", paths.map(({ owner }) => model.members[owner].label ?? ""), 0,
    (at) => plot.choosePath(paths[at].owner));
  let timer = 0;

  /** @type {TimelinePlot} */
  const plot = new TimelinePlot(model, paths, (change) => {
    if (change === "selection" && plot.selected !== undefined) plot.choosePath(model.ownerOf(plot.selected));
    if (change === "selection") detail.replaceChildren(...timelineDetail(plot, context));
    if (change === "range") statistics.replaceChildren(...timelineRangePanel(plot, context));
    span.textContent = `${formatTime(Math.round(plot.to - plot.from))} shown · ${size}`;
    toggle.setAttribute("aria-pressed", String(plot.showsPath));
    /** @type {HTMLSelectElement} */ (pathPicker.lastElementChild).selectedIndex = paths.findIndex((path) => path === plot.path);
    // Browsers limit how often the URL may change.
    clearTimeout(timer);
    timer = setTimeout(() => plot.canvas.isConnected && timelineRemember(plot, finder, context), 150);
  });
  const finder = new TimelineFinder(plot, context);
  const controls = html("div", {},
    html("div", { class: "toolbar" }, finder.element, timelineButtons(plot), plot.path && toggle, paths.length > 1 && pathPicker, span),
    finder.notice, timelineLegend(plot, finder));
  const panels = html("div", { class: "timeline-panels" }, detail, statistics);

  plot.canvas.setAttribute("aria-label", `Timeline of ${size}. ${keys}`);
  timelineListenToPointer(plot);
  timelineListenToKeys(plot, finder);
  timelineRecall(plot, finder, context);
  timelineShareWindow(plot, controls, panels);
  return html("div", { class: "timeline" },
    controls, plot.element, panels, html("p", { class: "timeline-keys faint" }, keys));
}

viewTypes.set("timeline", async (context) => {
  const model = new TimelineModel(context, await timelineEventsOf(context.source));
  const untimed = `Not drawn, for want of a start time: ${timelineCount(model.untimed, "event")}.`;
  const { job } = context.source;
  return html("div", {},
    job.length > 1 && html("p", { class: "timeline-job faint" }, describeJob(job, model.members)),
    model.from <= model.to
      ? timelineWidget(model, context)
      : html("p", { class: "faint" }, "There are no events to draw."),
    model.untimed > 0 && html("p", { class: "note" }, untimed),
    context.tables.map((table) => tableFolded(table, context)));
});
