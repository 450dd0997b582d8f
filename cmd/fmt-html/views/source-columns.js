// What the listings of a source view show in each row.

/**
 * @typedef {object} SourceSettings
 * @property {string} core
 * @property {Column | undefined} heat
 * @property {Column[]} others The figures to show beside the heat.
 * @property {Map<string, string>} reasons
 */

const SOURCE_SAMPLE_KINDS = [
  { field: "samples", title: "All samples" },
  { field: "stalls", title: "Not issued" },
];

/** @type {Map<string, string>} The letters that stand for a register's use. */
const SOURCE_REGISTER_USES = new Map([["read", "r"], ["write", "w"], ["both", "rw"]]);

/**
 * @param {unknown} value
 * @param {Column} column
 */
function sourceFormat(value, column) {
  return formatValue(value, { merge: "sum", ...column });
}

/** @param {string | undefined} background */
function sourceSwatch(background) {
  return html("span", { class: "swatch", style: `background: ${background}` });
}

/**
 * A track as wide as the longest of some text, within limits.
 * @param {SourceSite[]} sites
 * @param {string} field
 * @param {number} least
 * @param {number} most
 */
function sourceTrack(sites, field, least, most) {
  const length = (/** @type {SourceSite} */ { row }) =>
    String(row[field] ?? "").replaceAll("\t", "    ").length;
  return `calc(${Math.max(least, Math.min(most, sourceLargest(sites, length)))}ch + 14px)`;
}

/**
 * @param {SourceSite[]} sites
 * @param {SourceSettings} settings
 * @returns {SourceColumn[]}
 */
function sourceFigureCells(sites, { core, heat, others }) {
  const largest = (/** @type {Column} */ { name }) =>
    sourceLargest(sites, (site) => numberOf(sourceFigures(site, core)[name]));

  return (heat ? [heat, ...others] : others).map((column) => {
    const most = largest(column);
    const words = column.title.split(" ").map((word) => Math.min(word.length, 12));
    const length = Math.max(sourceFormat(most, column).length, ...words, 7);
    const draw = (/** @type {SourceSite} */ site) => {
      const value = sourceFigures(site, core)[column.name];
      const text = sourceFormat(value, column);
      const isHot = column === heat && numberOf(value) > 0;
      return html("span", { style: isHot && `--heat: ${numberOf(value) / most}` }, text);
    };
    const name = column === heat ? "heat" : "figure";
    return { name, title: column.title, width: `calc(${length}ch + 14px)`, draw };
  });
}

/**
 * @param {SourceSite} site
 * @param {string} field
 * @param {Map<string, string>} reasons
 * @returns {{reason: string, background: string, count: number}[]} In the order of the legend.
 */
function sourceSegments(site, field, reasons) {
  const groups = groupRows(site.samples, "reason");
  return [...reasons]
    .map(([reason, background]) =>
      ({ reason, background, count: sourceSum(groups.get(reason) ?? [], field) }))
    .filter(({ count }) => count > 0);
}

/**
 * The counts behind a bar, the largest first.
 * @param {SourceSite} site
 * @param {{field: string, title: string}} kind
 * @param {Map<string, string>} reasons
 */
function sourceBreakdown(site, { field, title }, reasons) {
  const total = sourceSum(site.samples, field);
  const segments = sourceSegments(site, field, reasons).sort((a, b) => b.count - a.count);
  const rows = segments.map(({ reason, background, count }) => html("tr", {},
    html("td", {}, sourceSwatch(background), reason),
    html("td", {}, formatNumber(count)),
    html("td", { class: "faint" }, formatShare(count / total))));
  return html("table", { class: "source-breakdown" },
    html("caption", {}, `${title}: ${formatNumber(total)}`), rows);
}

/**
 * A bar's thickness shows its total. Were it its length, one hot row would leave the reasons of all
 * the others too narrow to see.
 * @param {SourceSite[]} sites
 * @param {SourceSettings} settings
 * @returns {SourceColumn[]}
 */
function sourceBarCells(sites, { reasons }) {
  const most = sourceLargest(sites, ({ samples }) =>
    Math.max(sourceSum(samples, "samples"), sourceSum(samples, "stalls")));
  if (most === 0) return [];

  return SOURCE_SAMPLE_KINDS.map((kind) => {
    const total = (/** @type {SourceSite} */ site) => sourceSum(site.samples, kind.field);
    const draw = (/** @type {SourceSite} */ site) => total(site) > 0 && html("div", {
      class: "source-bar",
      style: `--weight: ${total(site) / most}`,
      role: "img",
      "aria-label": `${kind.title}: ${total(site)}`,
      ...tipped(() => sourceBreakdown(site, kind, reasons)),
    }, sourceSegments(site, kind.field, reasons).map(({ background, count }) =>
      html("span", { style: `flex-grow: ${count}; background: ${background}` })));
    return { name: kind.field, title: kind.title, width: "72px", draw };
  });
}

/**
 * The registers that an instruction uses by name, and the others that are live by count.
 * @param {SourceSite} site
 * @returns {Child[]}
 */
function sourceRegisterChips({ registers }) {
  const live = registers.filter(({ status }) => status === "live").length;
  const chips = registers
    .filter(({ status }) => SOURCE_REGISTER_USES.has(status))
    .map(({ register, status }) => html("span", { class: `source-chip source-${status}` },
      `${register} ${SOURCE_REGISTER_USES.get(status)}`));
  return [...chips, live > 0 && html("span", { class: "faint" }, `${live} live`)];
}

/** @param {SourceSite} site */
function sourceLineText({ row }) {
  const excuse = row.line === 0 ? "line unknown" : "text not in the profile";
  return row.text ?? html("i", { class: "faint" }, excuse);
}

/**
 * @param {SourceSite[]} sites
 * @param {SourceSettings} settings
 * @returns {SourceColumn[]}
 */
function sourceLineCells(sites, settings) {
  const place = sourceTrack(sites, "line", 4, 10);
  const text = `minmax(${sourceTrack(sites, "text", 24, 400)}, 1fr)`;
  return [
    { name: "place", title: "Line", width: place, draw: ({ row }) => row.line },
    ...sourceFigureCells(sites, settings),
    ...sourceBarCells(sites, settings),
    { name: "text", title: "Source", width: text, draw: sourceLineText },
  ];
}

/**
 * @param {SourceSite[]} sites
 * @param {SourceSettings} settings
 * @returns {SourceColumn[]}
 */
function sourceInstructionCells(sites, settings) {
  const hasRegisters = sites.some(({ registers }) => registers.length > 0);
  const place = sourceTrack(sites, "address", 7, 18);
  const pipe = sourceTrack(sites, "pipe", 4, 12);
  const text = `minmax(${sourceTrack(sites, "text", 11, hasRegisters ? 36 : 400)}, 1fr)`;
  const chips = sourceLargest(sites, ({ registers }) =>
    registers.filter(({ status }) => status !== "blank").length);
  const width = `${Math.max(72, 56 * Math.min(chips, 5))}px`;
  const registers = { name: "registers", title: "Registers", width, draw: sourceRegisterChips };
  return [
    { name: "place", title: "Address", width: place, draw: ({ row }) => row.address },
    ...sourceFigureCells(sites, settings),
    ...sourceBarCells(sites, settings),
    { name: "pipe", title: "Pipe", width: pipe, draw: ({ row }) => row.pipe },
    { name: "text", title: "Instruction", width: text, draw: ({ row }) => row.text },
    ...(hasRegisters ? [registers] : []),
  ];
}
