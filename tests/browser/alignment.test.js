import assert from "node:assert/strict";
import { browserTest, hostile, settled } from "./harness.js";

const row = (fields) => ({ kind: "row", table: "pairs", ...fields });

browserTest("shows both sequences, and steps through the findings", async (open) => {
  const page = await open([
    { kind: "begin", format: 1, source: "diff" },
    { kind: "table", id: "pairs", columns: [] },
    row({ block: 1, type: "paired", a_name: "mm", a_mean_ns: 400, b_name: "mm", b_mean_ns: 200 }),
    row({ block: 2, type: "extra", finding: 2, b_name: "fill", b_mean_ns: 5 }),
    row({ block: 3, type: "fusion", finding: 1, a_name: "add", a_mean_ns: 30, b_name: hostile, b_mean_ns: 40 }),
    row({ block: 3, type: "fusion", finding: 1, a_name: "mul", a_mean_ns: 20 }),
    { kind: "row", table: "why", finding: 1, evidence: hostile },
    { kind: "view", type: "alignment", tables: ["pairs"], sides: ["old", "new"], findings: ["why"] },
    { kind: "end" },
  ]);
  const texts = (selector) => page.locator(selector).allTextContents();

  assert.deepEqual(await texts(".alignment-heading div"), ["old 3 kernels in 450 ns", "new 3 kernels in 245 ns"]);
  assert.deepEqual(await texts(".alignment-chosen .mono"), ["add", "mul", hostile]);
  assert.deepEqual(await texts(".alignment-about dd"), ["2 kernels in 50 ns on old; 1 kernel in 40 ns on new", hostile]);
  const bars = await page.$$eval(".alignment-paired .alignment-track span", (all) => all.map((bar) => bar.style.width));
  assert.deepEqual(bars, ["100%", "50%"]);

  await page.getByRole("button", { name: "Next" }).click();
  await page.reload();
  await settled(page);
  assert.deepEqual(await texts(".alignment-about dd"), ["no kernel on old; 1 kernel in 5 ns on new"]);
  await page.press(".alignment-list", "ArrowRight");
  assert.deepEqual(await texts(".alignment-chosen text"), ["1. fusion"]);
  await page.click(".alignment-extra");
  assert.deepEqual(await texts(".alignment-chosen text"), ["2. extra"]);
});

browserTest("finds the sample's norm, six kernels against one", async (open) => {
  const page = await open("fuse-diff $DATA/synthetic-{baseline,candidate}.json.gz");
  assert.equal(await page.getAttribute(".view", "data-type"), "cards");
  assert.match(await page.textContent(".alignment-about dd"), /^6 kernels in .*; 1 kernel in /);
});
