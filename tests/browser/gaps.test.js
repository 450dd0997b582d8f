// The views of trace-diff: gaps and layers.
import assert from "node:assert/strict";
import { browserTest, hostile, settled, shell } from "./harness.js";

/** Writes a side of a diff, from [class, name, nanoseconds, layer] for each kernel. */
function side(file, kernels) {
  const records = kernels.map(([kind, name, dur_ns, layer], launch_ns) => ({
    kind: "kernel", launch_ns, dur_ns, class: kind, name, layer, op: `op_${kind}`, stack: `main;${kind}\\;1`,
  }));
  shell(`cat >${file}`, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

const texts = (locator) => locator.allTextContents();

browserTest("gaps open into kernels, operators and stacks, and layers are charted", async (open) => {
  side("a", [["gemm", "old_gemm", 100, 0], ["gemm", "old_gemm", 100, 1], ["norm", "n", 300, 1], ["rope", "r", 50]]);
  side("b", [["gemm", hostile, 400, 0], ["gemm", hostile, 200, 1], ["norm", "n", 100, 1]]);
  const page = await open("trace-diff --stack-traces --labels old,new a b");
  assert.equal(await page.getAttribute(".view", "data-type"), "verdict");

  const rows = page.locator("[data-type=gaps]").first().locator(".gaps-row");
  const cells = (index) => texts(rows.nth(index).locator(".gaps-line > span"));
  assert.deepEqual(await cells(0), ["gemm", "200 ns", "600 ns", "", "+400 ns", "3.00×", "slower"]);
  assert.deepEqual(await cells(1), ["norm", "300 ns", "100 ns", "", "-200 ns", "0.333×", "faster"]);
  assert.deepEqual(await cells(2), ["rope", "50 ns", "–", "", "-50 ns", "", "only old"]);
  const [slower, faster] = await Promise.all([0, 1].map((i) => rows.nth(i).locator(".gaps-bar").boundingBox()));
  assert.ok(Math.abs(slower.width - 2 * faster.width) < 1);
  assert.ok(Math.abs(faster.x + faster.width - slower.x) < 1);

  await rows.first().locator("summary").press("Enter");
  await page.waitForURL(/gaps.open=0/);
  await page.reload();
  await settled(page);
  assert.deepEqual(await texts(page.locator(".gaps-entry > span")), [
    "old_gemm", "2 × 100 ns", "200 ns", hostile, "2 × 300 ns", "600 ns",
    "gemm;1\nmain", "2 × 100 ns", "200 ns", "gemm;1\nmain", "2 × 300 ns", "600 ns",
  ]);
  assert.deepEqual(await texts(page.locator(".gaps-detail .gaps-name")), ["op_gemm"]);

  await page.click("nav >> text=Layers");
  await page.waitForSelector(".layers-chosen");
  assert.equal(await page.textContent(".layers-status"), "Layer 0: old 100 ns, new 400 ns; +300 ns, slower");
  await page.press(".layers-chart", "ArrowRight");
  assert.equal(await page.textContent(".layers-status"), "Layer 1: old 400 ns, new 300 ns; -100 ns, faster");
  const heights = await page.$$eval(".layers-gap", (bars) => bars.map((bar) => bar.height.baseVal.value));
  assert.equal(Math.round(heights[0] / heights[1]), 3);
  assert.deepEqual(await texts(page.locator(".gaps-name")), ["(no layer)"]);
});

browserTest("the samples are compared per step", async (open) => {
  const page = await open("trace-diff $DATA/synthetic-{baseline,candidate}.json.gz");
  const row = page.locator(".gaps-row", { has: page.getByTitle("attention", { exact: true }) });
  assert.match(await row.textContent(), /2\.[45]\d×slower/);
  await row.locator("summary").click();
  // One attention in each of four layers.
  assert.match(await row.locator(".gaps-entry .faint").first().textContent(), /^4 × /);
});

browserTest("the parts under a gap add up to it, though their operator has kernels of another class", async (open) => {
  const write = (file, gemm, copy) => shell(`cat >${file}`, [["gemm", gemm], ["copy", copy]].map(([name, dur_ns]) =>
    `${JSON.stringify({ kind: "kernel", launch_ns: 0, dur_ns, class: name, name, op: "aten::scaled_dot_product_attention" })}\n`).join(""));
  write("a", 100, 100);
  write("b", 500, 300);
  const page = await open("trace-diff a b");
  await page.setViewportSize({ width: 700, height: 800 });
  const part = page.locator(".gaps-detail .gaps-row .gaps-line > span");
  await page.click(".gaps-row summary");
  await part.first().waitFor();
  assert.deepEqual((await texts(part)).slice(0, 5), ["aten::scaled_dot_product_attention", "100 ns", "500 ns", "", "+400 ns"]);
  assert.ok(await part.first().evaluate((name) => name.clientWidth > 400 && name.scrollWidth <= name.clientWidth));
});

browserTest("figures per step and of all steps have different titles", async (open) => {
  const page = await open("trace-diff $DATA/synthetic-{baseline,candidate}.json.gz");
  const groups = page.locator("[data-type=gaps]").nth(1);
  await groups.locator("summary").first().click();
  const side = groups.locator(".gaps-detail .facts").first();
  await side.waitFor();
  const titles = await texts(side.locator("dt"));
  assert.deepEqual(titles.filter((title) => title.startsWith("count")), ["count, per step", "count, all steps"]);
  assert.equal(new Set(titles).size, titles.length);
});

browserTest("a comparison that the first release saved opens into its groups", async (open) => {
  const page = await open("gunzip <$DATA/format-1/comparison.ndjson.gz");
  const row = page.locator(".gaps-row", { has: page.getByTitle("attention", { exact: true }) });
  await row.locator("summary").click();
  await row.locator(".gaps-entry").first().waitFor();
  assert.deepEqual(await texts(row.locator(".gaps-detail .gaps-name")),
    ["aten::_flash_attention_forward [[4,16,512,64],[4,16,512,64],[4,16,512,64]]"]);
});
