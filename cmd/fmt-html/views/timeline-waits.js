// Time in which one side waits for the other: calls that block the host, and gaps on a device.

/** A call that frees memory may wait too, but its record does not say whether it did. */
const TIMELINE_WAIT_ROLES = new Set(["sync_device", "sync_stream", "sync_event", "blocking_copy"]);

/** @param {Row} record */
function timelineIsWait(record) {
  return record.kind === "call" && TIMELINE_WAIT_ROLES.has(record.role);
}

/**
 * The call that made a copy has no record of its own. One that returned after its copy ended has
 * blocked its thread, and gets an event here. The launch of a graph does not wait for its copies.
 * @param {Events} events
 * @returns {Events}
 */
function timelineWithBlockingCopies(events) {
  const { count, template, start, duration, launch, call } = events;
  const isCopy = events.templates.map((record) =>
    record.kind === "memcpy" && !record.graph && record.ts_ns === 0 && record.call_ns === 0);
  /** @type {number[]} */
  const copies = [];
  for (let event = 0; event < count; event++) {
    if (isCopy[template[event]] && launch[event] + call[event] >= start[event] + duration[event]) copies.push(event);
  }
  if (copies.length === 0) return events;

  const [templates, owners] = [[...events.templates], events.owners && [...events.owners]];
  const calls = new Map([...new Set(copies.map((copy) => template[copy]))].map((number) => {
    const { call: name, track, pid, tid, device, stream, critical } = templates[number];
    const record = { kind: "call", name, role: "blocking_copy", track, pid, tid, device, stream, critical };
    owners?.push(owners[number]);
    return [number, templates.push({ ...record, ts_ns: 0, dur_ns: 0 }) - 1];
  }));
  const extend = (/** @type {Float64Array} */ column, /** @type {(copy: number) => number} */ valueOf) => {
    const longer = new Float64Array(count + copies.length);
    longer.set(column);
    longer.set(copies.map(valueOf), count);
    return longer;
  };
  return {
    count: count + copies.length,
    templates,
    owners,
    template: extend(template, (copy) => calls.get(template[copy]) ?? 0),
    start: extend(start, (copy) => launch[copy]),
    duration: extend(duration, (copy) => call[copy]),
    launch: extend(launch, () => NaN),
    call: extend(call, () => NaN),
  };
}

/**
 * @param {TimelineModel} model
 * @param {number} wait
 * @returns {number | undefined} Of the work that it could wait for, the last to end while it did.
 */
function timelineAwaited(model, wait) {
  const call = model.record(wait);
  const [from, to, owner] = [model.start(wait), model.end(wait), model.ownerOf(wait)];
  const stream = call.role === "sync_device" ? undefined : (call.event_stream ?? call.stream);
  const launchedBy = call.event_ns === undefined ? from : numberOf(call.event_ns) + model.shifts[owner];
  const agrees = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
    a === undefined || b === undefined || String(a) === String(b);
  let last;

  for (const row of model.lanes.flatMap((lane) => (lane.group.isDevice && lane.group.owner === owner ? lane.rows : []))) {
    for (let at = model.seek(row, from + 1); at < row.length && model.end(row[at]) <= to; at++) {
      const work = model.record(row[at]);
      if (!agrees(work.pid, call.pid) || !agrees(work.device, call.device) || !agrees(work.stream, stream)) continue;
      if (work.launch_ns === 0 && model.events.launch[row[at]] > launchedBy) continue;
      if (last === undefined || model.end(row[at]) > model.end(last)) last = row[at];
    }
  }
  return last;
}

/**
 * @param {TimelineModel} model
 * @param {TimelineLane[]} lanes
 * @param {number} time
 * @returns {{from: number, to: number, before?: number, after?: number} | undefined} The stretch
 *   around that time in which those lanes run nothing, if there is one.
 */
function timelineGap(model, lanes, time) {
  let before, after;
  for (const row of lanes.flatMap((lane) => lane.rows)) {
    const at = timelineBisect(0, row.length, (each) => model.end(row[each]) > time);
    if (at > 0 && (before === undefined || model.end(row[at - 1]) > model.end(before))) before = row[at - 1];
    if (at < row.length && (after === undefined || model.start(row[at]) < model.start(after))) after = row[at];
  }
  const from = before === undefined ? model.from : model.end(before);
  const to = after === undefined ? model.to : model.start(after);
  return to > time ? { from, to, before, after } : undefined;
}

/**
 * What a thread was in during a stretch of time, by the name of its innermost slice.
 * @param {TimelineModel} model
 * @param {TimelineLane} lane
 * @param {number[]} range
 * @returns {{name: string, time: number, event?: number}[]} The most time first. They add up to the stretch.
 */
function timelineInnermost(model, lane, [from, to]) {
  /** @type {Map<string, {name: string, time: number, event?: number, most: number}>} */
  const tallies = new Map();
  /** @type {number[]} */
  const open = [];
  let now = from;
  const advance = (/** @type {number} */ until) => {
    while (now < until) {
      while (open.length > 0 && model.end(open[open.length - 1]) <= now) open.pop();
      const event = open.at(-1);
      const name = event === undefined ? "(no range)" : model.name(event);
      const time = Math.min(until, event === undefined ? until : model.end(event)) - now;
      const tally = tallies.get(name) ?? { name, time: 0, most: 0 };
      if (time > tally.most) Object.assign(tally, { event, most: time });
      tally.time += time;
      tallies.set(name, tally);
      now += time;
    }
  };
  for (const slice of lane.slices) {
    if (model.start(slice) >= to) break;
    if (model.end(slice) <= from) continue;
    advance(model.start(slice));
    open.push(slice);
  }
  advance(to);
  return [...tallies.values()].sort((a, b) => b.time - a.time);
}
