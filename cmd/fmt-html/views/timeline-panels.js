// What a timeline says below its plot: of the selected event, and of a range, a gap or a piece of the path.

const TIMELINE_MOST_HOST_NAMES = 4;

/**
 * @param {TimelinePlot} plot
 * @param {string} title
 * @param {TimelineEnd} end
 */
function timelineLinkItem(plot, title, end) {
  const place = `${end.lane?.name ?? "a thread with no slices"} at ${formatTime(end.time)}`;
  const name = end.event === undefined ? place : plot.model.name(end.event);
  const click = () => {
    plot.canvas.focus({ preventScroll: true });
    plot.goTo(end);
  };
  return html("li", {}, html("span", { class: "faint" }, title),
    end.lane ? html("button", { click, title: place }, name) : place);
}

/**
 * The first row of each table that counts an event. A merged report's tables count its ranks' events.
 * @param {TimelinePlot} plot
 * @param {Source} shown
 * @param {number} event
 */
function timelineRowLinks({ model, paths }, shown, event) {
  const owner = model.ownerOf(event);
  const own = model.members[owner].source;
  const record = { ...model.record(event), ts_ns: model.start(event) - model.shifts[owner] };
  const sources = shown.number === own.number ? [shown] : shown.eventCount > 0 ? [own] : [shown, own];
  const links = sources.flatMap((source) => rowLinks(source, record))
    .filter(({ table }, at, all) => paths.every((path) => path.table !== table) && !table.tree && table !== all[at - 1]?.table);
  return links.length > 0 && html("p", { class: "timeline-rows" }, html("span", { class: "faint" }, "Its rows"),
    links.map(({ href, title }) => html("a", { href }, title)));
}

/**
 * @param {TimelinePlot} plot
 * @param {Context} context
 */
function timelineDetail(plot, context) {
  const { model, selected, links, linkCount } = plot;
  if (selected === undefined) return [];

  const record = model.record(selected);
  const place = { address: record.pc_addr, core: record.pid };
  const source = record.pc_addr && context.link("source", place);
  const items = links.map((link) => timelineLinkItem(plot, link.title, link.other));
  const rest = `The first ${links.length} of ${timelineCount(linkCount, "link")} are shown.`;
  const name = model.name(selected);
  const steps = model.members[model.ownerOf(selected)].source.tables.filter((table) => table.id === "steps").at(-1);
  const swatch = html("span", { class: "swatch", style: `background: ${plot.painter.colourOf(selected)}` });
  return [
    html("h3", { title: name, tabindex: 0 }, swatch, name),
    html("div", { class: "timeline-columns" },
      html("div", {}, facts(timelinePlacing(model, selected)),
        source && html("p", {}, html("a", { href: source }, "Show in the source")),
        timelineIsWait(record) && items.length === 0 && html("p", {}, "No recorded work ended while this call waited."),
        items.length > 0 && html("ul", { class: "timeline-links" }, items),
        linkCount > links.length && html("p", { class: "faint" }, rest)),
      html("div", {}, timelineRowLinks(plot, context.source, selected), facts(timelineFields(record, steps)))),
  ];
}

/**
 * @param {TimelinePlot} plot
 * @param {TimelineLane} lane
 * @param {number[]} range
 */
function timelineHostPanel(plot, lane, range) {
  const all = timelineInnermost(plot.model, lane, range);
  const rest = all.slice(TIMELINE_MOST_HOST_NAMES);
  const restTime = rest.reduce((sum, each) => sum + each.time, 0);
  const shown = all.slice(0, TIMELINE_MOST_HOST_NAMES);
  if (rest.length > 0) shown.push({ name: timelineCount(rest.length, "other"), time: restTime });
  return html("div", {}, html("p", { class: "faint" }, `Meanwhile ${lane.name} was in`),
    html("ul", { class: "timeline-links timeline-host" }, shown.map(({ name, time, event }) => (event === undefined
      ? html("li", {}, html("span", { class: "faint" }, formatTime(time)), name)
      : timelineLinkItem(plot, formatTime(time), plot.model.endOf(event))))));
}

/**
 * @param {TimelinePlot} plot
 * @param {number} from The start of a gap.
 * @param {number} work That which ends it.
 */
function timelineLateness({ model }, from, work) {
  if (model.record(work).launch_ns !== 0) return "The launch of the next work was not recorded.";
  const launch = model.events.launch[work];
  if (launch <= from) return `The next work had been launched ${formatTime(from - launch)} before the gap began.`;
  return `The next work was launched ${formatTime(launch - from)} into the gap, `
    + `and started ${formatTime(model.start(work) - launch)} later.`;
}

/**
 * @param {TimelinePlot} plot
 * @param {number[]} range
 * @returns {[string, ...Child[]] | undefined} Its title and its columns, if the range is a gap.
 */
function timelineGapPanel(plot, range) {
  const { model, rangeLanes: lanes } = plot;
  const gap = lanes[0]?.group.isDevice ? timelineGap(model, lanes, range[0]) : undefined;
  if (!gap || gap.to < range[1]) return undefined;

  const { before, after } = gap;
  const { group } = lanes[0];
  const isDeviceIdle = (timelineGap(model, group.lanes, range[0])?.to ?? -Infinity) >= range[1];
  const thread = after !== undefined && model.threadOf(after);
  return [
    `with no work on ${isDeviceIdle ? group.name : lanes[0].name}`,
    html("div", {},
      !isDeviceIdle && html("p", {}, "Other streams of the device ran during the gap."),
      html("p", {}, after === undefined ? "No work follows." : timelineLateness(plot, range[0], after)),
      html("ul", { class: "timeline-links" },
        before !== undefined && timelineLinkItem(plot, "Before", model.endOf(before)),
        after !== undefined && timelineLinkItem(plot, "After", model.endOf(after)))),
    thread && timelineHostPanel(plot, thread, range),
  ];
}

/**
 * @param {TimelinePlot} plot
 * @param {number[]} range
 * @returns {[string, ...Child[]] | undefined} Its title and its columns, if the range is a piece of the path.
 */
function timelinePiecePanel(plot, range) {
  const { path, model } = plot;
  const piece = path?.pieceAt(range[0]);
  if (!path || !piece || piece.from !== range[0] || piece.to !== range[1]) return undefined;

  const { lane } = path.homeOf(piece);
  const neighbour = (/** @type {string} */ title, /** @type {number} */ time) => {
    const other = path.pieceAt(time);
    const home = other && path.homeOf(other);
    if (!home?.lane) return undefined;
    return timelineLinkItem(plot, title, home.event === undefined ? timelineEnd(model, home.lane, time) : model.endOf(home.event));
  };
  return [
    `of ${piece.cause} time on the critical path`,
    html("ul", { class: "timeline-links" }, neighbour("Before", piece.from - 1), neighbour("After", piece.to)),
    lane && !lane.group.isDevice && timelineHostPanel(plot, lane, range),
  ];
}

/**
 * @param {TimelinePlot} plot
 * @param {Context} context
 */
function timelineRangePanel(plot, context) {
  const { model, range } = plot;
  if (!range) return [];
  const [from, to] = range;
  const [title, ...columns] = timelineGapPanel(plot, range) ?? timelinePiecePanel(plot, range) ?? ["selected"];
  return [
    html("h3", {}, `${formatTime(to - from)} ${title}, from ${timelineExactTime(from)}`),
    html("div", { class: "timeline-columns" }, columns),
    html("p", { class: "faint" },
      "Slices of every lane, clipped to the range. A slice's time includes its children's."),
    tableWidget(timelineStatistics(model, range), context, "statistics"),
  ];
}
