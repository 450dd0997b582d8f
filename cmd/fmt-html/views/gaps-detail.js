// What a gap opens into: each side's kernels, the groups that run them, and each side's stacks.

/**
 * A kernel or a stack, which opens into its whole text.
 * @param {{time: number, count: number}} amount
 * @param {number} largest
 * @param {string} brief
 * @param {string} whole
 */
function gapsEntry({ time, count }, largest, brief, whole) {
  const summary = html("span", { class: "gaps-entry", style: `--size: ${(100 * time) / largest}%` },
    html("span", { class: "mono" }, brief),
    html("span", { class: "faint" }, `${formatNumber(count)} × ${gapsTime(time / count)}`),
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
  const amount = (/** @type {Row} */ row) =>
    ({ time: numberOf(row[view.time ?? "ns"]) / steps(row.side), count: numberOf(row.count) / steps(row.side) });
  const largest = gapsLargest(rows.map(amount), "time");
  const basis = `${view.time === "net_ns" ? ", net time" : ""}${view.steps ? ", per step" : ""}`;
  const columns = ["a", "b"].map((side, index) => {
    const own = rows.filter((row) => row.side === side);
    return html("div", {},
      html("h3", {}, `${title} of ${gapsSides(view)[index]}${basis}`),
      own.length === 0 && html("span", { class: "faint" }, "None"),
      gapsList(own, 5, (row) => gapsEntry(amount(row), largest, ...describe(row, own))));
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
    const columns = table.columns.filter((column) => column.name.startsWith(prefix)).map((column) => {
      const title = column.title.replace(`${gapsSides(view)[side]} `, "");
      return { ...column, title: column.name.startsWith(`${prefix}step_`) ? `${title}, per step` : title };
    });
    return html("div", {}, html("h3", {}, gapsSides(view)[side]), rowFacts({ ...table, columns }, row));
  }));
}

/**
 * A view of the first release has no `parts`. Its `groups` tell their operation only by a kernel.
 * @param {Context} context
 * @param {Row[]} kernels
 */
function gapsRelatedGroups(context, kernels) {
  const names = new Set(kernels.map((kernel) => `${kernel.side} ${kernel.name}`));
  const groups = context.table(context.view.groups);
  const related = groups?.rows.filter((each) => names.has(`a ${each.a_kernel}`) || names.has(`b ${each.b_kernel}`));
  if (!groups || !related?.length) return undefined;
  return [html("h3", {}, `${groups.title}, where the costliest kernel is one of these`), gapsChart(context, groups, related)];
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

  const parts = context.table(view.parts);
  const forms = tableForms(context.source, view.kernels, "name");
  return html("div", { class: "gaps-detail" },
    gapsBothSides(view, "Kernels", kernels, ({ name }) => [gapsBrief(forms(String(name ?? ""))), name]),
    parts && html("h3", {}, "The parts that add up to this gap"),
    parts && gapsChart(context, { ...parts, key: parts.key.filter((name) => name !== "operation") }, rowsOf(view.parts)),
    gapsRelatedGroups(context, kernels),
    gapsBothSides(view, "Python stacks", rowsOf(view.stacks), gapsDescribeStack));
}
