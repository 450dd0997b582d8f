import assert from "node:assert/strict";
import { browserTest, settled, shell } from "./harness.js";

const thread = { pid: 7, tid: 8 };
const kernel = (name, ts_ns, dur_ns, more) =>
  ({ kind: "kernel", ts_ns, dur_ns, launch_ns: 150, ...thread, device: 0, stream: 3, name, ...more });
const run = [
  { kind: "range", ts_ns: 100, dur_ns: 111, ...thread, domain: "module", name: "Linear_12" },
  kernel("gemm", 300, 50, { call: "launch", call_ns: 9 }),
  kernel("gemm", 400, 70, { call: "launch", call_ns: 4 }),
  { kind: "kernel", ts_ns: 600, dur_ns: 200, device: 0, stream: 3, name: "relu" },
];
const piped = (programs) => `echo '${run.map((record) => JSON.stringify(record)).join("\n")}' | ${programs}`;
const fact = (page, title) => page.locator(`dt:text-is("${title}") + dd`).first().textContent();

/** Follows the link of a row, and returns the page with the timeline. */
async function follow(open, stream, table, text) {
  const page = await open(stream);
  const href = await page.locator(`[data-table=${table}] a`, { hasText: text }).getAttribute("href");
  await page.goto(new URL(href, page.url()).href);
  await page.waitForSelector("canvas");
  await settled(page);
  return page;
}

browserTest("a kernel's row leads to its longest call, a module's to its range and a gap's to its stretch", async (open) => {
  assert.equal(await fact(await follow(open, piped("kern-stats"), "kernels", "gemm"), "Duration"), "70 ns");
  assert.equal(await fact(await follow(open, piped("kern-attr --modules"), "modules", "Linear"), "Duration"), "111 ns");
  const gap = await follow(open, piped("gpu-idle"), "idle_gaps", "470 ns");
  assert.match(await gap.textContent(".timeline-range h3"), /^130 ns with no work on GPU 0, from 470 ns/);
});

browserTest("a call leads to the work of its longest launch, and left-over time leads nowhere", async (open) => {
  const calls = [
    { kind: "table", id: "calls", key: ["call"], columns: [{ name: "call", event: "name" }] },
    ...["launch", "(no call)"].map((call) => ({ kind: "row", table: "calls", call })),
  ];
  assert.equal(await fact(await follow(open, [...run, ...calls], "calls", "launch"), "Duration"), "50 ns");
  assert.deepEqual(await (await open([...run, ...calls])).locator("td a").allTextContents(), ["launch"]);
  assert.equal(await (await open(calls)).locator("td a").count(), 0);
});

browserTest("in a job, a row of one rank leads to that rank's event", async (open) => {
  const ranks = shell("$DATA/skewed-job.sh 2 0 1 2 | kern-class | rank-skew --align").trim().split("\n").map((line) => JSON.parse(line));
  const sources = ranks.filter(({ kind }) => kind === "begin").map(({ source }) => source);
  const merged = [
    { kind: "begin", format: 1, source: "merged" },
    { kind: "table", id: "rank_waits", key: ["source", "name"], columns: [{ name: "source" }, { name: "name", event: "name" }] },
    ...sources.slice(0, 3).map((source) => ({ kind: "row", table: "rank_waits", source, name: "gemm" })),
    { kind: "end" },
  ];
  const page = await open([...merged, ...ranks]);
  const hrefs = await page.$$eval("[data-table=rank_waits] a[href*=timeline]", (links) => links.map((link) => link.href));
  assert.equal(hrefs.length, 3);
  for (const [rank, href] of hrefs.entries()) assert.match(await fact(await open(href), "Lane"), new RegExp(`^Rank ${rank} `));
});

browserTest("a row of a path leads to the range at that path, and not to a longer one of its name", async (open) => {
  const ranges = [["a", 0, 100], ["copy", 10, 20], ["b", 100, 100], ["copy", 110, 80]]
    .map(([name, ts_ns, dur_ns]) => JSON.stringify({ kind: "range", ts_ns, dur_ns, pid: 1, tid: 1, name }));
  const page = await open(`echo '${ranges.join("\n")}' | cp-sweep --path`, "#page=more-tables");
  const href = await page.locator("tr", { hasText: "a;copy" }).locator("a").getAttribute("href");
  assert.equal(await fact(await open(page.url().split("#")[0], href), "Duration"), "20 ns");
});
