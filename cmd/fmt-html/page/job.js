// The sources of one job, whose events share a timeline. common/html/sources.c finds the jobs.

/**
 * A source whose events are in a timeline.
 * @typedef {object} Member
 * @property {Source} source
 * @property {string} [label] What tells it from the others of its job.
 *
 * @typedef {{members: Member[], events: Events}} JobEvents
 */

/** @type {{first: Row, loading: Promise<JobEvents>} | undefined} */
let loadedJob;

/**
 * A source belongs to the job that it was aligned in, and a merged report to that of its ranks.
 * @param {Row[]} index
 * @param {Source} source
 * @returns {Row[]} The job's lines of the index, in order of rank; or none.
 */
function jobOf(index, source) {
  const waits = source.tables.find((table) => table.id === "rank_waits");
  const names = new Set(index[source.number].eventCount > 0 ? [] : waits?.rows.map((row) => row.source));
  const job = index[source.number].job ?? index.find((entry) => "job" in entry && names.has(entry.name))?.job;
  if (job === undefined) return [];
  return index.filter((entry) => entry.job === job).sort((a, b) => a.position - b.position);
}

/**
 * @param {Source} source
 * @returns {string} Its name; for a merge, the folder that its profiles share, and their number.
 */
function headingOf(source) {
  const rows = latestTable(source, "sources")?.rows ?? [];
  if (rows.length < 2) return source.name;
  const folders = rows.map((row) => String(row.source).split("/").slice(0, -1));
  const parting = folders[0].findIndex((name, at) => folders.some((other) => other[at] !== name));
  const shared = parting < 0 ? folders[0] : folders[0].slice(0, parting);
  const areRanks = new Set(rows.flatMap((row) => row.rank ?? [])).size === rows.length;
  const count = `${formatNumber(rows.length)} ${areRanks || source.job.length === rows.length ? "ranks" : "profiles"}`;
  return /[^.~]/.test(shared.at(-1) ?? "") ? `${shared.at(-1)}: ${count}` : count;
}

/** @param {Row} entry */
function rankLabel(entry) {
  return entry.rank === undefined ? String(entry.name) : `Rank ${entry.rank}`;
}

/**
 * @param {Row[]} ranks Lines of the index.
 * @returns {Promise<JobEvents>}
 */
async function loadJob(ranks) {
  const count = ranks.reduce((sum, entry) => sum + entry.eventCount, 0);
  const [template, start, duration, launch, call] = Array.from({ length: 5 }, () => new Float64Array(count));
  /** @type {Events} */
  const events = { count, templates: [], owners: [], template, start, duration, launch, call };
  const members = [];
  let at = 0;

  for (const entry of ranks) {
    const source = await loadSource(entry.number, entry);
    const own = await unpackEvents(source);
    duration.set(own.duration, at);
    call.set(own.call, at);
    for (let i = 0; i < own.count; i++, at++) {
      template[at] = own.template[i] + events.templates.length;
      start[at] = own.start[i] + entry.shift;
      launch[at] = own.launch[i] + entry.shift;
    }
    for (const record of own.templates) {
      if (record.kind === "flow") record.to_ns = numberOf(record.to_ns) + entry.shift;
      events.templates.push(record);
      events.owners?.push(members.length);
    }
    members.push({ source, label: `${rankLabel(entry)}${entry.isStraggler ? " (straggler)" : ""}` });
  }
  return { members, events };
}

/**
 * What a source's timeline draws: its own events, or those of its job on the job's clock.
 * @param {Source} source
 * @returns {Promise<JobEvents>}
 */
async function timelineEventsOf(source) {
  const ranks = source.job.filter((entry) => entry.eventCount > 0);
  if (ranks.length === 0) return { members: [{ source }], events: await eventsOf(source) };
  if (loadedJob?.first !== ranks[0]) loadedJob = { first: ranks[0], loading: loadJob(ranks) };
  return loadedJob.loading;
}

/**
 * Says which ranks the timeline holds.
 * @param {Row[]} job
 * @param {Member[]} members
 */
function describeJob(job, members) {
  const held = job.filter((entry) => entry.eventCount > 0);
  const straggler = job.find((entry) => entry.isStraggler);
  const worldSize = numberOf(members[0].source.records("profile")[0].world_size);
  const isWhole = held.length === job.length;
  const names = held.map((entry) => entry.rank ?? entry.name);
  return [
    `${isWhole ? "" : `${held.length} of `}${formatNumber(job.length)} ranks on one clock, set by the ends of their collectives.`,
    straggler && `${rankLabel(straggler)} is the straggler.`,
    !isWhole && `To stay small, the page holds the events of these ranks only: ${names.join(", ")}.`,
    worldSize > job.length && `The rest of the job's ${formatNumber(worldSize)} ranks have no events here, or were not matched.`,
  ].filter(Boolean).join(" ");
}
