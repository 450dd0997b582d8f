import assert from "node:assert/strict";
import { browserTest, hostile, shell } from "./harness.js";

/** Runs in the page: whatever in a diagram lies on something that it should not. */
function collisions(diagram) {
  const all = (selector) => [...diagram.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const holds = (a, b) =>
    a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  const name = (element) =>
    element.closest(".diagram-wire")?.ariaLabel ?? element.parentNode.textContent;
  const rects = all("rect");
  const found = [];

  for (const rect of rects) {
    const others = rects.filter((other) => other !== rect && meet(box(rect), box(other)));
    found.push(...others.map((other) => `${name(rect)} overlaps ${name(other)}`));
    if (!holds(box(diagram), box(rect))) found.push(`${name(rect)} is cut off`);
  }
  for (const text of all("text")) {
    if (!holds(box(text.parentNode.querySelector("rect")), box(text)))
      found.push(`${name(text)} overflows`);
  }
  for (const line of all("polyline")) {
    const points = [...line.points]
      .slice(1)
      .map((point) => point.matrixTransform(line.getScreenCTM()));
    for (const rect of rects.filter((each) => !line.parentNode.contains(each))) {
      const area = box(rect);
      const isInside = ({ x, y }) => meet(area, { left: x, right: x, top: y, bottom: y });
      if (points.some(isInside)) found.push(`${name(line)} runs through ${name(rect)}`);
    }
  }
  return found;
}

for (const chip of ["910b", "310p", "950"]) {
  browserTest(`nothing collides or scrolls in a vector, cube or mix kernel of a ${chip}`, async (open) => {
    shell(`prof-synth --scenario operator --layout kernels --blocks 2 --chip ${chip} -o ${chip}`);
    const kernels = ["SyntheticAdd", "SyntheticMatmul", "SyntheticMatmulGelu"].map((kernel) => {
      const lines = shell(`msop-decode --feature memory ${chip}/${kernel}/0`).trim().split("\n");
      return lines.map((line) => JSON.parse(line));
    });
    for (const records of kernels) {
      const { edges, page: name } = records.find((record) => record.type === "memory-diagram");
      const page = await open(records, `#page=${name}&memory-diagram.metric=requests`);
      assert.equal(await page.locator(".diagram-wire").count(), edges.length);
      assert.deepEqual(await page.locator(".diagram").evaluate(collisions), []);

      await page.setViewportSize({ width: 700, height: 800 });
      await page.waitForFunction(() => {
        const frame = document.querySelector(".diagram-frame");
        return frame.clientWidth < 700 && frame.scrollWidth <= frame.clientWidth;
      });
      assert.equal(await page.locator(".diagram-wire").count(), edges.length);
      assert.deepEqual(await page.locator(".diagram").evaluate(collisions), []);
    }
  });
}

browserTest("shows the chosen block's traffic, activity and tables", async (open) => {
  const table = (id, ...columns) => ({ kind: "table", id, title: id, columns });
  const row = (id, block, fields) => ({ kind: "row", table: id, block, ...fields });
  const page = await open([
    table("paths", { name: "speed", title: "Speed", unit: "GiB/s" }),
    row("paths", 0, { path: 1, speed: 12.5, requests: 100 }),
    row("paths", 0, { path: 2, speed: 0, requests: 0 }),
    row("paths", 7, { path: 1, speed: 3, requests: 12345678 }),
    table("units", { name: "active", title: "Active", unit: "share" }),
    row("units", 0, { node: "A", active: 0.25 }),
    row("units", 7, { node: "A", active: 0.75 }),
    table("native"),
    row("native", 0, { name: "of zero" }),
    row("native", 7, { name: "of seven" }),
    {
      kind: "view",
      page: "summary",
      type: "memory-diagram",
      title: "Memory",
      tables: ["paths", "units"],
      selector: "block",
      edge: "path",
      node: "node",
      edge_values: ["speed", "requests"],
      node_values: ["active"],
      nodes: [
        { name: "A", x: 0, y: 0, height: 1 },
        { name: hostile, x: 1, y: 0, height: 1 },
      ],
      edges: [
        { id: 1, from: "A", to: hostile },
        { id: 2, from: hostile, to: "A" },
        { id: 3, from: "A", to: "nowhere" },
      ],
    },
    {
      kind: "view",
      page: "summary",
      type: "table",
      title: "Native",
      tables: ["native"],
      selector: "block",
    },
  ]);
  const texts = (selector) => page.locator(selector).allTextContents();
  const choose = (list, label) =>
    page.getByLabel(list, { exact: true }).first().selectOption({ label });
  assert.deepEqual(await texts(".diagram-label"), ["12.50", "0"]);
  assert.deepEqual(await texts(".diagram-node"), ["AActive 25.0%", hostile]);
  assert.match(await page.textContent(".figure-legend"), /not drawn: 1/);

  await page.getByText("Tables of this block").click();
  await page
    .locator(".figure-fold")
    .getByLabel("Table", { exact: true })
    .selectOption({ label: "native" });
  await choose("block", "7");
  await choose("On the wires", "requests");
  assert.deepEqual(await texts(".diagram-label"), ["12.35M", "–"]);
  assert.deepEqual(await texts(".diagram-node"), ["AActive 75.0%", hostile]);
  await page.locator(".figure-fold").getByText("of seven").waitFor();
  assert.doesNotMatch(await page.textContent(".figure-fold"), /of zero/);

  await page.locator(".diagram-wire").first().focus();
  assert.match(await page.textContent("#tip"), /Speed3 GiB\/s.*requests12345678/);
});
