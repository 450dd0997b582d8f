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
    "low25.0%",
    "at the knee100%",
    `${hostile}not drawn`,
  ]);
  assert.equal(await page.locator(".roofline-point").count(), 2);
  assert.equal(await page.locator(".roofline-roof").count(), 3);

  const corner = await page.locator(".roofline-compute").boundingBox();
  const [x, y] = await centre(page.getByLabel("at the knee", { exact: true }));
  assert.ok(Math.hypot(corner.x - x, corner.y - y) < 1);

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
  assert.match(page.url(), /roofline.chart=first/);
});
