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
 * Whole numbers in full, and others to four significant digits.
 * @param {number} value
 */
function formatNumber(value) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "" : value > 0 ? "∞" : "-∞";
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return Math.round(value).toLocaleString("en-US");
  return value.toPrecision(4);
}

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function formatScaled(value, step, units) {
  let unit = 0;
  for (; Math.abs(value) >= step - 0.05 && unit < units.length - 1; unit++) value /= step;
  const isFraction = unit > 0 && Math.abs(value) < 1000;
  return `${isFraction ? value.toPrecision(4) : formatNumber(value)} ${units[unit]}`;
}

/** @param {number} nanoseconds */
function formatTime(nanoseconds) {
  return formatScaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
}

/** @param {number} bytes */
function formatBytes(bytes) {
  return formatScaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
}

/** @param {number} fraction */
function formatShare(fraction) {
  if (fraction !== 0 && Math.abs(fraction) < 0.0005) return fraction > 0 ? "<0.1%" : ">-0.1%";
  return fraction === 0 || fraction === 1 ? `${100 * fraction}%` : `${(100 * fraction).toFixed(1)}%`;
}

/**
 * A cell as text; "" if it is absent. An integer with no unit and no merge may be an id, and is
 * left as it is.
 * @param {unknown} value
 * @param {{unit?: string, merge?: string}} column
 */
function formatValue(value, { unit, merge }) {
  const number = numberOf(value);
  if (value === undefined || value === null) return "";
  if (typeof value === "object") return JSON.stringify(value);
  if (Number.isNaN(number) || (!unit && !merge && (typeof value === "string" || Number.isInteger(value)))) {
    return String(value);
  }
  if (!Number.isFinite(number) || !unit) return formatNumber(number);
  if (unit === "ns") return formatTime(number);
  if (unit === "bytes") return formatBytes(number);
  return unit === "share" ? formatShare(number) : `${formatNumber(number)} ${unit}`;
}

/**
 * A row as facts, for a tip or a panel of details.
 * @param {Table} table
 * @param {Row} row
 */
function rowFacts(table, row) {
  return facts(table.columns.map((column) => [column.title, formatValue(row[column.name], column)]));
}
