import assert from "node:assert/strict";
import { browserTest, hostile, settled } from "./harness.js";

const point = (chart, name, x, y, slope, top, ratio) => ({
  kind: "row",
  table: "t",
  chart,
  name,
  x,
  y,
  slope,
  top,
  ratio,
});
const columns = [
  { name: "x", title: "Intensity", unit: "ops/byte" },
  { name: "ratio", title: "Of roof", unit: "share" },
];
const fields = {
  chart: "chart",
  label: "name",
  x: "x",
  y: "y",
  slope: "slope",
  ceiling: "top",
  ratio: "ratio",
};
const records = [
  { kind: "table", id: "t", title: "Points", columns },
  point("first", "lonely", 1, 1, undefined, undefined, 0.1),
  point("second", "low", 10, 5, 2, 100, 0.25),
  point("second", "at the knee", 25, 100, 4, 100, 1),
  point("second", hostile, 0, 0, 1, 100),
  {
    kind: "view",
    page: "summary",
    type: "roofline",
    title: "Roofline",
    tables: ["t"],
    ...fields,
    verdict: hostile,
  },
];

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

browserTest("points, roofs, regions and the crosshair agree with the rows", async (open) => {
  const page = await open(records);
  assert.equal(await page.textContent(".roofline-verdict b"), hostile);
  assert.equal(await page.textContent(".roofline-knee"), "knee 25 ops/byte");
  assert.deepEqual(await page.locator(".roofline-legend button").allTextContents(), [
    "lowmemory25.0%",
    "at the kneecompute100%",
    `${hostile}not drawn`,
  ]);
  assert.equal(await page.locator(".roofline-point").count(), 2);
  assert.equal(await page.locator(".roofline-roof").count(), 3);

  const corner = await page.locator(".roofline-memory").boundingBox();
  const [x] = await centre(page.getByLabel("at the knee", { exact: true }));
  assert.ok(Math.abs(corner.x + corner.width - x) < 1);

  await page.mouse.move(...(await centre(page.getByLabel("low", { exact: true }))));
  const readings = await page.locator(".roofline-crosshair text").allTextContents();
  assert.deepEqual(readings.map(Math.round), [10, 5]);
  assert.match(await page.textContent("#tip"), /Intensity10 ops\/byteOf roof25.0%/);
  await page.getByLabel("Roof of low").focus();
  assert.match(await page.textContent("#tip"), /slope2top100/);
});

browserTest("the chosen point and chart are kept", async (open) => {
  const page = await open(records);
  await page.locator(".roofline-legend button").first().press("Enter");
  await page.reload();
  await settled(page);
  assert.equal(await page.textContent(".roofline-knee"), "knee 50 ops/byte");
  await page.getByLabel("Chart", { exact: true }).selectOption({ label: "first" });
  assert.equal(await page.locator(".roofline-point").count(), 1);
  assert.equal(await page.locator(".roofline-roof, .roofline-knee").count(), 0);
  await page.waitForURL(/roofline.chart=first/);
});

browserTest("no point lies in a region that is false for it, whichever is chosen", async (open) => {
  // The knees are at 10 and 1,000, and each point is on the far side of the other's knee.
  const sides = { wide: "compute", narrow: "memory" };
  const rows = [point("c", "wide", 50, 10, 10, 100, 0.1), point("c", "narrow", 200, 10, 0.1, 100, 0.5)];
  const page = await open([records[0], ...rows, records.at(-1)]);
  for (const chosen of [0, 1]) {
    await page.locator(".roofline-legend button").nth(chosen).click();
    for (const [name, side] of Object.entries(sides)) {
      const [x] = await centre(page.getByLabel(name, { exact: true }));
      const wrong = await page.locator(side === "memory" ? ".roofline-compute" : ".roofline-memory").boundingBox();
      assert.ok(x < wrong.x || x > wrong.x + wrong.width, `${name} with ${chosen} chosen`);
    }
  }
  assert.deepEqual(await page.locator(".roofline-side").allTextContents(), Object.values(sides));
});

browserTest("the chart takes the width of a narrow screen", async (open) => {
  const page = await open(records);
  for (const width of [640, 375]) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction((most) => {
      const drawn = document.querySelector(".roofline-chart > svg").getBoundingClientRect().width;
      return drawn < most && drawn > most - 90;
    }, width);
  }
});

browserTest("a point links to its event, if there is a timeline", async (open) => {
  const table = { ...records[0], columns: [{ name: "name", event: "name" }] };
  const stream = [table, point("c", "gemm", 10, 5, 2, 100, 0.25), records.at(-1)];
  assert.equal(await (await open(stream)).locator(".roofline a").count(), 0);
  const page = await open([...stream, { kind: "kernel", ts_ns: 0, dur_ns: 9, device: 0, stream: 7, name: "gemm" }]);
  const link = new URLSearchParams((await page.getAttribute(".roofline a", "href")).slice(1));
  assert.deepEqual(JSON.parse(link.get("timeline.place")), { name: "gemm", judged: true });
});

browserTest("opens on the point with most to gain, and offers no choice of one chart", async (open) => {
  const page = await open([
    { ...point("only", "near", 10, 19, 2, 100, 0.95), gain: 1 },
    { ...point("only", "far", 10, 5, 2, 100, 0.25), gain: 9 },
    { kind: "view", type: "roofline", tables: ["t"], ...fields, gain: "gain" },
  ]);
  assert.match(await page.textContent(".roofline-legend [aria-pressed=true]"), /^far/);
  assert.equal(await page.locator("main select").count(), 0);
});
