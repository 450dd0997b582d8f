// Two kernel sequences side by side, in blocks that answer to each other.

/** The height of a kernel, as in alignment.css. */
const ALIGNMENT_ROW = 24;

/**
 * @typedef {object} AlignmentBlock
 * @property {string} type
 * @property {unknown} finding
 * @property {Row[][]} sides The rows in which each side has a kernel.
 */

/**
 * @param {Table} table
 * @returns {AlignmentBlock[]}
 */
function alignmentBlocks(table) {
  return [...groupRows(table.rows, "block").values()].map((rows) => ({
    type: String(rows[0].type ?? "paired"),
    finding: rows[0].finding,
    sides: ["a", "b"].map((side) => rows.filter((row) => (row[`${side}_name`] ?? row[`${side}_class`]) !== undefined)),
  }));
}

/**
 * @param {Row} row
 * @param {string} side
 * @param {number} longest
 */
function alignmentKernel(row, side, longest) {
  const [kind, op, name, time] = ["class", "op", "name", "mean_ns"].map((field) => row[`${side}_${field}`]);
  const tip = () => facts([["Class", kind], ["Operator", op], ["Mean", gapsTime(time)], ["Kernel", name]]);
  const width = `width: ${(100 * numberOf(time)) / longest || 0}%`;
  return html("div", { class: "alignment-kernel", ...tipped(tip) },
    html("span", {}, kind),
    html("span", { class: "mono" }, op && `${op} `, html("span", { class: "faint" }, String(name ?? "").replace(/^void /, ""))),
    html("span", { class: "alignment-time" }, gapsTime(time)),
    html("span", { class: "alignment-track" }, html("span", { style: width })));
}

/**
 * A band from one side's kernels to the other's, which narrows to a point where a side has none.
 * @param {AlignmentBlock} block
 */
function alignmentConnector({ type, finding, sides }) {
  const [left, right] = sides.map((rows) => Math.max(0, (rows.length * ALIGNMENT_ROW) / 2 - 1));
  const middle = Math.max(left, right) + 1;
  const band = `M0 ${middle - left} C60 ${middle - left} 60 ${middle - right} 120 ${middle - right}` +
    ` V${middle + right} C60 ${middle + right} 60 ${middle + left} 0 ${middle + left}Z`;
  const line = `M0 ${middle} H120`;
  const label = `${finding === undefined ? "" : `${finding}. `}${type}`;
  return svg("svg", { width: 120, height: 2 * middle },
    svg("path", { d: type === "paired" ? line : band }),
    type !== "paired" && svg("text", { x: 60, y: middle + 4, "text-anchor": "middle" }, label));
}

/**
 * @param {AlignmentBlock} block
 * @param {number} longest
 */
function alignmentDrawBlock(block, longest) {
  const [a, b] = ["a", "b"].map((side, index) =>
    html("div", {}, block.sides[index].map((row) => alignmentKernel(row, side, longest))));
  const tone = block.type === "paired" ? "paired" : block.sides.every((rows) => rows.length) ? "fused" : "extra";
  return html("div", { class: `alignment-block alignment-${tone}` }, a, alignmentConnector(block), b);
}

/**
 * @param {AlignmentBlock[]} blocks
 * @param {number} side
 */
function alignmentTotal(blocks, side) {
  const rows = blocks.flatMap((block) => block.sides[side]);
  const time = rows.reduce((sum, row) => sum + numberOf(row[`${"ab"[side]}_mean_ns`]), 0);
  if (rows.length === 0) return "no kernel";
  const count = rows.length === 1 ? "1 kernel" : `${formatNumber(rows.length)} kernels`;
  return Number.isNaN(time) ? count : `${count} in ${formatTime(time)}`;
}

/**
 * What is known of the finding of which a block is one place.
 * @param {Context} context
 * @param {AlignmentBlock} block
 */
function alignmentFacts({ view, table }, block) {
  const rows = listOf(view.findings).flatMap((id) => table(id)?.rows ?? []);
  const row = rows.find((each) => each.finding === block.finding);
  const [a, b] = gapsSides(view).map((label, side) => `${alignmentTotal([block], side)} on ${label}`);
  return facts([["Here", `${a}; ${b}`], ["Evidence", row?.evidence], ["Recurs", row?.recurs]]);
}

/**
 * The controls that step through the places of the findings.
 * @param {Context} context
 * @param {AlignmentBlock[]} blocks
 * @param {HTMLElement[]} elements One for each block.
 * @param {HTMLElement} list Which scrolls them.
 */
function alignmentStepper(context, blocks, elements, list) {
  const places = [...blocks.keys()].filter((index) => blocks[index].finding !== undefined);
  if (places.length === 0) return [];
  places.sort((x, y) => Number(blocks[x].finding) - Number(blocks[y].finding));

  const titles = places.map((index) => {
    const { finding, type, sides } = blocks[index];
    const alike = places.filter((other) => blocks[other].finding === finding);
    const which = alike.length > 1 ? `, place ${alike.indexOf(index) + 1} of ${alike.length}` : "";
    return `${finding}. ${type}, ${sides[0].length} : ${sides[1].length}${which}`;
  });
  const about = html("div", { class: "alignment-about", role: "status" });
  let chosen = Math.max(0, places.indexOf(Number(context.recall("block")) - 1));
  const menu = picker("Finding", titles, chosen, choose);

  function show() {
    const element = elements[places[chosen]];
    /** @type {HTMLSelectElement} */ (menu.lastElementChild).selectedIndex = chosen;
    for (const index of places) elements[index].classList.toggle("alignment-chosen", elements[index] === element);
    about.replaceChildren(alignmentFacts(context, blocks[places[chosen]]));
    list.scrollTop = element.offsetTop - Math.max(0, list.clientHeight - element.offsetHeight) / 2;
  }

  /** @param {number} place */
  function choose(place) {
    chosen = (place + places.length) % places.length;
    context.remember("block", places[chosen] + 1);
    show();
  }

  places.forEach((index, place) => elements[index].addEventListener("click", () => choose(place)));
  list.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !event.altKey) choose(chosen + move);
  });
  onWidth(list, show);
  const step = (/** @type {string} */ title, /** @type {number} */ move) =>
    html("button", { click: () => choose(chosen + move) }, title);
  return [html("div", { class: "toolbar" }, step("Previous", -1), step("Next", 1), menu), about];
}

viewTypes.set("alignment", (context) => {
  const [table] = context.tables;
  if (!table?.rows.length) return html("p", { class: "faint" }, "There are no kernels to align.");

  const blocks = alignmentBlocks(table);
  const longest = Math.max(gapsLargest(table.rows, "a_mean_ns"), gapsLargest(table.rows, "b_mean_ns"));
  const elements = blocks.map((block) => alignmentDrawBlock(block, longest));
  const label = "Aligned kernels. Left and right arrows step through the findings.";
  const list = html("div", { class: "alignment-list", tabindex: 0, role: "group", "aria-label": label }, elements);
  const [a, b] = gapsSides(context.view).map((name, side) =>
    html("div", {}, html("strong", {}, name), ` ${alignmentTotal(blocks, side)}`));
  return html("div", {},
    alignmentStepper(context, blocks, elements, list),
    html("div", { class: "alignment-heading" }, a, html("span"), b),
    list,
    context.tables.map((each) => tableFolded(each, context)));
});
