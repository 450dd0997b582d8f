// Links from the rows of a table to the places on the timeline that they name.

/** Of the fields that make a place, these only narrow it. */
const TABLE_QUALIFIERS = ["domain", "device", "dur_ns"];

/**
 * @param {Column[]} columns Those that are shown.
 * @returns {Column} The one whose cells are the links.
 */
function tableLinkedColumn(columns) {
  const naming = columns.filter(({ event }) => event && !TABLE_QUALIFIERS.includes(event));
  return naming[0] ?? columns.find(({ code }) => code) ?? columns.find(({ name }) => name === "name") ?? columns[0];
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Row} row
 * @returns {string | undefined} Nothing for a row such as "(no range)", which is time that is left over.
 */
function tableLink(context, table, row) {
  if (table.columns.some(({ code }) => code)) return sourceLink(context, table, row);
  const place = placeOfRow(table, row) ?? {};
  const isLeftOver = Object.values(place).some((value) => /^\([^()]*\)$/.test(String(value)));
  const isNamed = Object.keys(place).some((field) => !TABLE_QUALIFIERS.includes(field));
  if (!isNamed || isLeftOver) return undefined;
  if ("cause" in place && context.source.job.length === 0 && !TimelinePath.tableOf(context.source)) return undefined;
  if (table.tree && row[table.tree]) return placeLink(context, { frames: row[table.tree], judged: true });

  // A moment is a stretch of no length.
  const moment = "ts_ns" in place && Object.keys(place).length === 1 && { dur_ns: 0 };
  // A name alone means its longest call, which in a warm-up would mislead.
  const judged = !["ts_ns", "dur_ns", "step"].some((field) => field in place) && { judged: true };
  return placeLink(context, { ...place, ...moment, ...judged, ...tableMember(table, row) });
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Row} row
 * @param {Column} column
 * @returns {string | undefined} For a cell that names a line of code, or another source of the page.
 */
function tableCellLink(context, table, row, column) {
  if (column.code === "place") {
    return sourceLink(context, { ...table, columns: table.columns.filter(({ code }) => code !== "address") }, row);
  }
  if (!column.member && !(column.name === "source" && table.key.includes("source"))) return undefined;
  const text = `${row[column.name]},`;
  const named = context.source.index.filter(({ name, rank }) => text.startsWith(`${name},`) || text.startsWith(`rank ${rank},`));
  return named.length === 1 ? `#${fragmentFor(named[0].number, "summary")}` : undefined;
}

/**
 * @param {Table} table
 * @param {Row} row
 * @returns {Place} The source that the row is of, if it is of one.
 */
function tableMember(table, row) {
  return table.key.includes("source") ? { source: row.source } : {};
}
