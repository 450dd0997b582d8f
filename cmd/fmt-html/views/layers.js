// Two runs layer by layer: each side's time above, and the gap below.

const LAYERS_LEFT = 76;
const LAYERS_HEIGHT = 370;

/**
 * A vertical scale with round ticks, which takes in zero and every value.
 * @param {number[]} values
 * @param {number} top
 * @param {number} height
 */
function layersScale(values, top, height) {
  const low = values.reduce((least, value) => Math.min(least, value || 0), 0);
  const high = values.reduce((most, value) => Math.max(most, value || 0), low < 0 ? 0 : 1);
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 4 >= high - low) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    y: (/** @type {number} */ value) => top + (height * (last - value / step)) / (last - first),
  };
}

/**
 * @param {ReturnType<typeof layersScale>} scale
 * @param {number} width
 * @param {(value: number) => string} format
 */
function layersAxis({ ticks, y }, width, format) {
  return ticks.flatMap((tick) => [
    svg("line", { class: tick ? "layers-grid" : "layers-zero", x1: LAYERS_LEFT, x2: width, y1: y(tick), y2: y(tick) }),
    svg("text", { x: LAYERS_LEFT - 8, y: y(tick) + 4, "text-anchor": "end" }, tick ? format(tick) : "0"),
  ]);
}

/**
 * @param {ReturnType<typeof layersScale>} scale
 * @param {unknown} value
 * @param {Attributes} attributes
 */
function layersBar({ y }, value, attributes) {
  const [zero, end] = [y(0), y(numberOf(value))];
  if (!Number.isFinite(end) || end === zero) return undefined;
  return svg("rect", { ...attributes, y: Math.min(zero, end), height: Math.max(1, Math.abs(end - zero)) });
}

/**
 * @param {Row} view
 * @param {string} key
 * @param {Row} row
 */
function layersSentence(view, key, row) {
  const [a, b] = gapsSides(view);
  const times = [
    row.status !== "b_only" && `${a} ${gapsTime(row[view.a])}`,
    row.status !== "a_only" && `${b} ${gapsTime(row[view.b])}`,
  ].filter(Boolean);
  return `Layer ${row[key]}: ${times.join(", ")}; ${gapsSigned(row[view.gap])}, ${gapsStatus(view, row)}`;
}

/**
 * @param {Row} view
 * @param {string} key
 * @param {Row[]} rows
 * @param {number} width
 * @param {(index: number) => void} choose
 */
function layersDraw(view, key, rows, width, choose) {
  const values = (/** @type {string} */ field) => rows.map((row) => numberOf(row[field]));
  const times = layersScale([...values(view.a), ...values(view.b)], 28, 160);
  const gaps = layersScale(values(view.gap), 232, 112);
  const slot = (width - LAYERS_LEFT) / rows.length;
  const bar = Math.min(0.38 * slot, 28);
  const labelEvery = Math.ceil(32 / slot);
  const per = view.steps ? " per step" : "";

  const columns = rows.map((row, index) => {
    const middle = LAYERS_LEFT + (index + 0.5) * slot;
    const attributes = { class: `layers-layer ${gapsTone(row)}`, click: () => choose(index) };
    const pointermove = (/** @type {MouseEvent} */ event) => showTip(event, layersSentence(view, key, row));
    return svg("g", { ...attributes, pointermove, pointerleave: () => showTip() },
      svg("rect", { class: "layers-slot", x: middle - slot / 2, width: slot, y: 22, height: LAYERS_HEIGHT - 22 }),
      layersBar(times, row[view.a], { class: "layers-a", x: middle - bar, width: bar }),
      layersBar(times, row[view.b], { class: "layers-b", x: middle, width: bar }),
      layersBar(gaps, row[view.gap], { class: "layers-gap", x: middle - bar, width: 2 * bar }),
      index % labelEvery === 0 && svg("text", { x: middle, y: LAYERS_HEIGHT - 6, "text-anchor": "middle" }, row[key]));
  });
  const [a, b] = gapsSides(view);
  return svg("svg", { width, height: LAYERS_HEIGHT, "aria-hidden": true },
    svg("text", { class: "layers-title", x: LAYERS_LEFT, y: 14 }, `Time${per}`),
    svg("text", { class: "layers-title", x: LAYERS_LEFT, y: 218 }, `Gap${per}: ${b} minus ${a}`),
    layersAxis(times, width, gapsTime), layersAxis(gaps, width, gapsSigned), columns);
}

/** @param {Row} view */
function layersLegend(view) {
  const [a, b] = gapsSides(view);
  const entries = [["layers-a", a], ["layers-b", b], ["gaps-slower", "slower"], ["gaps-faster", "faster"], ["gaps-similar", "similar"]];
  return html("div", { class: "toolbar layers-legend" }, entries.map(([name, title]) =>
    html("span", {}, html("span", { class: `swatch ${name}` }), title)));
}

/**
 * @param {Context} context
 * @param {string} key
 * @param {Row[]} rows In order of their numbers.
 */
function layersChart(context, key, rows) {
  const { view } = context;
  const label = "Time and gap by layer. Left and right arrows choose a layer.";
  const chart = html("div", { class: "layers-chart", tabindex: 0, role: "application", "aria-label": label });
  const status = html("p", { class: "layers-status", role: "status" });
  const widest = gapsLargest(rows, view.gap);
  let chosen = rows.findIndex((row) => String(row[key]) === context.recall("layer"));
  if (chosen < 0) chosen = Math.max(0, rows.findIndex((row) => Math.abs(numberOf(row[view.gap])) === widest));

  const show = () => {
    status.textContent = layersSentence(view, key, rows[chosen]);
    chart.querySelectorAll(".layers-layer").forEach((each, index) => each.classList.toggle("layers-chosen", index === chosen));
  };
  const choose = (/** @type {number} */ index) => {
    chosen = Math.max(0, Math.min(rows.length - 1, index));
    context.remember("layer", rows[chosen][key]);
    show();
  };
  chart.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -rows.length, End: rows.length }[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    choose(chosen + move);
  });
  onWidth(chart, (width) => {
    chart.replaceChildren(layersDraw(view, key, rows, width, choose));
    show();
  });
  return [layersLegend(view), chart, status];
}

viewTypes.set("layers", (context) => {
  const [table] = context.tables;
  const key = table?.key[0];
  const isLayer = (/** @type {Row} */ row) => Number.isFinite(numberOf(row[key]));
  const layers = (table?.rows ?? []).filter(isLayer).sort((x, y) => numberOf(x[key]) - numberOf(y[key]));
  const others = (table?.rows ?? []).filter((row) => !isLayer(row));
  return html("div", {},
    layers.length > 0 ? layersChart(context, key, layers) : html("p", { class: "faint" }, "There are no layers."),
    others.length > 0 && [html("h3", {}, "Outside the layers"), gapsChart(context, table, others)],
    context.tables.map((each) => tableFolded(each, context)));
});
