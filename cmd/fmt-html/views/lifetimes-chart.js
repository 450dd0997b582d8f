// The chart of an address space. A buffer is a box as wide as its life and as tall as its size.

/**
 * @typedef {object} LifetimesBox
 * @property {Row} row
 * @property {number} rank Of its row in the table.
 * @property {string} label
 * @property {string} kind A key of LIFETIMES_KINDS.
 * @property {number} start
 * @property {number} end The last position at which it is live.
 * @property {number} offset NaN if unknown, as is `size`.
 * @property {number} size
 * @property {string[]} banks
 *
 * @typedef {(value: number) => number} LifetimesScale
 * @typedef {{from: number, to: number, low: number, high: number}} LifetimesWindow
 *   The positions and addresses in view; `to` and `high` are just past them.
 */

/** @type {Record<string, string>} */
const LIFETIMES_KINDS = { single: "Buffer", copy: "Multi-buffered copy", temporary: "Temporary" };

/** In pixels. Buffers with no address have a lane each, under the plot. */
const LIFETIMES_FRAME = { left: 84, right: 16, top: 26, plot: 380, lane: 20, bottom: 44 };

/**
 * @param {LifetimesBox} box
 * @param {DOMRect} area
 * @param {Attributes} attributes
 */
function lifetimesDrawBox(box, { x, y, width, height }, attributes) {
  const room = Math.floor((width - 10) / 7.3);
  const full = Number.isNaN(box.size) ? box.label : `${box.label} · ${formatBytes(box.size)}`;
  const short = box.label.length <= room ? box.label : `${box.label.slice(0, room - 1)}…`;
  const text = full.length <= room ? full : short;
  return svg("g", { class: `lifetimes-box lifetimes-${box.kind}`, ...attributes },
    svg("rect", { x, y, width: Math.max(width, 2), height: Math.max(height, 2) }),
    height >= 15 && room >= 3 && svg("text", { x: x + 5, y: y + Math.min(height - 4, 15) }, text));
}

/**
 * @param {LifetimesScale} y
 * @param {LifetimesWindow} shown
 * @param {number} right
 */
function lifetimesAddressAxis(y, { low, high }, right) {
  const { left } = LIFETIMES_FRAME;
  return figureTicks(low, high, [1], 2).flatMap((address) => [
    svg("line", { class: "lifetimes-grid", x1: left, x2: right, y1: y(address), y2: y(address) }),
    svg("text", { class: "lifetimes-address", x: left - 8, y: y(address) + 4 },
      `0x${address.toString(16)}`),
  ]);
}

/**
 * @param {number} x
 * @param {number} floor
 * @param {boolean} isOnRight
 * @param {string} text
 */
function lifetimesPeakMark(x, floor, isOnRight, text) {
  return svg("g", { class: "lifetimes-peak" },
    svg("line", { x1: x, x2: x, y1: 4, y2: floor }),
    svg("text", { x: x + (isOnRight ? -6 : 6), y: 15, "text-anchor": isOnRight ? "end" : "start" },
      text));
}

/**
 * @param {LifetimesBox[]} boxes At least one, in order of start.
 * @param {{bytes: number, at: number}} peak
 * @param {LifetimesWindow} shown
 * @param {number} width
 * @param {(box: LifetimesBox) => Attributes} attributesOf
 */
function lifetimesChart(boxes, peak, shown, width, attributesOf) {
  const { from, to, low, high } = shown;
  const { left, top, lane, bottom } = LIFETIMES_FRAME;
  const right = width - LIFETIMES_FRAME.right;
  const placed = boxes.filter((box) => !Number.isNaN(box.offset));
  const loose = boxes.filter((box) => Number.isNaN(box.offset));
  const plot = placed.length > 0 ? LIFETIMES_FRAME.plot : 0;
  const lanes = top + plot + (loose.length > 0 ? 12 : 0);
  const floor = lanes + loose.length * lane;

  /** @type {LifetimesScale} A position is a band, since a life includes both its ends. */
  const x = (position) => left + (right - left) * lifetimesFraction(position, from, to);
  /** @type {LifetimesScale} */
  const y = (address) => top + plot * (1 - lifetimesFraction(address, low, high));
  /** @type {(box: LifetimesBox, upper: number, lower: number) => Child} */
  const draw = (box, upper, lower) => lifetimesIsShown(box, shown) && lifetimesDrawBox(box,
    new DOMRect(x(box.start), upper, x(box.end + 1) - x(box.start), lower - upper),
    attributesOf(box));
  /** @type {(x: number, y: number, text: string) => Element} */
  const caption = (x, y, text) => svg("text", { class: "lifetimes-caption", x, y }, text);

  return svg("svg", { width, height: floor + bottom, "aria-hidden": "true" },
    placed.length > 0 && lifetimesAddressAxis(y, shown, right),
    placed.length > 0 && caption(left / 2 + 6, 13, "Address"),
    loose.length > 0 && caption(left / 2, lanes + 14, "No address"),
    figureTicks(from, to - 1, [1, 2, 5], 10).map((position) =>
      caption(x(position + 0.5), floor + 17, String(position))),
    caption((left + right) / 2, floor + 36, "Position in the program"),
    peak.bytes >= 0 && peak.at >= from && peak.at < to && lifetimesPeakMark(x(peak.at + 0.5), floor,
      x(peak.at) > width / 2, `Peak ${formatBytes(peak.bytes)} at ${peak.at}`),
    placed.map((box) => draw(box, y(box.offset + (box.size || 0)), y(box.offset))),
    loose.map((box, i) => draw(box, lanes + i * lane, lanes + (i + 1) * lane - 2)));
}
