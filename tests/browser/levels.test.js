import assert from "node:assert/strict";
import { browserTest, hostile } from "./harness.js";

browserTest("levels have a panel for each group, and a line for each column", async (open) => {
  const columns = [{ name: "d", title: "Device" }, { name: "a", title: "Used", unit: "bytes" },
    { name: "b", title: "Held", unit: "bytes" }];
  const rows = [{ d: 0, t: 0, a: 1024, b: 4096 }, { d: 0, t: 9, a: 2048, b: 4096 },
    { d: hostile, t: 5, a: 1 }];
  const page = await open([
    { kind: "table", id: "t", title: "Levels", columns },
    ...rows.map((row) => ({ kind: "row", table: "t", ...row })),
    { kind: "view", type: "levels", tables: ["t"], time: "t", values: ["a", "b"], panels: ["d"] },
  ]);
  assert.deepEqual(await page.locator(".levels-legend > *").allTextContents(),
    ["Device 0", "Used", "Held", `Device ${hostile}`, "Used"]);
  await page.waitForSelector(".levels-plot svg");
  assert.equal(await page.locator(".levels-plot .levels-line").count(), 3);
  assert.match(await page.textContent(".levels-plot"), /^0512 B1 KiB1\.5 KiB2 KiB2\.5 KiB3 KiB3\.5 KiB4 KiB02468Peak/);
});
