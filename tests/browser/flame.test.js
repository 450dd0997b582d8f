import assert from "node:assert/strict";
import { browserTest, hostile, settled } from "./harness.js";

const sum = (name, more) => ({ name, title: name, unit: "ns", merge: "sum", ...more });
const columns = [sum("host", { overlaps: true }), sum("self"), sum("gpu")];
const stream = (rows) => [
  { kind: "begin", format: 1, source: "ranges" },
  { kind: "table", id: "ranges", tree: "path", sort: ["gpu"], columns },
  ...rows.map(([path, self, gpu]) => ({ kind: "row", table: "ranges", path, self, gpu, host: 1 })),
  { kind: "end" },
];

browserTest("sums subtrees, and follows the keys, the pointer and the search", async (open) => {
  const page = await open(stream([
    ["step", 100, 0],
    ["step;a\\;b", 50, 400],
    ["step;a\\;b", 50, 100],
    ["step;a\\;b;step", 0, 100],
    [`step;${hostile}`, 600, 200],
    ["idle", 200, 200],
  ]), "#page=flame-graph");
  const status = () => page.textContent(".flame-status");
  const trail = () => page.locator(".flame-trail button").allTextContents();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return status();
  };

  assert.deepEqual(await page.getByLabel("Width").locator("option").allTextContents(), ["self", "gpu"]);
  await page.focus(".flame-canvas");
  assert.equal(await press("ArrowDown"), "step: 800 ns (80.0%)");
  assert.equal(await press("ArrowDown"), "a;b: 600 ns (60.0%)");
  assert.equal(await press("ArrowRight", "Enter"), `${hostile}: 200 ns (20.0%)`);
  await page.reload();
  await settled(page);
  assert.deepEqual(await trail(), ["All", "step", hostile]);
  await page.getByLabel("Width").selectOption("0");
  assert.equal(await status(), `${hostile}: 600 ns (60.0%)`);

  await page.click(".flame-trail button >> nth=0");
  await page.getByLabel("Search frames").fill("STEP");
  assert.equal(await page.textContent(".flame-matches"), "1 frame: 800 ns (80.0%)");
  await page.getByLabel("Width").selectOption("1");
  assert.equal(await page.textContent(".flame-matches"), "2 frames: 800 ns (80.0%)");

  const position = { x: 1100, y: 30 };
  await page.hover(".flame-canvas", { position });
  assert.match(await page.textContent("#tip"), /^idle.*200 ns \(20.0%\)/);
  await page.click(".flame-canvas", { position });
  assert.deepEqual(await trail(), ["All", "idle"]);
  assert.equal(await press("Escape"), "All: 1.000 µs (100%)");
});

browserTest("takes 100,000 paths, and one of great depth", async (open) => {
  const rows = Array.from({ length: 100_000 }, (_, i) => [`top${i % 10};leaf${i}`, 0, 1]);
  const page = await open(stream([...rows, ["f;".repeat(20_000) + "g", 0, 100_000]]), "#page=flame-graph");
  await page.getByLabel("Search frames").fill("leaf");
  assert.equal(await page.textContent(".flame-matches"), "100,000 frames: 100.0 µs (50.0%)");
});
