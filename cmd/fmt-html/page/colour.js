// Colours that readers with any common colour blindness can tell apart. A page is drawn afresh
// when the theme changes, so a view may read them once.

/** After Okabe and Ito, with their two darkest made light enough for black text. */
const CATEGORY_COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#9f8fef", "#a6a6a6"];

/** Stops of a scale whose lightness only rises, from dark blue to yellow. */
const HEAT_STOPS = [[24, 46, 96], [48, 104, 142], [64, 160, 140], [160, 204, 90], [252, 230, 80]];

/** @param {number} index */
function categoryColour(index) {
  return CATEGORY_COLOURS[index % CATEGORY_COLOURS.length];
}

/**
 * The same colour for the same name, in every view.
 * @param {string} name
 */
function nameColour(name) {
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
