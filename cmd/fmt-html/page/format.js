// Numbers for people, by the same rules as fmt-table.

/**
 * @param {unknown} value A number, or the string that stands for a large or an infinite one.
 * @returns {number} NaN for anything else.
 */
function numberOf(value) {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return NaN;
  return /^-?\d+$/.test(value) ? Number(value) : value === "inf" ? Infinity : value === "-inf" ? -Infinity : NaN;
}

/**
 * @param {number} units Counts the last decimal place.
 * @param {number} decimals
 */
function formatFixed(units, decimals) {
  const digits = BigInt(Math.abs(units)).toString().padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const whole = digits.slice(0, point).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${units < 0 ? "-" : ""}${whole}${decimals ? "." : ""}${digits.slice(point)}`;
}

/**
 * Halves go away from zero, as in C.
 * @param {number} value
 */
function formatRound(value) {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/**
 * value / scale to four significant digits. Dividing last keeps halves exact, so that they round as on paper.
 * @param {number} value
 * @param {number} scale
 */
function formatSignificant(value, scale) {
  const size = Math.abs(value / scale);
  if (!Number.isFinite(size)) return Number.isNaN(size) ? "" : value > 0 ? "∞" : "-∞";
  if (size >= 1e15 || size < 0.001) {
    const short = Number((value / scale).toPrecision(4));
    const isPlain = short === 0 || (Math.abs(short) >= 1e-4 && size < 1);
    return isPlain ? String(short) : short.toExponential().replace(/e-(\d)$/, "e-0$1");
  }
  const units = (/** @type {number} */ decimals) => formatRound((value * 10 ** decimals) / scale);
  let decimals = size < 1 ? 6 : 3;
  while (decimals > 0 && Math.abs(units(decimals)) >= 10000) decimals--;
  return formatFixed(units(decimals), decimals);
}

/**
 * Whole numbers in full, and others to four significant digits.
 * @param {number} value
 */
function formatNumber(value) {
  return Number.isInteger(value) ? formatFixed(value, 0) : formatSignificant(value, 1);
}

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function formatScaled(value, step, units) {
  let unit = 0;
  while (Math.abs(value) / step ** unit >= step - 0.05 && unit < units.length - 1) unit++;
  return `${unit > 0 ? formatSignificant(value, step ** unit) : formatNumber(value)} ${units[unit]}`;
}

/** @param {number} nanoseconds */
function formatTime(nanoseconds) {
  return formatScaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
}

/** @param {number} bytes */
function formatBytes(bytes) {
  return formatScaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
}

/** @param {number} fraction */
function formatShare(fraction) {
  const tenths = formatRound(fraction * 1000);
  if (!(Math.abs(tenths) < 1e15)) return `${Number((fraction * 100).toPrecision(4)).toExponential()}%`;
  if (tenths === 0) return fraction > 0 ? "<0.1%" : fraction < 0 ? ">-0.1%" : "0%";
  return tenths === 1000 ? "100%" : `${formatFixed(tenths, 1)}%`;
}

/**
 * A cell as text; "" if it is absent. An integer with no unit and no merge may be an id, and is
 * left as it is.
 * @param {unknown} value
 * @param {{unit?: string, merge?: string, hasFractions?: boolean}} column Among fractions, a whole number is written as one.
 */
function formatValue(value, { unit, merge, hasFractions }) {
  const number = numberOf(value);
  if (value === undefined || value === null) return "";
  if (typeof value === "object") return JSON.stringify(value);
  if (Number.isNaN(number) || (!unit && !merge && (typeof value === "string" || Number.isInteger(value)))) {
    return String(value);
  }
  if (!Number.isFinite(number)) return formatNumber(number);
  if (number === 0 && (unit === "ns" || unit === "bytes")) return "0";
  if (unit === "ns") return formatTime(number);
  if (unit === "bytes") return formatBytes(number);
  if (unit === "share") return formatShare(number);
  return `${hasFractions ? formatSignificant(number, 1) : formatNumber(number)}${unit ? ` ${unit}` : ""}`;
}

/**
 * A round value on an axis, without trailing zeros.
 * @param {number} value
 * @param {Column} column
 */
function formatTick(value, column) {
  return formatValue(value, column).replace(/\.0+\b|(\.\d*[1-9])0+\b/, "$1");
}

/**
 * A row as facts, for a tip or a panel of details.
 * @param {Table} table
 * @param {Row} row
 */
function rowFacts(table, row) {
  return facts(table.columns.map((column) => [column.title, formatValue(row[column.name], column)]));
}
