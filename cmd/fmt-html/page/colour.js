// Colours that readers with any common colour blindness can tell apart. A page is drawn afresh
// when the theme changes, so a view may read them once.

/** After Okabe and Ito, with their two darkest made light enough for black text. */
const CATEGORY_COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#9f8fef", "#a6a6a6"];

/** For names that must differ. Grey is left for "others", and lighter and darker shades follow. */
const SERIES_COLOURS = [...CATEGORY_COLOURS.slice(0, -1),
  "#a3e4c1", "#b08a5a", "#ffc2d6", "#4f83d1", "#8fb339", "#c9e6fb", "#ff8f80", "#ffd9a0", "#c45fd0"];

/** @type {Map<string, string>} Those of the source that is shown. */
const seriesColours = new Map();

/** Stops of a scale whose lightness only rises, from dark blue to yellow. */
const HEAT_STOPS = [[24, 46, 96], [48, 104, 142], [64, 160, 140], [160, 204, 90], [252, 230, 80]];

/** @param {number} index */
function categoryColour(index) {
  return CATEGORY_COLOURS[index % CATEGORY_COLOURS.length];
}

/**
 * @param {Source} source
 * @param {Row} view
 * @returns {string[]} The names that it tells apart by colour; the largest, if there are too many.
 */
function seriesOfView(source, view) {
  const column = view.type === "source" ? "reason" : view.type === "timeline" ? view.label : view.series;
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const row of column ? tablesOfView(source, view).flatMap((table) => table.rows) : []) {
    if (row[column] === undefined) continue;
    const name = String(row[column]);
    sizes.set(name, (sizes.get(name) ?? 0) + (numberOf(row[view.value]) || 0));
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).slice(0, SERIES_COLOURS.length).map(([name]) => name).sort();
}

/**
 * @param {Source} source
 * @returns {string[]} The classes of its work, which the timeline tells apart; those with the most time first.
 */
function seriesOfClasses(source) {
  const table = source.tables.find((each) => each.key.length === 1 && columnOf(each, each.key[0]).event === "class");
  const size = (/** @type {Row} */ row) => numberOf(row[listOf(table?.sort)[0]]) || 0;
  return table ? [...table.rows].sort((a, b) => size(b) - size(a)).map((row) => String(row[table.key[0]])) : [];
}

/**
 * Gives each name of a series the first colour that no name beside it, in any view, has. The lanes
 * of all timelines count as side by side.
 * A name in a view's `colours` keeps the colour that it has there.
 * @param {Source} source
 */
function assignColours(source) {
  const views = source.records("view");
  const named = views.map((view) => seriesOfView(source, { ...view, own: undefined }));
  const lanes = named.filter((_, at) => views[at].type === "timeline").flat();
  const groups = [seriesOfClasses(source), ...named, lanes];
  seriesColours.clear();
  for (const view of views) {
    listOf(view.colours).forEach((name, index) => seriesColours.set(name, categoryColour(index)));
  }
  for (const name of new Set(groups.flat().filter((each) => !seriesColours.has(each)))) {
    const taken = groups.filter((group) => group.includes(name)).flat().map((other) => seriesColours.get(other));
    const free = SERIES_COLOURS.find((colour) => !taken.includes(colour));
    if (free) seriesColours.set(name, free);
  }
}

/**
 * The same colour for the same name, in every view. Names that are in no series may share one.
 * @param {string} name
 */
function nameColour(name) {
  const assigned = seriesColours.get(name);
  if (assigned) return assigned;

  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (Math.imul(hash, 31) + name.charCodeAt(i)) | 0;
  return categoryColour(Math.imul(hash, 0x9e3779b1) >>> 20);
}

/**
 * @param {number} fraction From 0 to 1.
 * @returns {{fill: string, text: string}} `text` is legible on `fill`.
 */
function heatColour(fraction) {
  const place = Math.max(0, Math.min(1, fraction || 0)) * (HEAT_STOPS.length - 1);
  const index = Math.min(Math.floor(place), HEAT_STOPS.length - 2);
  const [low, high] = [HEAT_STOPS[index], HEAT_STOPS[index + 1]];
  const mixed = low.map((part, i) => Math.round(part + (high[i] - part) * (place - index)));
  return { fill: `rgb(${mixed})`, text: place < 1.6 ? "#fff" : "#000" };
}

/**
 * For a canvas, which cannot use the style sheet's variables.
 * @param {string} name Such as "text" or "line"; see page.css.
 */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
