// What a place means on a timeline: the events that fit it, pieces of the path, or a stretch of time.

/**
 * @typedef {object} TimelineFinding
 * @property {number} count Of what fits the place, the longest first.
 * @property {number} first The one that the place points at.
 * @property {(position: number) => void} open
 * @property {TimelineSearch} [lit]
 * @property {string} [excuse] Why there is nothing.
 */

/** @param {Place} place */
function timelineMeansPath(place) {
  return "critical" in place && Object.keys(place).every((field) => ["critical", "source", "rank"].includes(field));
}

/** @param {Place} place */
function timelineDescribePlace(place) {
  const isUnsaid = (/** @type {string} */ field) => field === "judged" || (field === "source" && "rank" in place);
  return Object.entries(place).filter(([field]) => !isUnsaid(field)).map(([field, value]) => {
    if (field === "critical" && timelineMeansPath(place)) return "the critical path of a typical step";
    if (field === "ts_ns") return `at ${formatTime(numberOf(value))}${"rank" in place || "source" in place ? " on its own clock" : ""}`;
    if (field === "dur_ns") return `for ${formatTime(numberOf(value))}`;
    if (field === "source") return `in ${String(value).split("/").at(-1)}`;
    if (field === "frames") return flameSplitPath(String(value)).slice(-3).join(" › ");
    if (field === "cause") return `the path's ${value} time`;
    return field === "name" ? String(value) : value === true ? field : `${field} ${value}`;
  }).join(", ");
}

/**
 * @param {string} name
 * @param {string} wanted It may have been folded, and then has * for each number, or for a module's last.
 */
function timelineNameFits(name, wanted) {
  return name === wanted || (wanted.includes("*") && [/\d+/g, /\d+$/].some((part) => name.replace(part, "*") === wanted));
}

/**
 * The ranges at the end of a path. Its start may lie on another thread, which called this one.
 * @param {TimelineModel} model
 * @param {string[]} names
 */
function timelineOfPath(model, names) {
  const named = TimelineSearch.ofRecords(model, (record) =>
    record.kind === "range" && timelineNameFits(String(record.name), names[names.length - 1]));
  const depths = new Map(named.found.map((event) => {
    const around = (model.laneOf(event)?.rows ?? []).flatMap((row) => model.nearest(row, model.start(event), 0) ?? []);
    const line = around.slice(0, around.indexOf(event) + 1)
      .filter((outer) => model.record(outer).kind === "range" && model.end(outer) >= model.end(event));
    const fits = line.every((outer, at) => timelineNameFits(model.name(outer), names[names.length - line.length + at] ?? ""));
    return [event, fits ? line.length : 0];
  }));
  const deepest = [...depths.values()].reduce((a, b) => Math.max(a, b), 1);
  return new TimelineSearch(model, (event) => depths.get(event) === deepest);
}

/**
 * @param {TimelinePlot} plot
 * @param {Place} place
 * @returns {TimelineFinding}
 */
function timelineFindPieces(plot, { cause, judged, ts_ns: start }) {
  const { model, path } = plot;
  const pieces = (path?.pieces ?? []).filter((piece) => piece.cause === cause)
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const steps = path && timelineJudgedSteps(model.members[path.owner].source);
  const first = pieces.findIndex((piece) => {
    const own = path && placeOfRow(path.table, piece.row)?.ts_ns;
    return judged ? steps?.hold(numberOf(own)) : own === start;
  });
  return { count: pieces.length, first: Math.max(0, first), open: (at) => plot.revealPiece(pieces[at]) };
}

/**
 * A place without a name stands for a stretch if it has both times, or if it is a step.
 * @param {TimelineModel} model
 * @param {Place} place
 * @param {number} owner
 * @param {TimelineSearch | undefined} fitting
 * @returns {number[] | undefined}
 */
function timelineStretchOf(model, place, owner, fitting) {
  const [from, length] = [numberOf(place.ts_ns) + (model.shifts[owner] ?? 0), numberOf(place.dur_ns)];
  if (Number.isFinite(from)) return [from, from + (length >= 0 ? length : 0)];
  if (!fitting?.found.length || !("step" in place)) return undefined;

  const { launch } = model.events;
  return fitting.found.reduce(([low, high], event) => [
    Math.min(low, model.record(event).launch_ns === 0 ? launch[event] : model.start(event)),
    Math.max(high, model.end(event)),
  ], [Infinity, -Infinity]);
}

/**
 * The steps that were judged are those that a view with `along` and `mark` leaves unmarked.
 * A recording of one step has no such view.
 * @param {Source} source
 * @returns {{numbers: Set<unknown>, stretches: number[][], hold: (time: number) => boolean}}
 *   A stretch has a start and a length. Times are on the source's clock.
 */
function timelineJudgedSteps(source) {
  const view = source.records("view").find((each) => each.along && each.mark);
  const rows = (view && tablesOfView(source, view)[0]?.rows) ?? [];
  const judged = new Set(rows.filter((row) => !tableHas(row[view?.mark])).flatMap((row) => row[view?.along] ?? []));
  const steps = latestTable(source, view?.places ?? "steps");
  const places = steps?.rows.filter((row) => !view || judged.has(row[view.along])).map((row) => placeOfRow(steps, row) ?? {}) ?? [];
  const stretches = places.map(({ ts_ns, dur_ns }) => [ts_ns, dur_ns].map(numberOf));
  return { numbers: judged, stretches, hold: (time) => stretches.some(([from, length]) => time >= from && time < from + length) };
}

/**
 * @param {TimelineModel} model
 * @returns {(event: number) => boolean} Whether it is tagged with a judged step, or else begins in one.
 */
function timelineJudged(model) {
  const judged = model.members.map(({ source }) => timelineJudgedSteps(source));
  return (event) => {
    const [{ step }, owner] = [model.record(event), model.ownerOf(event)];
    return step === undefined ? judged[owner].hold(model.start(event) - model.shifts[owner]) : judged[owner].numbers.has(step);
  };
}

/**
 * A member's path in its judged step of median length, or else in all of its recording.
 * @param {TimelinePlot} plot
 * @param {number} owner
 * @returns {TimelineFinding}
 */
function timelineFindPath(plot, owner) {
  const { model } = plot;
  const steps = timelineJudgedSteps(model.members[owner].source).stretches.sort((a, b) => a[1] - b[1]);
  const [start, length] = steps[(steps.length - 1) >> 1] ?? [model.from - model.shifts[owner], model.to - model.from];
  const from = start + model.shifts[owner];
  const groups = model.groups.filter((group) => group.owner === owner);
  const open = () => {
    plot.showPath(true);
    plot.setOpen(groups, true);
    plot.show(from, from + length);
    // Lanes without a range are only scrolled to.
    plot.selectRange(undefined, groups[0]?.lanes);
    plot.scrollToSelection();
  };
  return { count: 1, first: 0, open };
}

/**
 * The times of a place are on the clock of its rank, which is the shown source unless it names one.
 * @param {TimelinePlot} plot
 * @param {Source} source
 * @param {Place} place
 * @returns {TimelineFinding}
 */
function timelineFind(plot, source, place) {
  const { model } = plot;
  const { rank, source: sourceName, frames, judged, ts_ns: start, dur_ns: length, ...fields } = place;
  const entry = source.job.find((each) =>
    (rank === undefined ? each.name === sourceName : String(each.rank) === String(rank)));
  const owner = model.members.findIndex((member) => member.source.number === (entry ?? source).number);
  const nothing = { count: 0, first: 0, open() {} };
  const namesMember = source.job.length > 0 && (rank ?? sourceName) !== undefined;
  if (namesMember && (!entry || owner < 0)) {
    return { ...nothing, excuse: "The page does not hold the events of that rank." };
  }
  // The rank whose path is shown may have no time of a cause.
  const holder = [plot.path, ...plot.paths].find((each) => each?.causes.includes(String(place.cause)));
  plot.choosePath(namesMember ? owner : holder?.owner ?? -1);
  if (timelineMeansPath(place) && owner >= 0) return timelineFindPath(plot, owner);
  if ("cause" in place) return timelineFindPieces(plot, place);

  const isOwn = (/** @type {number} */ each) => owner < 0 || each === owner;
  const fits = (/** @type {Row} */ record, /** @type {number} */ each) => isOwn(each) && placeFits(fields,
    timelineNameFits(String(record.name), String(fields.name)) ? { ...record, name: fields.name } : record);
  const fitting = frames === undefined ? TimelineSearch.ofRecords(model, fits) : timelineOfPath(model, flameSplitPath(String(frames)));
  const isBroad = frames === undefined && Object.keys(fields).every((field) => ["pid", "device", "step"].includes(field));
  const stretch = timelineStretchOf(model, place, owner, fitting);
  const lanes = model.groups.filter((group) => group.isDevice && isOwn(group.owner)).flatMap((group) => group.lanes)
    .filter((lane) => ("device" in fields ? placeFits({ device: fields.device }, model.record(lane.slices[0])) : namesMember));
  const isInside = stretch && stretch[1] >= model.from && stretch[0] <= model.to;
  const asStretch = { ...nothing, count: 1, open: () => stretch && plot.revealRange(stretch, lanes) };
  if (isBroad && isInside) return { ...asStretch, lit: "step" in fields && fitting.found.length > 0 ? fitting : undefined };

  // GPU work also stands for the call that launched it.
  const { duration, call } = model.events;
  const lengthOf = (/** @type {number} */ event) =>
    (fields.name !== undefined && model.record(event).call === fields.name ? call : duration)[event];
  const events = [...fitting.found].sort((a, b) => lengthOf(b) - lengthOf(a));
  const since = (/** @type {number} */ event) => numberOf(start) + model.shifts[model.ownerOf(event)] - model.start(event);
  let first = judged && events.length > 0
    ? Math.max(0, events.findIndex(timelineJudged(model)))
    : events.findIndex((event) =>
      (start === undefined || since(event) === 0) && (length === undefined || lengthOf(event) === numberOf(length)));
  // A name with a moment means the innermost event that runs then.
  if (first < 0 && length === undefined && "name" in fields) {
    first = events.map((event) => since(event) > 0 && since(event) <= duration[event]).lastIndexOf(true);
  }
  if (first >= 0) return { count: events.length, first, lit: fitting, open: (at) => plot.revealEvent(events[at]) };
  return isInside ? asStretch : nothing;
}
