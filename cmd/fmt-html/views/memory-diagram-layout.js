// Where a diagram's boxes, wires and labels go. All lie on a lattice, and are measured in its
// steps. Each wire takes the cheapest way round the boxes and the wires before it; its label then
// takes the clearest spot along it, which later wires keep off.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} DiagramBox
 * @typedef {DiagramBox & {node: Row}} DiagramPart
 * @typedef {{edge: Row, points: number[][], label: number[]}} DiagramWire
 *
 * @typedef {object} DiagramLattice
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array} solid Points in or on a box.
 * @property {Uint16Array[]} toll For passing through a point, across and then down.
 * @property {Uint8Array} wired
 * @property {DiagramBox[]} taken Boxes and labels.
 */

const DIAGRAM_GRID = { margin: 3, column: 17, row: 8, boxWidth: 8, boxHeight: 4, most: 16 };
/** Upright, many columns close up to fit `span`, and two get a margin for the wires around them. */
const DIAGRAM_UPRIGHT = { row: 11, leastColumn: 10, span: 60, margin: 7 };
const DIAGRAM_COST = { step: 1, crowding: 2, bend: 14, crossing: 16, overlap: 400 };
const DIAGRAM_MOVES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Half the width and height of a label. */
const DIAGRAM_LABEL = [2.5, 0.75];

/**
 * @param {Row[]} nodes
 * @param {boolean} isUpright
 * @returns {DiagramPart[]}
 */
function diagramParts(nodes, isUpright) {
  const { margin, boxWidth, boxHeight, most } = DIAGRAM_GRID;
  const cells = nodes.map((node) => {
    const [x, y, height] = [node.x, node.y, node.height].map((n) => Math.max(0, Math.min(most, Math.floor(n) || 0)));
    const lastY = y + (height || 1) - 1;
    return isUpright ? [y, x, lastY, x] : [x, y, x, lastY];
  });
  const gaps = Math.max(...cells.map((cell) => cell[2]));
  const closed = Math.floor(DIAGRAM_UPRIGHT.span / gaps);
  const [column, row] = isUpright
    ? [Math.max(DIAGRAM_UPRIGHT.leastColumn, Math.min(DIAGRAM_GRID.column, closed)), DIAGRAM_UPRIGHT.row]
    : [DIAGRAM_GRID.column, DIAGRAM_GRID.row];
  const side = isUpright && gaps <= 1 ? DIAGRAM_UPRIGHT.margin : margin;
  return cells.map(([left, top, right, bottom], i) => ({
    node: nodes[i],
    left: side + left * column,
    top: margin + top * row,
    right: side + right * column + boxWidth,
    bottom: margin + bottom * row + boxHeight,
  }));
}

/**
 * @param {DiagramLattice} lattice
 * @param {DiagramBox} box
 * @param {number} margin
 * @returns {number[]} The indices of the points within the margin of the box.
 */
function diagramPointsIn({ width, height }, { left, top, right, bottom }, margin) {
  const points = [];
  for (let y = Math.max(0, Math.ceil(top - margin)); y <= bottom + margin && y < height; y++) {
    for (let x = Math.max(0, Math.ceil(left - margin)); x <= right + margin && x < width; x++)
      points.push(y * width + x);
  }
  return points;
}

/**
 * @param {DiagramLattice} lattice
 * @param {number[]} points
 * @param {number} cost
 */
function diagramCharge(lattice, points, cost) {
  for (const toll of lattice.toll) for (const point of points) toll[point] += cost;
}

/**
 * @param {DiagramPart[]} parts
 * @returns {DiagramLattice}
 */
function diagramLattice(parts) {
  const width = Math.max(...parts.map((part) => part.right)) + Math.min(...parts.map((part) => part.left)) + 1;
  const height = Math.max(...parts.map((part) => part.bottom)) + DIAGRAM_GRID.margin + 1;
  const [solid, wired] = [0, 1].map(() => new Uint8Array(width * height));
  const toll = [0, 1].map(() => new Uint16Array(width * height));
  const lattice = { width, height, solid, wired, toll, taken: [...parts] };
  for (const part of parts) {
    for (const point of diagramPointsIn(lattice, part, 0)) solid[point] = 1;
    diagramCharge(lattice, diagramPointsIn(lattice, part, 1), 2 * DIAGRAM_COST.crowding);
  }
  const rim = { left: 0, top: 0, right: width, bottom: 0 };
  for (const side of [rim, { ...rim, top: height - 1, bottom: height - 1 }]) {
    diagramCharge(lattice, diagramPointsIn(lattice, side, 0), DIAGRAM_COST.overlap);
  }
  return lattice;
}

/**
 * The points on a box's sides where a wire may end, cheapest near the middle.
 * @param {DiagramLattice} lattice
 * @param {DiagramBox} box
 * @param {number} shift Moves the middle, to leave room for a wire in the other direction.
 * @returns {Map<number, {outward: number, cost: number}>}
 */
function diagramPorts({ width }, { left, top, right, bottom }, shift) {
  const ports = new Map();
  const cost = (/** @type {number} */ at, /** @type {number} */ low, /** @type {number} */ high) =>
    Math.round((24 * Math.abs(at - (low + high) / 2 - shift)) / (high - low));
  for (let y = top + 1; y < bottom; y++) {
    ports.set(y * width + right, { outward: 0, cost: cost(y, top, bottom) });
    ports.set(y * width + left, { outward: 2, cost: cost(y, top, bottom) });
  }
  for (let x = left + 1; x < right; x++) {
    ports.set(bottom * width + x, { outward: 1, cost: cost(x, left, right) });
    ports.set(top * width + x, { outward: 3, cost: cost(x, left, right) });
  }
  return ports;
}

/**
 * Dijkstra's search, with a bucket for each cost. A state is four times a point, plus a heading.
 * @param {DiagramLattice} lattice
 * @param {ReturnType<typeof diagramPorts>} starts
 * @param {ReturnType<typeof diagramPorts>} ends
 * @returns {number[]} The states along the way; none if there is no way.
 */
function diagramSearch({ width, height, solid, toll }, starts, ends) {
  const best = new Float64Array(4 * width * height).fill(Infinity);
  const before = new Int32Array(best.length);
  /** @type {number[][]} */
  const buckets = [];
  const reach = (
    /** @type {number} */ state,
    /** @type {number} */ cost,
    /** @type {number} */ from,
  ) => {
    if (cost >= best[state]) return;
    best[state] = cost;
    before[state] = from;
    (buckets[cost] ??= []).push(state);
  };
  for (const [point, port] of starts) reach(4 * point + port.outward, port.cost, -1);

  for (let cost = 0; cost < buckets.length; cost++) {
    for (const state of buckets[cost] ?? []) {
      const point = state >> 2;
      if (best[state] < cost) continue;
      if (solid[point] && before[state] >= 0) {
        const way = [];
        for (let at = state; at >= 0; at = before[at]) way.push(at);
        return way.reverse();
      }
      for (const turn of solid[point] ? [0] : [0, 1, 3]) {
        const heading = (state + turn) % 4;
        const x = (point % width) + DIAGRAM_MOVES[heading][0];
        const next = point + DIAGRAM_MOVES[heading][0] + DIAGRAM_MOVES[heading][1] * width;
        if (
          x < 0 ||
          x >= width ||
          next < 0 ||
          next >= solid.length ||
          (solid[next] && !ends.has(next))
        )
          continue;
        const fare = solid[next] ? (ends.get(next)?.cost ?? 0) : toll[heading % 2][next];
        reach(
          4 * next + heading,
          cost + DIAGRAM_COST.step + fare + (turn && DIAGRAM_COST.bend),
          state,
        );
      }
    }
  }
  return [];
}

/**
 * Makes a way dear to later wires.
 * @param {DiagramLattice} lattice
 * @param {number[]} way
 */
function diagramOccupy({ width, toll, wired }, way) {
  way.forEach((state, i) => {
    const [point, axis] = [state >> 2, state % 2];
    const isBend = i + 1 < way.length && way[i + 1] % 2 !== axis;
    wired[point] = 1;
    toll[axis][point] += DIAGRAM_COST.overlap;
    toll[1 - axis][point] += isBend ? DIAGRAM_COST.overlap : DIAGRAM_COST.crossing;
    for (const side of axis ? [-1, 1] : [-width, width])
      toll[axis][point + side] += DIAGRAM_COST.crowding;
  });
}

/**
 * Takes the spot on a wire where its label covers least, and nearest the middle of those.
 * @param {DiagramLattice} lattice
 * @param {number[][]} points
 * @returns {number[]}
 */
function diagramPlaceLabel(lattice, points) {
  const [across, down] = DIAGRAM_LABEL;
  const spots = points.map(([x, y], i) => {
    const box = { left: x - across, top: y - down, right: x + across, bottom: y + down };
    const isWithin = (/** @type {DiagramBox} */ other, /** @type {number} */ gap) =>
      box.left < other.right + gap &&
      other.left < box.right + gap &&
      box.top < other.bottom + gap &&
      other.top < box.bottom + gap;
    const isOutside =
      box.left < 0 ||
      box.top < 0 ||
      box.right > lattice.width - 1 ||
      box.bottom > lattice.height - 1;
    const clashes = lattice.taken.filter((other) => isWithin(other, 0)).length + Number(isOutside);
    const neighbours = lattice.taken.filter((other) => isWithin(other, 0.5)).length;
    const wires = diagramPointsIn(lattice, box, 0).filter((point) => lattice.wired[point]).length;
    const isLevel = points[i - 4]?.[1] === y && points[i + 4]?.[1] === y;
    const offCentre = Math.abs(i - (points.length - 1) / 2);
    return {
      x,
      y,
      box,
      cost: 1e5 * clashes + 1e3 * wires + 20 * neighbours + 30 * Number(!isLevel) + offCentre,
    };
  });
  const { x, y, box } = spots.reduce((a, b) => (b.cost < a.cost ? b : a));
  lattice.taken.push(box);
  diagramCharge(lattice, diagramPointsIn(lattice, box, 0.25), DIAGRAM_COST.overlap);
  return [x, y];
}

/**
 * @param {Row[]} nodes At least one.
 * @param {Row[]} edges
 * @param {boolean} isUpright Whether the nodes' columns become rows.
 * @returns {{width: number, height: number, parts: DiagramPart[], wires: DiagramWire[]}}
 *   An edge that names no node, or has no way through, gets no wire.
 */
function diagramLayout(nodes, edges, isUpright) {
  const parts = diagramParts(nodes, isUpright);
  const lattice = diagramLattice(parts);
  const jobs = edges.flatMap((edge) => {
    const [from, to] = [edge.from, edge.to].map((name) =>
      parts.find((part) => part.node.name === name),
    );
    if (!from || !to) return [];
    const rise = Math.max(0, from.top - to.bottom, to.top - from.bottom);
    const run = Math.max(0, from.left - to.right, to.left - from.right);
    const isPaired = edges.some((other) => other.from === edge.to && other.to === edge.from);
    // Labels are wider than high, so an upright pair needs more room.
    const shift = !isPaired ? 0 : run > 0 ? Math.sign(from.left - to.left) : 3 * Math.sign(from.top - to.top);
    return { edge, from, to, shift, length: isUpright ? rise + 100 * run : run + 100 * rise };
  });

  // Wires along the flow go first, so that they run straight.
  const wires = jobs
    .sort((a, b) => a.length - b.length)
    .flatMap(({ edge, from, to, shift }) => {
      const way = diagramSearch(
        lattice,
        diagramPorts(lattice, from, shift),
        diagramPorts(lattice, to, shift),
      );
      if (way.length === 0) return [];
      const points = way.map((state) => [
        (state >> 2) % lattice.width,
        Math.floor((state >> 2) / lattice.width),
      ]);
      const label = diagramPlaceLabel(lattice, points);
      diagramOccupy(lattice, way);
      return { edge, points, label };
    });
  return { width: lattice.width - 1, height: lattice.height - 1, parts, wires };
}
