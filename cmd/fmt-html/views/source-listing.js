// A listing of lines or instructions, of which only the rows in sight are in the document.

/**
 * @typedef {object} SourceColumn
 * @property {string} name For its class.
 * @property {string} title
 * @property {string} width A track of a CSS grid.
 * @property {(site: SourceSite) => Child | Child[]} draw
 */

/** In pixels, as in source.css. */
const SOURCE_ROW_HEIGHT = 22;
const SOURCE_ROWS_IN_SIGHT = 22;
const SOURCE_SPARE_ROWS = 8;

class SourceListing {
  /** @type {SourceSite[]} */
  sites = [];
  /** @type {SourceColumn[]} */
  columns = [];
  /** @type {SourceSite | undefined} */
  chosen;
  /** @type {Set<SourceSite>} */
  marked = new Set();
  /** The row at the top, kept here since an element outside the document cannot scroll. */
  top = 0;

  /**
   * @param {string} label
   * @param {(site: SourceSite) => void} choose
   */
  constructor(label, choose) {
    this.label = label;
    this.choose = choose;
    this.head = html("div", { class: "source-head", role: "row" });
    this.body = html("div", { class: "source-body", role: "rowgroup" });
    this.element = html("div", {
      class: "source-listing mono",
      role: "grid",
      tabindex: 0,
      "aria-label": label,
      keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
      scroll: () => this.followScroll(),
    }, this.head, this.body);
    onWidth(this.element, () => this.scrollTo(this.top));
  }

  /**
   * @param {SourceSite[]} sites
   * @param {SourceColumn[]} columns
   */
  fill(sites, columns) {
    const top = sites === this.sites ? this.top : 0;
    this.sites = sites;
    this.columns = columns;
    this.element.style.setProperty("--tracks", columns.map(({ width }) => width).join(" "));
    this.element.setAttribute("aria-rowcount", String(sites.length + 1));
    this.head.replaceChildren(...columns.map(({ name, title }) =>
      html("div", { class: `source-${name}`, role: "columnheader", title }, title)));
    this.body.style.height = `${sites.length * SOURCE_ROW_HEIGHT}px`;
    this.scrollTo(top);
  }

  /**
   * @param {SourceSite | undefined} chosen
   * @param {SourceSite[]} marked Any that are not listed here are passed over.
   * @param {SourceSite | undefined} shown To be brought into sight.
   */
  mark(chosen, marked, shown) {
    this.chosen = chosen;
    this.marked = new Set(marked.filter((site) => this.sites[site.index] === site));
    const offset = shown ? shown.index - this.top : 0;
    const last = SOURCE_ROWS_IN_SIGHT - 1;

    // A step over the edge scrolls by a row, and a jump lands with some rows above it.
    if (offset >= 0 && offset <= last) this.draw();
    else if (offset >= -1 && offset < 0) this.scrollTo(this.top + offset);
    else if (offset > last && offset <= last + 1) this.scrollTo(this.top + offset - last);
    else this.scrollTo(this.top + offset - 5);
  }

  /** @param {number} top */
  scrollTo(top) {
    this.top = Math.max(0, Math.min(top, this.sites.length - SOURCE_ROWS_IN_SIGHT));
    this.element.scrollTop = this.top * SOURCE_ROW_HEIGHT;
    this.draw();
  }

  followScroll() {
    const top = this.element.scrollTop / SOURCE_ROW_HEIGHT;
    if (top === this.top) return;
    this.top = top;
    showTip();
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.top) - SOURCE_SPARE_ROWS);
    const sites = this.sites.slice(first, first + SOURCE_ROWS_IN_SIGHT + 2 * SOURCE_SPARE_ROWS);
    const active = this.chosen ? `source-${this.label}-${this.chosen.index}` : "";
    this.body.style.paddingTop = `${first * SOURCE_ROW_HEIGHT}px`;
    this.body.replaceChildren(...sites.map((site) => this.drawRow(site)));
    this.element.setAttribute("aria-activedescendant", active);
  }

  /** @param {SourceSite} site */
  drawRow(site) {
    const cells = this.columns.map(({ name, draw }) =>
      html("div", { class: `source-${name}`, role: "gridcell" }, draw(site)));
    const classes = [this.marked.has(site) && "source-marked", site.linked.length && "source-live"];
    return html("div", {
      id: `source-${this.label}-${site.index}`,
      class: ["source-row", ...classes].filter(Boolean).join(" "),
      role: "row",
      "aria-rowindex": site.index + 2,
      "aria-selected": String(site === this.chosen),
      click: () => this.click(site),
    }, cells);
  }

  /**
   * A drag that selects text is not a choice, which would redraw the rows and lose the selection.
   * @param {SourceSite} site
   */
  click(site) {
    const selection = getSelection();
    if (!selection?.toString() || !this.body.contains(selection.anchorNode)) this.choose(site);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [entry] = this.marked;
    const at = (this.chosen ?? entry)?.index ?? Math.ceil(this.top);
    const step = this.chosen ? 1 : 0;
    /** @type {Record<string, number | undefined>} */
    const targets = {
      ArrowDown: at + step,
      ArrowUp: at - step,
      PageDown: at + SOURCE_ROWS_IN_SIGHT,
      PageUp: at - SOURCE_ROWS_IN_SIGHT,
      Home: 0,
      End: Infinity,
      Enter: at,
    };
    const target = targets[event.key];
    if (target === undefined || this.sites.length === 0) return;
    event.preventDefault();
    this.choose(this.sites[Math.max(0, Math.min(target, this.sites.length - 1))]);
  }
}
