// What the charts and the memory diagram have in common.

/**
 * A drop-down list whose choice lives in the fragment. `choose` is called at once, too.
 * @template T
 * @param {Context} context
 * @param {{key: string, label: string, options: T[], title?: (option: T) => string, first?: T}} list
 * @param {(option: T) => void} choose
 */
function figurePicker(context, { key, label, options, title = String, first }, choose) {
  const wanted = context.recall(key) ?? String(first);
  const chosen = Math.max(
    0,
    options.findIndex((option) => String(option) === wanted),
  );
  choose(options[chosen]);
  const control = picker(
    label,
    options.map((option) => title(option)),
    chosen,
    (index) => {
      context.remember(key, String(options[index]));
      choose(options[index]);
    },
  );
  control.hidden = options[chosen] === undefined;
  return control;
}

/**
 * The legend of heatColour().
 * @param {string} title
 * @param {string} low
 * @param {string} high
 */
function figureScale(title, low, high) {
  const ramp = html("i");
  const stops = [0, 0.25, 0.5, 0.75, 1].map((fraction) => heatColour(fraction).fill);
  ramp.style.background = `linear-gradient(to right, ${stops})`;
  return html("span", { class: "figure-scale" }, html("b", {}, title), low, ramp, high);
}

/**
 * The view's tables: the charted one and any long ones folded, after the rest.
 * @param {Context} context
 */
function figureTables(context) {
  const widget = (/** @type {Table} */ table) => tableWidget(table, context, table.id);
  const open = context.tables.slice(1).filter((table) => !table.detail && table.rows.length <= 12);
  const rest = context.tables.filter((table) => !open.includes(table));
  return [
    ...open.flatMap((table) => [html("h3", {}, table.title), widget(table)]),
    ...rest.map((table) => folded(context, [table], "figure-fold", `Table: ${table.title}`, () => widget(table))),
  ];
}

/** @param {Context} context */
function figureEmpty(context) {
  return html("div", {}, html("p", { class: "faint" }, "Nothing to draw."), figureTables(context));
}

/**
 * @param {number[]} values
 * @returns {[number, number]} The least and greatest finite ones; NaN if there are none.
 */
function figureRange(values) {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return [NaN, NaN];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number[]} multiples Of a power of `base`; a step is one of them.
 * @param {number} base
 * @returns {number[]} At most nine round numbers.
 */
function figureTicks(low, high, multiples, base) {
  const least = Math.max(1, (high - low) / 8);
  const power = base ** Math.floor(Math.log(least) / Math.log(base));
  const step = power * (multiples.find((multiple) => multiple * power >= least) ?? base);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * The ends of a scale of heat. It spans at least a tenth of its top, so that an even load looks even.
 * @param {number[]} values
 * @returns {[number, number]}
 */
function figureHeatRange(values) {
  const [low, high] = figureRange(values);
  const floor = high - Math.abs(high) / 10;
  return [Math.min(low, Number.isInteger(high) && high > 1 ? Math.floor(floor) : floor), high];
}

/**
 * A cell of a column that is known to hold quantities, and so is never taken for an id.
 * @param {unknown} value
 * @param {Column} column
 */
function figureValue(value, column) {
  return formatValue(value, { unit: column.unit, merge: "sum" });
}
