// The sentences of a one-row table: those that lead in large type, with names linked to their events.

/**
 * @param {Context} context
 * @param {unknown} ids
 * @returns {Table[]} Those that have rows.
 */
function verdictTables(context, ids) {
  return listOf(ids).flatMap((id) => context.table(id) ?? []).filter((table) => table.rows.length > 0);
}

/**
 * @param {Context} context
 * @param {Table[]} tables
 * @param {Place | undefined} place Its first field is taken for a column.
 * @returns {string | undefined} A URL for the first row that has that value, or for the row's source line.
 */
function verdictRowLink(context, tables, place) {
  const [[name, value] = []] = Object.entries(place ?? {});
  for (const table of name ? tables : []) {
    const at = table.rows.findIndex((row) => String(row[String(name)]) === value);
    const href = at >= 0 && (sourceLink(context, table, table.rows[at]) ?? tableViewLink(context.source, table, at));
    if (href) return href;
  }
  return undefined;
}

/**
 * Without a timeline, a name leads to its row in the tables that bear the sentence out.
 * @param {Context} context
 * @param {string} text
 * @param {unknown} links In the order of their words.
 * @param {Table[]} evidence
 * @returns {Child[]}
 */
function verdictLinked(context, text, links, evidence) {
  const isInWord = (/** @type {number} */ at) => /^\w\w$/.test(text.slice(at - 1, at + 1));
  const pieces = [];
  let done = 0;
  for (const link of listOf(links)) {
    const words = String(link?.text ?? "");
    const href = words && (link.table
      ? verdictRowLink(context, verdictTables(context, [link.table]), link.place)
      : placeLink(context, link.place) ?? verdictRowLink(context, evidence, link.place));
    if (!href) continue;
    let at = text.indexOf(words, done);
    while (at >= 0 && (isInWord(at) || isInWord(at + words.length))) at = text.indexOf(words, at + 1);
    if (at < 0) continue;
    pieces.push(text.slice(done, at), html("a", { href }, words));
    done = at + words.length;
  }
  return [...pieces, text.slice(done)];
}

/**
 * @param {Child[]} pieces
 * @returns {HTMLElement[]} One for each sentence. A link's words never end one.
 */
function verdictSentences(pieces) {
  const sentences = [html("span")];
  for (const piece of pieces) {
    const parts = piece instanceof Node ? [piece] : String(piece).split(/(?<=\. )(?=[A-Z])/);
    parts.forEach((part, index) => {
      if (index > 0) sentences.push(html("span"));
      sentences.at(-1)?.append(part);
    });
  }
  return sentences;
}

viewTypes.set("verdict", (context) => {
  const [table] = context.tables;
  if (table?.rows.length !== 1) return viewTypes.get("cards")?.(context) ?? html("div");

  const [row] = table.rows;
  const [leads, cautions] = [listOf(context.view.leads), listOf(context.view.cautions)];
  const columns = tableColumns(table).filter((column) => !column.detail);
  const line = (/** @type {Column} */ column) => {
    const evidence = verdictTables(context, context.view.evidence?.[column.name]);
    const href = evidence[0] && tableViewLink(context.source, evidence[0]);
    const pieces = verdictLinked(context, formatValue(row[column.name], column), column.links, evidence);
    return html("div", { class: cautions.includes(column.name) && "verdict-caution" },
      html("dt", {}, href ? html("a", { href, title: evidence[0].title }, column.title) : column.title),
      html("dd", {}, verdictSentences(pieces)));
  };
  const list = (/** @type {string} */ style, /** @type {Column[]} */ chosen) =>
    chosen.length > 0 && html("dl", { class: style }, chosen.map(line));
  const lacksTimeline = !context.link("timeline") && context.source.index.every((entry) => entry.eventCount === 0)
    && context.source.tables.some((each) => each.rows.length > 0 && each.columns.some(({ event }) => event));
  return html("div", { class: "verdict", "data-table": table.id },
    list("verdict-leads", columns.filter(({ name }) => leads.includes(name))),
    list("verdict-rest", columns.filter(({ name }) => !leads.includes(name))),
    lacksTimeline && html("p", { class: "verdict-no-timeline faint" },
      "For the timeline, make this page with ", html("code", {}, "profpipe report"), "."));
});
