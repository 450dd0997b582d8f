import assert from "node:assert/strict";
import { browserTest, hostile, scratchUrl, settled, shell } from "./harness.js";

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

browserTest("a report's GPU time has the copies, and a module's instances share a frame", async (open) => {
  const host = { pid: 1, tid: 1 };
  const records = ["Conv2d_0", "Conv2d_1", "Conv1d_0"].flatMap((name, i) => [
    { kind: "range", ts_ns: 1000 * i, dur_ns: 100 + i, ...host, domain: "module", name },
    { kind: "kernel", ts_ns: 1000 * i + 200, dur_ns: 200, launch_ns: 1000 * i + 10, ...host, device: 0, name: "k" },
    { kind: "memcpy", ts_ns: 1000 * i + 400, dur_ns: 70, launch_ns: 1000 * i + 20, ...host, device: 0, name: "c" },
    { kind: "memset", ts_ns: 1000 * i + 500, dur_ns: 30, launch_ns: 1000 * i + 30, ...host, device: 0, name: "s" },
  ]);
  const input = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  shell("span-sort | profpipe report - -o modules.html", input);
  const page = await open(scratchUrl("modules.html"), "#page=flame-graph");
  assert.equal(await page.getByLabel("Width").locator("option:checked").textContent(), "GPU");
  assert.equal(await page.textContent(".flame-status"), "All: 900 ns (100%)");
  await page.focus(".flame-canvas");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.textContent(".flame-status"), "Conv2d_*: 600 ns (66.7%)");
  await page.click(".flame-link");
  await page.locator(".timeline-matches", { hasText: /^1 of/ }).waitFor();
});

browserTest("takes 100,000 paths, and one of great depth", async (open) => {
  const rows = Array.from({ length: 100_000 }, (_, i) => [`top${i % 10};leaf${i}`, 0, 1]);
  const page = await open(stream([...rows, ["f;".repeat(20_000) + "g", 0, 100_000]]), "#page=flame-graph");
  await page.getByLabel("Search frames").fill("leaf");
  assert.equal(await page.textContent(".flame-matches"), "100,000 frames: 100.0 µs (50.0%)");
});

browserTest("a frame leads to a judged call of its own class of module", async (open) => {
  const records = ["Conv1d_0", "Conv2d_0"].map((name, i) =>
    ({ kind: "range", ts_ns: 1000 * i, dur_ns: 100, pid: 1, tid: 1, domain: "module", name }));
  const page = await open([...stream([["Conv2d_*", 100, 100]]).slice(0, -1), ...records, { kind: "end" }], "#page=flame-graph");
  await page.focus(".flame-canvas");
  await page.keyboard.press("ArrowDown");
  assert.match(decodeURIComponent(await page.getAttribute(".flame-link", "href")), /"judged":true/);
  await page.click(".flame-link");
  await page.locator(".timeline-matches", { hasText: /^1 of 1$/ }).waitFor();
  assert.match(await page.textContent(".timeline-detail h3"), /Conv2d_0/);
});
