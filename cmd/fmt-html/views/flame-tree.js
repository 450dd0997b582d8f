// The tree behind a flame graph. Nothing here recurses, since a path may be of any depth.

/**
 * @typedef {object} FlameFrame
 * @property {number} id Its place in the list of frames, where a parent precedes its children.
 * @property {string} name
 * @property {FlameFrame} [parent]
 * @property {Map<string, FlameFrame>} [named] Every child.
 * @property {Row[]} rows Those whose path ends here.
 * @property {number} own The chosen measure, over `rows`.
 * @property {number} total The same over its subtree.
 * @property {FlameFrame[]} children Those with any of the measure, the largest first.
 */

/**
 * The names in a path, outermost first.
 * @param {string} path
 */
function flameSplitPath(path) {
  if (!path.includes("\\")) return path.split(";");
  const names = [""];
  for (let i = 0; i < path.length; i++) {
    if (path[i] === ";") names.push("");
    else names[names.length - 1] += path[i] === "\\" ? (path[++i] ?? "\\") : path[i];
  }
  return names;
}

/**
 * @param {Row[]} rows
 * @param {string} field The one that holds the path.
 * @returns {FlameFrame[]} The root is first.
 */
function flameBuild(rows, field) {
  /** @type {FlameFrame[]} */
  const frames = [];
  const add = (/** @type {string} */ name, /** @type {FlameFrame | undefined} */ parent) => {
    frames.push({ id: frames.length, name, parent, rows: [], own: 0, total: 0, children: [] });
    return frames[frames.length - 1];
  };
  const root = add("All", undefined);

  for (const row of rows) {
    let frame = root;
    for (const name of flameSplitPath(String(row[field] ?? row.name ?? "(no path)"))) {
      const named = (frame.named ??= new Map());
      if (!named.has(name)) named.set(name, add(name, frame));
      frame = named.get(name);
    }
    frame.rows.push(row);
  }
  return frames;
}

/**
 * @param {Row[]} rows
 * @param {Column} column
 */
function flameSum(rows, column) {
  return rows.reduce((sum, row) => {
    const value = numberOf(row[column.name]);
    return Number.isFinite(value) && value > 0 ? sum + value : sum;
  }, 0);
}

/**
 * Sizes and orders the frames by a measure.
 * @param {FlameFrame[]} frames
 * @param {Column} column
 */
function flameWeigh(frames, column) {
  for (const frame of frames) {
    frame.total = frame.own = flameSum(frame.rows, column);
    frame.children = [];
  }
  for (const frame of [...frames].reverse()) {
    frame.children.sort((x, y) => y.total - x.total || x.id - y.id);
    if (!frame.parent || frame.total === 0) continue;
    frame.parent.total += frame.total;
    frame.parent.children.push(frame);
  }
}

/**
 * The frames under `top` whose names contain `text`, and their total, with nested ones counted once.
 * @param {FlameFrame} top
 * @param {string} text
 */
function flameSearch(top, text) {
  const wanted = text.toLowerCase();
  /** @type {Set<FlameFrame>} */
  const found = new Set();
  const pending = [{ frame: top, isCounted: false }];
  let total = 0;

  for (let next; wanted && (next = pending.pop()); ) {
    const { frame, isCounted } = next;
    const matches = Boolean(frame.parent) && frame.name.toLowerCase().includes(wanted);
    if (matches) found.add(frame);
    if (matches && !isCounted) total += frame.total;
    for (const child of frame.children) pending.push({ frame: child, isCounted: isCounted || matches });
  }
  return { found, total };
}

/**
 * @param {FlameFrame} frame
 * @returns {FlameFrame[]} From the root down to it.
 */
function flameAncestry(frame) {
  const line = [frame];
  while (frame.parent) line.push((frame = frame.parent));
  return line.reverse();
}
