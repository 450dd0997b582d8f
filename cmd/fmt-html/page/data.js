// The sources of the report, unpacked from the blobs that fmt-html put in the page.

/**
 * @typedef {Record<string, any>} Row Any record; profpipe-stream(5) gives the fields.
 *
 * @typedef {object} Column
 * @property {string} name
 * @property {string} title
 * @property {string} [unit]
 * @property {string} [merge]
 * @property {string[]} [of]
 * @property {string} [help]
 * @property {string} [event]
 * @property {string} [code]
 * @property {unknown} [links]
 * @property {boolean} [member]
 * @property {boolean} [share]
 * @property {boolean} [overlaps]
 * @property {boolean} [detail]
 *
 * @typedef {object} Table
 * @property {string} id
 * @property {string} title
 * @property {string[]} key
 * @property {Column[]} columns Those declared, then any that only the rows have.
 * @property {Row[]} rows
 * @property {string[]} [sort]
 * @property {string} [layout]
 * @property {string} [tree]
 * @property {number} [top]
 * @property {boolean} [detail]
 *
 * @typedef {object} Source
 * @property {number} number
 * @property {string} name
 * @property {number} eventCount
 * @property {boolean} [isLeftOut] It had events, which the page does not hold.
 * @property {Row[]} index A line for each source of the page.
 * @property {Row[]} job The lines of the index whose events share its timeline; see job.js.
 * @property {Table[]} tables
 * @property {(kind: string) => Row[]} records Those of one kind, other than rows and events.
 */

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * @param {string} id
 * @returns {Promise<Uint8Array>}
 */
async function unpackBytes(id) {
  const element = /** @type {HTMLScriptElement} */ (document.getElementById(id));
  const bytes = bytesOf(element.text);
  if (element.type !== "application/gzip") return bytes;

  // A Blob would send the bytes through another process of the browser.
  const packed = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/**
 * A blob of JSON lines, parsed a few megabytes at a time since a string's length is limited.
 * @param {string} id
 * @returns {Promise<Row[]>}
 */
async function unpackRecords(id) {
  const bytes = await unpackBytes(id);
  const pieces = [];
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, Math.min(start + (1 << 22), bytes.length - 1));
    const lines = new TextDecoder().decode(bytes.subarray(start, end));
    pieces.push(JSON.parse(`[${lines.replaceAll("\n", ",")}]`));
  }
  return pieces.flat();
}

/**
 * @param {unknown} value
 * @returns {any[]} The value if it is an array, and otherwise an empty one.
 */
function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * @param {Row} header
 * @returns {Table}
 */
function makeTable(header) {
  const columns = listOf(header.columns)
    .filter((column) => typeof column?.name === "string")
    .map((column) => ({ ...column, title: String(column.title ?? column.name) }));
  const id = String(header.id);
  return { ...header, id, title: String(header.title ?? id), key: listOf(header.key), columns, rows: [] };
}

/** @param {Table} table */
function addUndeclaredColumns(table) {
  const known = new Set(["kind", "table", ...table.columns.map((column) => column.name)]);
  for (const row of table.rows) {
    for (const name in row) {
      if (known.has(name)) continue;
      known.add(name);
      const unit = name.endsWith("_ns") ? "ns" : /(^|_)bytes$/.test(name) ? "bytes" : undefined;
      table.columns.push({ name, title: name, unit });
    }
  }
}

/**
 * @param {number} number
 * @param {Row} entry Its line of the index.
 * @returns {Promise<Source>}
 */
async function loadSource(number, entry) {
  /** @type {Table[]} */
  const tables = [];
  /** @type {Map<string, Table>} Rows belong to the latest table of their id. */
  const latest = new Map();
  /** @type {Map<string, Row[]>} */
  const others = new Map();
  const declare = (/** @type {Row} */ header) => {
    const table = makeTable(header);
    tables.push(table);
    latest.set(table.id, table);
    return table;
  };

  for (const record of await unpackRecords(`records-${number}`)) {
    if (record.kind === "row") {
      (latest.get(String(record.table)) ?? declare({ id: record.table })).rows.push(record);
    } else if (record.kind === "table") {
      declare(record);
    } else {
      appendTo(others, record.kind, record);
    }
  }
  tables.forEach(addUndeclaredColumns);
  const records = (/** @type {string} */ kind) => others.get(kind) ?? [];
  return { number, name: entry.name, eventCount: entry.eventCount, isLeftOut: entry.isLeftOut, index: [], job: [], tables, records };
}

/**
 * @template K, V
 * @param {Map<K, V[]>} map
 * @param {K} key
 * @param {V} value
 */
function appendTo(map, key, value) {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/**
 * @param {Row[]} rows
 * @param {string} field
 * @returns {Map<any, Row[]>} In order of first appearance.
 */
function groupRows(rows, field) {
  const groups = new Map();
  for (const row of rows) appendTo(groups, row[field], row);
  return groups;
}

/**
 * @param {Table} table
 * @param {string} name
 * @returns {Column} A bare one if the table has none of that name.
 */
function columnOf(table, name) {
  return table.columns.find((column) => column.name === name) ?? { name, title: name };
}
