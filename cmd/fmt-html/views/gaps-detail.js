// What a gap opens into: each side's kernels, the groups that run them, and each side's stacks.

/**
 * A kernel or a stack, which opens into its whole text.
 * @param {Row} row
 * @param {{steps: number, largest: number}} scale
 * @param {string} brief
 * @param {string} whole
 */
function gapsEntry(row, { steps, largest }, brief, whole) {
  const time = numberOf(row.ns) / steps;
  const summary = html("span", { class: "gaps-entry", style: `--size: ${(100 * time) / largest}%` },
    html("span", { class: "mono" }, brief),
    html("span", { class: "faint" }, `${formatNumber(numberOf(row.count) / steps)} × ${gapsTime(row.mean_ns)}`),
    html("span", {}, gapsTime(time)));
  return gapsFolded({}, summary, () => html("div", { class: "gaps-whole mono" }, whole));
}

/**
 * Two lists beside each other, on one scale.
 * @param {Row} view
 * @param {string} title
 * @param {Row[]} rows
 * @param {(row: Row, peers: Row[]) => [string, string]} describe Briefly, and in full.
 */
function gapsBothSides(view, title, rows, describe) {
  const steps = (/** @type {unknown} */ side) => listOf(view.steps)[side === "a" ? 0 : 1] || 1;
  const largest = rows.reduce((most, row) => Math.max(most, numberOf(row.ns) / steps(row.side) || 0), 1);
  const columns = ["a", "b"].map((side, index) => {
    const own = rows.filter((row) => row.side === side);
    return html("div", {},
      html("h3", {}, `${title} of ${gapsSides(view)[index]}${view.steps ? ", per step" : ""}`),
      own.length === 0 && html("span", { class: "faint" }, "None"),
      gapsList(own, 5, (row) => gapsEntry(row, { steps: steps(side), largest }, ...describe(row, own))));
  });
  return rows.length > 0 && html("div", { class: "gaps-sides" }, columns);
}

/**
 * Innermost frame first. The brief form adds the frame at which it parts from the costliest of its
 * peers, since many stacks end alike.
 * @param {Row} row
 * @param {Row[]} peers
 * @returns {[string, string]}
 */
function gapsDescribeStack(row, peers) {
  const split = (/** @type {Row} */ each) => flameSplitPath(String(each.stack ?? "(no stack)")).reverse();
  const frames = split(row);
  const partings = peers.slice(0, 50).map(split).map((other) => frames.findIndex((frame, i) => frame !== other[i]));
  const parting = Math.max(1, ...partings);
  const name = (/** @type {number} */ index) => frames[index].replace(/^\S*\//, "");
  const caller = parting < frames.length ? `\n${parting > 1 ? "… " : ""}${name(parting)}` : "";
  return [name(0) + caller, frames.join("\n")];
}

/**
 * A row's other fields, with the twins of the two sides beside each other.
 * @param {Row} view
 * @param {Table} table
 * @param {Row} row
 */
function gapsTwins(view, table, row) {
  return html("div", { class: "gaps-sides" }, ["a_", "b_"].map((prefix, side) => {
    const columns = table.columns.filter((column) => column.name.startsWith(prefix));
    return html("div", {}, html("h3", {}, gapsSides(view)[side]), rowFacts({ ...table, columns }, row));
  }));
}

/**
 * @param {Context} context
 * @param {Table} table
 * @param {Row} row
 */
function gapsDetail(context, table, row) {
  const { view } = context;
  const rowsOf = (/** @type {string} */ id) =>
    context.table(id)?.rows.filter((each) => each.operation === row[table.key[0]]) ?? [];
  const kernels = table === context.tables[0] ? rowsOf(view.kernels) : [];
  if (kernels.length === 0) return html("div", { class: "gaps-detail" }, gapsTwins(view, table, row));

  const names = new Set(kernels.map((kernel) => `${kernel.side} ${kernel.name}`));
  const groups = context.table(view.groups);
  const related = groups?.rows.filter((each) => names.has(`a ${each.a_kernel}`) || names.has(`b ${each.b_kernel}`));
  return html("div", { class: "gaps-detail" },
    gapsBothSides(view, "Kernels", kernels, ({ name }) => [String(name ?? "").replace(/^void /, ""), name]),
    groups && related?.length
      ? [html("h3", {}, `${groups.title}, where the costliest kernel is one of these`), gapsChart(context, groups, related)]
      : undefined,
    gapsBothSides(view, "Python stacks", rowsOf(view.stacks), gapsDescribeStack));
}
