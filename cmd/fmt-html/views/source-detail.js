// The panel under the listings: all that is known of the chosen line or instruction.

const SOURCE_MOST_LINKS = 24;

/**
 * @param {SourceSite} site
 * @returns {boolean} False for a line.
 */
function sourceIsInstruction({ row }) {
  return "instruction" in row;
}

/** @param {SourceSite} site */
function sourceSiteName(site) {
  const { address, instruction, file, line } = site.row;
  if (sourceIsInstruction(site)) return String(address ?? instruction);
  return `${file.split("/").at(-1)}:${line}`;
}

/**
 * @param {SourceSite} site
 * @param {(site: SourceSite) => void} choose
 * @returns {Child}
 */
function sourceLinks({ linked }, choose) {
  const more = linked.length - SOURCE_MOST_LINKS;
  const buttons = linked.slice(0, SOURCE_MOST_LINKS).map((other) =>
    html("button", { title: other.row.text, click: () => choose(other) }, sourceSiteName(other)));
  if (buttons.length === 0) return "none";
  return html("div", { class: "source-links mono" },
    buttons, more > 0 && `and ${formatNumber(more)} more`);
}

/** @param {SourceSite} site */
function sourceRegisterTable({ registers }) {
  const line = (/** @type {"td" | "th"} */ tag, /** @type {Child[]} */ cells) =>
    html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("table", { class: "source-breakdown" },
    line("th", ["Register", "Status", "Survival time"]),
    registers.map((row) => line("td", [row.register, row.status, row.survival_time])));
}

/**
 * @param {SourceModel} model
 * @param {SourceSite} site
 * @param {string} core
 * @param {(site: SourceSite) => void} choose
 * @returns {Node[]}
 */
function sourceDetail(model, site, core, choose) {
  const { file, line, pipe, text } = site.row;
  const isInstruction = sourceIsInstruction(site);
  const columns = isInstruction ? model.instructionColumns : model.lineColumns;
  const figures = sourceFigures(site, core);
  const kinds = site.samples.length > 0 ? SOURCE_SAMPLE_KINDS : [];
  /** @type {[string, Child][]} */
  const values = columns.map((column) =>
    [column.title, sourceFormat(figures[column.name], column)]);

  return [
    html("h3", {}, `${isInstruction ? "Instruction" : "Line"} ${sourceSiteName(site)}`),
    html("pre", { class: "mono" }, isInstruction ? text : sourceLineText(site)),
    html("div", { class: "source-parts" },
      facts([
        ["Pipe", pipe],
        ["Location", file && `${file}:${line ?? "?"}`],
        [isInstruction ? "Lines" : "Instructions", sourceLinks(site, choose)],
      ]),
      facts(values),
      kinds.map((kind) => sourceBreakdown(site, kind, model.reasons)),
      site.registers.length > 0 && sourceRegisterTable(site)),
  ];
}
