// The cells of a table and the widths of its columns. Widths are worked out beforehand, since the
// browser sees only the rows in view and would shift the columns at every scroll.

const TABLE_PADDING = 22;
const TABLE_SHARE_WIDTH = 106;
const TABLE_LEAST_TEXT = 170;
const TABLE_LEAST_KEY = 250;
/** What a text keeps when it gives way to the column that orders the rows. */
const TABLE_LEAST_YIELDED = 120;
const TABLE_SAMPLE = 200;

/**
 * @typedef {object} TableField A column as it is drawn.
 * @property {Column} column
 * @property {boolean} isNumeric
 * @property {boolean} isPath Its end matters most, so it is cut at the start.
 * @property {boolean} isProse It wraps, which only the rows of a short table can.
 * @property {number} largest What fills an inline bar; 0 where there are none.
 * @property {number | undefined} whole What shares are of.
 * @property {number} width Of its widest cell, in pixels.
 * @property {boolean} isKey
 * @property {(value: unknown) => string} format
 * @property {(text: string) => string[]} forms
 * @property {number} room For its text, once the table is laid out.
 * @property {number} [left] Where it stays while the others scroll.
 */

const tableRuler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d"));

/**
 * @param {string} text
 * @param {number} [weight]
 */
function tableTextWidth(text, weight = 400) {
  tableRuler.font = `${weight} 13px system-ui, "Segoe UI", Roboto, "DejaVu Sans", sans-serif`;
  return Math.ceil(tableRuler.measureText(text.slice(0, 200).replace(/\d/g, "0")).width);
}

/**
 * @param {Table} table
 * @param {Column} column
 * @param {Source} source
 * @param {boolean} isExact
 * @returns {TableField}
 */
function tableField(table, column, source, isExact) {
  const { rows } = table;
  const isNumeric = tableIsNumeric(table, column);
  const size = (/** @type {unknown} */ value) =>
    isNumeric ? Math.abs(numberOf(value)) || 0 : tableExact(value).length;
  const values = rows.map((row) => row[column.name]);
  const extreme = values.reduce((best, value) => (size(value) > size(best) ? value : best));
  const hints = { ...column, hasFractions: values.some((value) => typeof value === "number" && !Number.isInteger(value)) };
  const format = (/** @type {unknown} */ value) => (isExact ? tableExactWithUnit(value, column) : formatValue(value, hints));
  const step = Math.ceil(rows.length / TABLE_SAMPLE);
  const texts = [extreme, ...values.filter((_, index) => index % step === 0)].map(format);
  const total = tableTotal(rows, column);
  const largest = column.share && isNumeric ? size(extreme) : 0;
  const widest = Math.max(
    tableTextWidth(isNumeric ? format(total) : "Total", 600),
    ...texts.map((text) => tableTextWidth(text)));
  return {
    column,
    isNumeric,
    isPath: column.name === table.tree,
    isProse: rows.length <= TABLE_SHORT && !column.event && !table.key.includes(column.name)
      && texts.some((text) => /( [a-z]+[,;]?){3} /.test(text)),
    largest,
    whole: column.merge === "sum" ? total : undefined,
    width: widest + TABLE_PADDING + (largest ? TABLE_SHARE_WIDTH : 0),
    isKey: table.key.includes(column.name),
    format,
    forms: tableForms(source, table.id, column.name),
    room: Infinity,
  };
}

/**
 * @param {TableField} field
 * @param {string} text
 */
function tableHeadingWidth(field, text) {
  return tableTextWidth(`${text} ▾`, 600) + TABLE_PADDING + (field.largest ? TABLE_SHARE_WIDTH : 0);
}

/**
 * With nothing cut or wrapped.
 * @param {TableField} field
 */
function tableRoomyWidth(field) {
  return Math.max(field.width, tableHeadingWidth(field, field.column.title));
}

/**
 * To fit, headings wrap and then the longest texts are cut. Numbers are never cut.
 * @param {TableField[]} fields
 * @param {number} room
 * @param {number} leading For this many fields to fit, texts are cut further, if that is enough.
 * @returns {number[]}
 */
function tableWidths(fields, room, leading) {
  const sum = (/** @type {number[]} */ widths) => widths.reduce((a, b) => a + b, 0);
  const roomy = fields.map(tableRoomyWidth);
  if (sum(roomy) <= room) {
    const spare = Math.min(24, Math.floor((room - sum(roomy)) / fields.length));
    return roomy.map((width) => width + spare);
  }
  const wrapped = fields.map((field) =>
    Math.max(...field.column.title.split(" ").map((word) => tableHeadingWidth(field, word))));
  const capped = (/** @type {number} */ cap, leastKey = Math.min(TABLE_LEAST_KEY, room / 2)) => fields.map(({ width, isNumeric, isKey }, index) =>
    Math.max(isNumeric ? width : Math.min(width, Math.max(cap, isKey ? leastKey : 0)), wrapped[index]));
  let cap = room;
  while (cap > TABLE_LEAST_TEXT && sum(capped(cap)) > room) cap -= 4;
  const leadsFit = (/** @type {number[]} */ widths) => sum(widths.slice(0, leading)) <= room;
  if (leadsFit(capped(cap)) || !leadsFit(capped(TABLE_LEAST_YIELDED, 0))) return capped(cap);
  cap = TABLE_LEAST_KEY;
  while (!leadsFit(capped(cap, 0))) cap--;
  return capped(cap, 0);
}

/**
 * @param {TableField} field
 * @param {number} value
 * @param {boolean} hasBar
 */
function tableShare({ largest, whole }, value, hasBar) {
  const isKnown = Number.isFinite(value);
  const style = `width: ${(100 * Math.abs(value)) / largest}%`;
  const bar = hasBar && isKnown && html("i", { style, class: value < 0 && "table-negative" });
  return html("span", { class: "table-share" },
    html("span", {}, isKnown && whole ? formatShare(value / whole) : ""),
    html("span", { class: "table-bar" }, bar));
}

/**
 * @param {TableField} field
 * @param {unknown} value
 * @param {{isTotal?: boolean, href?: string}} [role]
 */
function tableCell(field, value, { isTotal = false, href } = {}) {
  const fits = (/** @type {string} */ form) => field.isProse || (form.length <= 200 && tableTextWidth(form) <= field.room);
  const plain = tableFittingForm(field.forms(field.format(value)), fits);
  const text = href && plain ? html("a", { href }, plain) : plain;
  if (field.isPath) return html("td", { class: "table-path" }, html("bdi", {}, text));
  if (!field.isNumeric) return html("td", { class: field.isProse && "table-prose" }, text);
  return html("td", { class: "table-number" },
    text || (!isTotal && html("span", { class: "faint" }, "–")),
    field.largest > 0 && tableShare(field, numberOf(value), !isTotal));
}

/**
 * Keeps the keys in sight, or only the widest of them if together they would hide most of the table.
 * @param {TableField[]} fields
 * @param {number[]} widths
 * @param {number} room
 */
function tablePinKeys(fields, widths, room) {
  const keys = [...fields.keys()].filter((index) => fields[index].isKey);
  const fitTogether = keys.reduce((sum, index) => sum + widths[index], 0) <= 0.6 * room;
  const pinned = fitTogether ? keys : keys.sort((a, b) => widths[b] - widths[a]).slice(0, 1);
  let left = 0;
  fields.forEach((field, index) => {
    field.left = pinned.includes(index) ? left : undefined;
    left += pinned.includes(index) ? widths[index] : 0;
  });
}

/**
 * @param {HTMLElement} cell
 * @param {TableField} field
 */
function tablePinned(cell, { left }) {
  cell.classList.toggle("table-pinned", left !== undefined);
  cell.style.left = left === undefined ? "" : `${left}px`;
  return cell;
}

/**
 * @param {TableField[]} fields
 * @param {Row[]} rows
 * @returns {HTMLElement[]} One row, or none if nothing can be totalled.
 */
function tableTotalRow(fields, rows) {
  const totals = fields.map(({ column }) => tableTotal(rows, column));
  if (rows.length < 2 || !totals.some(tableHas)) return [];
  const cells = fields.map((field, index) => tablePinned(tableCell(field, totals[index], { isTotal: true }), field));
  cells[totals.indexOf(undefined)]?.replaceChildren("Total");
  return [html("tr", {}, cells)];
}
