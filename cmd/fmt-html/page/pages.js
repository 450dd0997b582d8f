// Which views a source has, and on which pages.

/**
 * What a view is given to draw from.
 * @typedef {object} Context
 * @property {Source} source
 * @property {Row} view Its record.
 * @property {Table[]} tables Those that it names and the source has, in its order.
 * @property {(id: string) => Table | undefined} table Any table of the source.
 * @property {(key: string) => string | undefined} recall A choice that the URL's fragment holds.
 * @property {(key: string, value: string | number | undefined) => void} remember Puts one there.
 * @property {(table: Table) => boolean} isChosen Whether it holds a choice in that table, such as a search.
 * @property {(type: string, choices?: Record<string, string | number>) => string | undefined} link
 *   A URL for the source's first view of that type, with those choices made; if it has one.
 */

/** @type {Map<string, (context: Context) => Node | Promise<Node>>} The scripts in views/ fill it. */
const viewTypes = new Map();

/**
 * @param {string} page
 * @param {Table} table
 * @returns {Row}
 */
function plainView(page, table) {
  const type = table.layout === "card" ? "cards" : "table";
  return { page, type, title: table.title, tables: [table.id], own: [table] };
}

/**
 * Views for what no `view` record speaks of, so that nothing in a stream goes unshown.
 * @param {Source} source
 * @param {Row[]} declared
 * @returns {Row[]}
 */
function impliedViews(source, declared) {
  const claimed = new Set(declared.flatMap((view) => listOf(view.tables)));
  const free = source.tables.filter((table) => !claimed.has(table.id) && table.rows.length > 0);
  const aside = free.filter((table) => table.detail || table.tree);
  const views = free.filter((table) => !aside.includes(table)).map((table) => plainView("summary", table));

  for (const table of free.filter((each) => each.tree)) {
    views.push({ ...plainView("flame-graph", table), type: "flame" });
  }
  if ((source.eventCount > 0 || source.job.length > 0) && !declared.some((view) => view.type === "timeline")) {
    views.push({ page: "timeline", type: "timeline", title: "Timeline" });
  } else if (source.isLeftOut) {
    const reason = "to stay small, the page leaves out these events. Make a report of this profile alone.";
    views.push({ page: "timeline", type: "unavailable", title: "Timeline", reason });
  }
  if (aside.length > 0) views.push({ page: "more-tables", type: "table", title: "More tables", own: aside });
  return views;
}

/**
 * @param {Source} source
 * @returns {Map<string, Row[]>} The views of each page, with the summary first.
 */
function pagesOf(source) {
  const declared = source.records("view").map((view) => ({ ...view, page: String(view.page ?? "summary"), own: undefined }));
  const views = [...declared, ...impliedViews(source, declared)];
  const summary = views.filter((view) => view.page === "summary");
  const pages = groupRows([...summary, ...views.filter((view) => view.page !== "summary")], "page");
  return pages.size > 0 ? pages : new Map([["summary", []]]);
}

/**
 * @param {string} page
 * @param {Row[]} views One whose title has the same letters gives the spelling.
 */
function pageTitle(page, views = []) {
  const letters = (/** @type {unknown} */ text) => String(text).toLowerCase().replace(/[-_ ]/g, "");
  return views.find(({ title }) => letters(title) === letters(page))?.title ?? page.charAt(0).toUpperCase() + page.slice(1).replace(/[-_]/g, " ");
}

/**
 * A view's choices are kept under its type, numbered from its second occurrence on a page.
 * @param {Row[]} views
 * @param {Row} view
 */
function choicePrefix(views, view) {
  const rank = views.filter((other) => other.type === view.type).indexOf(view);
  return `${view.type}${rank > 0 ? rank + 1 : ""}.`;
}

/**
 * @param {Source} source
 * @param {string} id
 */
function latestTable(source, id) {
  return source.tables.filter((each) => each.id === id).at(-1);
}

/**
 * @param {Source} source
 * @param {Row} view
 * @returns {Table[]}
 */
function tablesOfView(source, view) {
  return view.own ?? listOf(view.tables).flatMap((id) => latestTable(source, id) ?? []);
}

/**
 * @param {Source} source
 * @param {Map<string, Row[]>} pages
 * @param {Row} view
 * @param {Record<string, string | number>} choices
 */
function viewLink(source, pages, view, choices) {
  const fragment = fragmentFor(source.number, view.page);
  const prefix = choicePrefix(pages.get(view.page) ?? [], view);
  for (const [key, value] of Object.entries(choices)) fragment.set(prefix + key, String(value));
  return `#${fragment}`;
}

/**
 * @param {Source} source
 * @param {Map<string, Row[]>} pages
 * @param {Row} view
 * @param {Tab} tab
 * @returns {Context}
 */
function makeContext(source, pages, view, tab) {
  const prefix = choicePrefix(pages.get(view.page) ?? [], view);
  return {
    source,
    view,
    table: (id) => latestTable(source, id),
    tables: tablesOfView(source, view),
    isChosen: (table) => [...tab.fragment.keys()].some((key) => key.startsWith(`${prefix}${table.id}.`)),
    recall: (key) => tab.fragment.get(prefix + key) ?? undefined,
    remember(key, value) {
      setChoice(tab, prefix + key, value);
      saveScrollSoon(tab);
    },
    link(type, choices = {}) {
      const target = [...pages.values()].flat().find((other) => other.type === type);
      return target && viewLink(source, pages, target, choices);
    },
  };
}

viewTypes.set("unavailable", ({ view }) => html("p", { class: "faint" }, `Unavailable: ${view.reason}`));
