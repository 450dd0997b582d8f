// The <table> itself. Of a long one, only the rows in view are in the document.

/** @typedef {{row: Row | undefined, select: (row: Row | undefined) => void}} TableSelection */

/** As in table.css. */
const TABLE_ROW_HEIGHT = 26;
/** A table with no more rows than this is shown whole. */
const TABLE_SHORT = 25;
const TABLE_ROWS_IN_VIEW = 18;
const TABLE_ROWS_BEYOND = 12;
/** Browsers limit an element's height, so a longer table scrolls faster instead. */
const TABLE_TALLEST = 8e6;

/**
 * Which rows to draw, and the heights of the gaps that stand for the others.
 * @param {number} count
 * @param {number} scrolled
 */
function tableWindow(count, scrolled) {
  if (count <= TABLE_SHORT) return { first: 0, end: count, above: 0, below: 0 };
  const inView = TABLE_ROWS_IN_VIEW * TABLE_ROW_HEIGHT;
  const height = Math.min(count * TABLE_ROW_HEIGHT, TABLE_TALLEST);
  const top = Math.max(0, Math.min(scrolled, height - inView));
  const place = top * ((count * TABLE_ROW_HEIGHT - inView) / (height - inView));
  const topRow = Math.floor(place / TABLE_ROW_HEIGHT);
  const first = Math.max(0, topRow - TABLE_ROWS_BEYOND);
  const end = Math.min(count, topRow + TABLE_ROWS_IN_VIEW + TABLE_ROWS_BEYOND);
  const above = Math.max(0, top - (place - first * TABLE_ROW_HEIGHT));
  const below = end < count ? Math.max(0, height - above - (end - first) * TABLE_ROW_HEIGHT) : 0;
  return { first, end, above, below };
}

/**
 * @param {TableField} field
 * @param {(field: TableField) => void} sortBy
 */
function tableHeading(field, sortBy) {
  const { title, help } = field.column;
  const tip = help ? { ...tipped(() => String(help)), class: "table-help" } : {};
  const style = field.largest > 0 && `padding-right: ${TABLE_SHARE_WIDTH + 10}px`;
  return html("th", { scope: "col", class: field.isNumeric && "table-number" },
    html("button", { ...tip, style, click: () => sortBy(field) }, title));
}

/**
 * Shows the whole of a name that was cut, and the exact value of a number that was rounded.
 * @param {MouseEvent} event
 * @param {TableField[]} fields
 * @param {Row} row
 */
function tableTip(event, fields, row) {
  const cell = /** @type {Element} */ (event.target).closest("td");
  if (!cell) return;
  const { column } = fields[cell.cellIndex];
  const exact = tableExactWithUnit(row[column.name], column);
  showTip(event, (cell.scrollWidth > cell.clientWidth || cell.firstChild?.textContent !== exact) && exact);
}

/**
 * @param {string} title
 * @param {TableField[]} fields
 * @param {number} leading How many of them should be in sight without scrolling.
 * @param {(field: TableField) => void} sortBy
 * @param {TableSelection} selection
 * @param {(row: Row, column: Column) => string | undefined} linkOf
 */
function tableGrid(title, fields, leading, sortBy, selection, linkOf) {
  const headings = fields.map((field) => tableHeading(field, sortBy));
  const body = html("tbody", { pointerleave: () => showTip() });
  const foot = html("tfoot");
  const head = html("thead", {}, html("tr", { "aria-rowindex": 1 }, headings));
  const needed = fields.reduce((sum, field) => sum + tableRoomyWidth(field), 0);
  const grid = html("table", { "aria-label": title, "data-needed": needed }, head, body, foot);
  const box = html("div", { class: "table-box", scroll: drawRows }, grid);
  const element = html("div", {}, box);
  /** @type {Row[]} */
  let rows = [];

  /** @param {Row} row */
  function selects(row) {
    return (/** @type {Event} */ event) => {
      const line = /** @type {Element} */ (event.currentTarget);
      body.querySelector("[aria-current]")?.removeAttribute("aria-current");
      line.ariaCurrent = "true";
      selection.select(row);
    };
  }

  function scrollToSelection() {
    const share = selection.row ? (rows.indexOf(selection.row) - 3) / Math.max(1, rows.length - TABLE_ROWS_IN_VIEW) : 0;
    box.scrollTop = share * (Math.min(rows.length * TABLE_ROW_HEIGHT, TABLE_TALLEST) - TABLE_ROWS_IN_VIEW * TABLE_ROW_HEIGHT);
  }

  function drawRows() {
    const { first, end, above, below } = tableWindow(rows.length, box.scrollTop);
    const gap = (/** @type {number} */ height) =>
      height > 0 ? [html("tr", { "aria-hidden": true, style: `height: ${height}px` })] : [];
    const drawn = rows.slice(first, end).map((row, index) =>
      html("tr", { "aria-rowindex": first + index + 2, "aria-current": row === selection.row, click: selects(row),
        pointermove: (/** @type {MouseEvent} */ event) => tableTip(event, fields, row) },
      fields.map((field) => tablePinned(tableCell(field, row[field.column.name],
        { href: linkOf(row, field.column) }), field))));
    body.replaceChildren(...gap(above), ...drawn, ...gap(below));
  }

  /**
   * @param {Row[]} shown
   * @param {TableOrder | undefined} order
   */
  function show(shown, order) {
    rows = shown;
    fields.forEach(({ column }, index) => {
      const direction = order?.descending ? "descending" : "ascending";
      headings[index].ariaSort = column.name === order?.name ? direction : null;
    });
    foot.replaceChildren(...tableTotalRow(fields, rows));
    grid.ariaRowCount = String(1 + rows.length + foot.rows.length);
    box.classList.toggle("table-long", rows.length > TABLE_SHORT);
    box.tabIndex = rows.length > TABLE_SHORT ? 0 : -1;
    box.scrollTop = 0;
    drawRows();
  }

  /** @param {number} room */
  function fit(room) {
    const scrollbar = 18;
    const widths = tableWidths(fields, room - scrollbar, leading);
    tablePinKeys(fields, widths, room);
    widths.forEach((width, index) => {
      fields[index].room = width - TABLE_PADDING;
      tablePinned(headings[index], fields[index]).style.width = `${width}px`;
    });
    foot.replaceChildren(...tableTotalRow(fields, rows));
    drawRows();
    grid.style.width = `${widths.reduce((a, b) => a + b, 0)}px`;
  }

  fit(innerWidth - 90);
  onWidth(element, fit);
  onceShown(element, scrollToSelection);
  return { element, show };
}
