// Arranges the events of a source or a job in groups, lanes and rows. An event is known by its index.

/**
 * @typedef {object} TimelineGroup
 * @property {string} name
 * @property {boolean} isDevice
 * @property {number} owner Its place among the members of the timeline.
 * @property {TimelineLane[]} lanes
 *
 * @typedef {object} TimelineLane
 * @property {string} name
 * @property {TimelineGroup} group
 * @property {boolean} isCounter
 * @property {boolean} [isBytes] Of a counter.
 * @property {number} rank Its place in its group.
 * @property {number[]} slices Or a counter's samples.
 * @property {number[]} marks
 * @property {Int32Array[]} rows Each in order of time, and without overlap.
 */

const TIMELINE_GPU_KINDS = new Set(["kernel", "memcpy", "memset", "graph"]);

/**
 * The first index from `low` on that passes a test which, once passed, stays passed; or `high`.
 * @param {number} low
 * @param {number} high
 * @param {(index: number) => boolean} passes
 */
function timelineBisect(low, high, passes) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Puts each slice in the highest row that is free, so that a child lies under its parent. A tree
 * of the rows' earliest ends finds that row quickly even when thousands of slices overlap.
 * @param {number[]} slices By start, and longer first.
 * @param {Events} events
 */
function timelinePack(slices, { start, duration }) {
  /** @type {number[][]} */
  const rows = [];
  let leaves = 1;
  let ends = new Float64Array(2).fill(-Infinity);

  for (const slice of slices) {
    if (ends[1] > start[slice]) {
      const grown = new Float64Array(4 * leaves).fill(-Infinity);
      for (let level = 1; level <= leaves; level *= 2) {
        grown.set(ends.subarray(level, 2 * level), 2 * level);
      }
      ends = grown;
      leaves *= 2;
    }
    let node = 1;
    while (node < leaves) node = ends[2 * node] <= start[slice] ? 2 * node : 2 * node + 1;
    (rows[node - leaves] ??= []).push(slice);
    ends[node] = start[slice] + duration[slice];
    while ((node >>= 1) > 0) ends[node] = Math.min(ends[2 * node], ends[2 * node + 1]);
  }
  return rows.map((row) => Int32Array.from(row));
}

class TimelineModel {
  /** @type {Map<string, TimelineGroup>} */
  #groups = new Map();
  /** @type {Map<string, TimelineLane>} */
  #lanes = new Map();
  /** @type {Map<string, string>} What the source calls its processes, threads and devices. */
  #names = new Map();
  /** @type {Row} */
  #view;
  /** @type {number[]} */
  flows = [];
  /** Events that have no time, and so no place. */
  untimed = 0;
  /** Slices and marks. */
  count = 0;
  from = Infinity;
  to = -Infinity;

  /**
   * @param {Context} context
   * @param {JobEvents} contents
   */
  constructor(context, { members, events }) {
    this.events = events = timelineWithBlockingCopies(events);
    /** What was added to the times of each member, to put them on the job's clock. */
    this.shifts = members.map(({ source }) =>
      numberOf(context.source.job.find((entry) => entry.number === source.number)?.shift) || 0);
    this.members = members;
    this.#view = context.view;
    members.forEach(({ source }, owner) => this.#readNames(source, owner));
    this.#declareLanes(context.table(context.view.lanes)?.rows ?? []);
    /** The lane of each template. */
    this.homes = events.templates.map((record, at) => this.#homeOf(record, events.owners?.[at] ?? 0));
    this.#fillLanes();
    /** Threads that launch work come first, and so do their processes. */
    const launching = new Set(events.templates.flatMap((record, at) => {
      const lane = TIMELINE_GPU_KINDS.has(record.kind) && this.threadIn(events.owners?.[at] ?? 0, record);
      return lane ? [lane, lane.group] : [];
    }));
    this.groups = [...this.#groups.values()].sort((a, b) => {
      if (a.owner !== b.owner) return a.owner - b.owner;
      if (a.isDevice !== b.isDevice) return a.isDevice ? -1 : 1;
      return a.isDevice ? a.name.localeCompare(b.name, "en", { numeric: true }) : +launching.has(b) - +launching.has(a);
    });
    for (const group of this.groups) group.lanes.sort((a, b) => +launching.has(b) - +launching.has(a) || a.rank - b.rank);
    this.lanes = this.groups.flatMap((group) => group.lanes);
    for (const lane of this.lanes) this.#makeRows(lane);
  }

  /**
   * @param {Source} source
   * @param {number} owner
   */
  #readNames(source, owner) {
    const learn = (/** @type {Row} */ record, /** @type {string} */ key) => {
      if (record.name && this.#isShown(record.track ?? this.#view.track)) {
        this.#names.set(`${owner}\0${key}`, String(record.name));
      }
    };
    for (const each of source.records("device")) learn(each, `device\0${each.id}`);
    for (const each of source.records("process")) learn(each, `process\0${each.pid}`);
    for (const each of source.records("thread")) learn(each, `thread\0${each.pid}\0${each.tid}`);
  }

  /** @param {Row[]} rows */
  #declareLanes(rows) {
    const { track, group, label } = this.#view;
    for (const row of rows) {
      const lane = this.#threadLane({ track, pid: row.pid, tid: row.tid }, 0);
      lane.name = String(row[label] ?? lane.name);
      lane.group.name = String(row[group] ?? lane.group.name);
    }
  }

  /** @param {unknown} track */
  #isShown(track) {
    return this.#view.track === undefined || track === this.#view.track;
  }

  /**
   * @param {string} noun
   * @param {unknown} id
   * @param {string} key
   */
  #title(noun, id, key) {
    const name = this.#names.get(key);
    if (id === undefined || id === null) return name ?? noun;
    if (name) return name.includes(String(id)) ? name : `${name} (${id})`;
    return Number.isNaN(numberOf(id)) ? String(id) : `${noun} ${id}`;
  }

  /**
   * @param {Row} record
   * @param {boolean} isDevice
   * @param {number} owner
   */
  #group({ track, pid, device }, isDevice, owner) {
    const key = isDevice ? `${owner}\0device\0${device}` : `${owner}\0process\0${pid}`;
    let group = this.#groups.get(`${track}\0${key}`);
    if (!group) {
      const unit = this.members[owner].source.records("profile")[0]?.unit ?? "GPU";
      const parts = isDevice
        ? [`${unit} ${device ?? ""}`.trim(), this.#names.get(key)]
        : [this.#title("Process", pid, key)];
      const { label } = this.members[owner];
      const name = [label, track !== this.#view.track && track, ...parts].filter(Boolean).join(" · ");
      this.#groups.set(`${track}\0${key}`, (group = { name, isDevice, owner, lanes: [] }));
    }
    return group;
  }

  /**
   * @param {string} key
   * @param {() => {name: string, group: TimelineGroup, rank?: number, isCounter?: boolean,
   *   isBytes?: boolean}} describe
   */
  #lane(key, describe) {
    let lane = this.#lanes.get(key);
    if (!lane) {
      const rank = this.#lanes.size;
      lane = { rank, isCounter: false, slices: [], marks: [], rows: [], ...describe() };
      this.#lanes.set(key, lane);
      lane.group.lanes.push(lane);
    }
    return lane;
  }

  /**
   * @param {Row} record
   * @param {number} owner
   */
  #threadLane(record, owner) {
    const key = `${owner}\0thread\0${record.pid}\0${record.tid}`;
    return this.#lane(`${record.track}\0${key}`, () =>
      ({ name: this.#title("Thread", record.tid, key), group: this.#group(record, false, owner) }));
  }

  /**
   * @param {Row} record
   * @param {number} owner
   */
  #homeOf(record, owner) {
    const { kind, track, pid, device, stream, name, series } = record;
    if (!this.#isShown(track) || kind === "flow" || typeof record.ts_ns !== "number") {
      return undefined;
    }
    if (kind === "counter") {
      return this.#lane(`${track}\0${owner}\0counter\0${pid}\0${name}\0${series}`, () => ({
        name: [...new Set([name, series])].filter(Boolean).join(" · "),
        group: this.#group(record, false, owner),
        rank: Number.MAX_SAFE_INTEGER,
        isCounter: true,
        isBytes: record.unit === "bytes",
      }));
    }
    if (!TIMELINE_GPU_KINDS.has(kind)) return this.#threadLane(record, owner);
    return this.#lane(`${track}\0${owner}\0stream\0${device}\0${stream}`, () => ({
      name: this.#title("Stream", stream, ""),
      group: this.#group(record, true, owner),
      rank: numberOf(stream) || 0,
    }));
  }

  #fillLanes() {
    const { count, templates, template, start, duration } = this.events;
    // Templates have many shapes, so reading their fields for each event would be slow.
    const lists = this.homes.map((lane, at) => (templates[at].kind === "mark" ? lane?.marks : lane?.slices));
    const counts = this.homes.map((lane, at) => +(!lane?.isCounter && templates[at].role !== "blocking_copy"));

    for (let event = 0; event < count; event++) {
      const number = template[event];
      const list = lists[number];
      if (list) {
        list.push(event);
        this.count += counts[number];
        this.from = Math.min(this.from, start[event]);
        this.to = Math.max(this.to, start[event] + duration[event]);
      } else if (this.#isShown(templates[number].track)) {
        if (templates[number].kind === "flow") this.flows.push(event);
        else this.untimed++;
      }
    }
  }

  /** @param {TimelineLane} lane */
  #makeRows(lane) {
    const { start, duration } = this.events;
    const byTime = (/** @type {number} */ a, /** @type {number} */ b) =>
      start[a] - start[b] || duration[b] - duration[a];
    lane.slices.sort(byTime);
    lane.rows = lane.isCounter
      ? [Int32Array.from(lane.slices)]
      : timelinePack(lane.slices, this.events);
    if (lane.marks.length > 0 || lane.rows.length === 0) {
      lane.rows.unshift(Int32Array.from(lane.marks.sort(byTime)));
    }
  }

  /**
   * Its fields other than its times.
   * @param {number} event
   */
  record(event) {
    return this.events.templates[this.events.template[event]];
  }

  /** @param {number} event */
  name(event) {
    const record = this.record(event);
    return String(record.name ?? record.kind);
  }

  /** @param {number} event */
  start(event) {
    return this.events.start[event];
  }

  /** @param {number} event */
  end(event) {
    return this.events.start[event] + this.events.duration[event];
  }

  /**
   * @param {number} event
   * @returns {TimelineLane | undefined}
   */
  laneOf(event) {
    return this.homes[this.events.template[event]];
  }

  /**
   * The place among the members of the source that it is from.
   * @param {number} event
   */
  ownerOf(event) {
    return this.events.owners?.[this.events.template[event]] ?? 0;
  }

  /**
   * @param {number} event
   * @param {Row} place The pid and tid of a thread in the event's source; by default its own.
   */
  threadOf(event, { pid, tid } = this.record(event)) {
    return this.threadIn(this.ownerOf(event), { track: this.record(event).track, pid, tid });
  }

  /**
   * @param {number} owner
   * @param {Row} place
   */
  threadIn(owner, { track, pid, tid }) {
    return this.#lanes.get(`${track}\0${owner}\0thread\0${pid}\0${tid}`);
  }

  /**
   * @param {number} event
   * @returns {TimelineEnd} Where it starts.
   */
  endOf(event) {
    return { time: this.start(event), lane: this.laneOf(event), event };
  }

  /**
   * The position in a row of the first event that ends at `time` or later.
   * @param {Int32Array} row
   * @param {number} time
   */
  seek(row, time, low = 0) {
    return timelineBisect(low, row.length, (at) => this.end(row[at]) >= time);
  }

  /**
   * @param {Int32Array} row
   * @param {number} time
   * @returns {number | undefined} The event at that time, or else the closest within `reach`.
   */
  nearest(row, time, reach = Infinity) {
    const after = timelineBisect(0, row.length, (at) => this.start(row[at]) > time);
    const behind = after > 0 ? Math.max(0, time - this.end(row[after - 1])) : Infinity;
    const ahead = after < row.length ? this.start(row[after]) - time : Infinity;
    if (Math.min(behind, ahead) > reach) return undefined;
    return row[behind <= ahead ? after - 1 : after];
  }

  /** @param {number} event */
  rowOf(event) {
    const time = this.start(event);
    return this.laneOf(event)?.rows.find((row) => {
      for (let at = this.seek(row, time); at < row.length && this.start(row[at]) <= time; at++) {
        if (row[at] === event) return true;
      }
      return false;
    });
  }
}
