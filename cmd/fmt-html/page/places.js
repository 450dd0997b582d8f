// Places on the timeline, as tables name them and links carry them.

/**
 * Fields of events, with the values that they must have. ts_ns and dur_ns instead give a stretch of
 * time. A place means the longest event that fits it, or that stretch if none does.
 * @typedef {Record<string, string | number | boolean>} Place
 */

/**
 * @param {Table} table
 * @param {Row} row
 * @returns {Place | undefined} From the columns that have the hint `event`.
 */
function placeOfRow(table, row) {
  const known = table.columns.filter((column) => column.event && (row[column.name] ?? "") !== "");
  if (known.length === 0) return undefined;
  const place = Object.fromEntries(known.map((column) => [column.event, row[column.name]]));
  // A step's times say more than its number, but a length without a start is a sum over ranks.
  if ("step" in place) delete place["ts_ns" in place ? "step" : "dur_ns"];
  return place;
}

/**
 * @param {Context} context
 * @param {Place | undefined} place
 * @returns {string | undefined} A URL, if the source has a timeline, or else the one that the place names.
 */
function placeLink(context, place) {
  if (!place) return undefined;
  const text = JSON.stringify(place);
  const named = context.source.index.find((entry) => entry.name === place.source && entry.eventCount > 0);
  return context.link("timeline", { place: text })
    ?? (named && `#${fragmentFor(named.number, "timeline")}&timeline.place=${encodeURIComponent(text)}`);
}

/**
 * @param {string | undefined} text As a link carries it.
 * @returns {Place | undefined}
 */
function parsePlace(text) {
  try {
    const place = JSON.parse(text ?? "");
    return place && typeof place === "object" ? place : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Place} place
 * @param {Row} record An event, or the template of some.
 * @returns {boolean} Whether it has the fields that are not times.
 */
function placeFits(place, record) {
  return Object.entries(place).every(([field, value]) =>
    field === "ts_ns" || field === "dur_ns" || placeValues(record, field).includes(String(value)));
}

/**
 * @param {Row} record
 * @param {string} field
 * @returns {string[]} What tables may have for this field of it. GPU work also stands for the call that launched it.
 */
function placeValues(record, field) {
  const values = [record[field]];
  if (field === "name") values.push(record.call);
  if (field === "domain") values.push(record.call || record.kind === "call" ? "api" : record.domain ?? "default");
  if (field === "domain" && record.kind === "frame") values.push("python");
  if (field === "module" && record.domain === "module") values.push(String(record.name).replace(/(?<=.)_\d+$/, ""));
  if (field === "collective" && record.class === "collective") values.push(record.collective ?? "unknown");
  return values.filter((value) => value !== undefined).map(String);
}

/**
 * Where fields of events are a table's whole key, its times only point at an example, such as the
 * longest call. In any other table a row stands for its stretch of time.
 * @param {Table} table
 * @param {Row} record An event.
 * @returns {number[]} The positions of the rows that it belongs to.
 */
function rowsOfEvent(table, record) {
  if (!table.columns.some((column) => column.event)) return [];
  const keys = table.key.map((name) => columnOf(table, name).event);
  const isTimeless = keys.length > 0 && keys.every((field) => field && !["ts_ns", "dur_ns", "step"].includes(field));
  return [...table.rows.keys()].filter((at) => {
    const place = placeOfRow(table, table.rows[at]);
    if (!place || !placeFits(place, record)) return false;
    if (isTimeless || place.ts_ns === undefined) return true;
    const since = numberOf(record.ts_ns) - numberOf(place.ts_ns);
    return since === 0 || (since > 0 && since < numberOf(place.dur_ns));
  });
}

/**
 * @param {Source} source
 * @param {Table} table
 * @param {number} [at] The position of a row, which is then selected.
 * @returns {string | undefined} A URL that brings the table into view; without a row, its picture if it has one.
 */
function tableViewLink(source, table, at) {
  const pages = pagesOf(source);
  const views = [...pages.values()].flat().filter((view) => tablesOfView(source, view).includes(table));
  const view = views.find((each) => (each.type === "table") === (at !== undefined)) ?? views[0];
  if (!view) return undefined;
  if (at !== undefined) return viewLink(source, pages, view, { [`${table.id}.row`]: at });
  return viewLink(source, pages, view, { shown: 1, ...(view.type === "table" && { [`${table.id}.open`]: 1 }) });
}

/**
 * The way back from the timeline. Each URL opens a table, in view, with the row selected.
 * @param {Source} source
 * @param {Row} record One of its events, with ts_ns on the source's own clock.
 * @returns {{title: string, href: string, table: Table, row: Row}[]} The title is the table's.
 */
function rowLinks(source, record) {
  return source.tables.flatMap((table) => rowsOfEvent(table, record).flatMap((at) => {
    const href = tableViewLink(source, table, at);
    return href ? { title: table.title, href, table, row: table.rows[at] } : [];
  }));
}
