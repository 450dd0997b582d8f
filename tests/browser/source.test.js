import assert from "node:assert/strict";
import { browserTest, hostile, render, settled } from "./harness.js";

/** A source view of the given tables, each named by its field in the view's record. */
function explorer(tables, more = {}) {
  const ids = Object.keys(tables);
  const records = ids.flatMap((id) => [
    { kind: "table", id, title: id, columns: [] },
    ...tables[id].map((row) => ({ kind: "row", table: id, ...row })),
  ]);
  const fields = Object.fromEntries(ids.map((id) => [id, id]));
  const view = { kind: "view", page: "source", type: "source", tables: ids, ...fields, ...more };
  return [{ kind: "begin", format: 1, source: "kernel" }, ...records, view, { kind: "end" }];
}

const link = (file, line, instruction) => ({ file, line, instruction });
const small = explorer({
  files: [{ file: "main.c" }, { file: hostile }],
  text: ["int a;", "a += f();", hostile].map((text, i) => ({ file: "main.c", line: i + 1, text })),
  line_figures: [
    { file: "main.c", line: 2, core: "c0", cycles: 1200, executed: 3 },
    { file: "main.c", line: 2, core: "c1", cycles: 70, executed: 4 },
    { file: "main.c", line: 3, core: "c0", cycles: 0, executed: 9 },
  ],
  instructions: [
    { instruction: 1, address: "0x10", pipe: "SCALAR", text: "MOV" },
    { instruction: 2, address: "0x18", pipe: "VECTOR", text: hostile },
    { instruction: 3, address: "0x20", pipe: "VECTOR", text: "ADD" },
    { instruction: 4, address: "0x20", pipe: "SCALAR", text: "RET" },
  ],
  instruction_figures: [{ instruction: 1, core: "c0", cycles: 500 }],
  instruction_samples: [
    { instruction: 1, reason: "Active", samples: 10, stalls: 0 },
    { instruction: 1, reason: hostile, samples: 30, stalls: 30 },
  ],
  registers: ["read", "both", "live", "blank"].map((status, i) =>
    ({ instruction: 1, register: `R${i}`, status, survival_time: 5 })),
  links: [link("main.c", 2, 1), link("main.c", 3, 2), link("main.c", 2, 3), link(hostile, 7, 4)],
}, { line_heat: "cycles", instruction_heat: "cycles", open_file: "main.c", open_line: 2 });

const LINES = "[role=grid][aria-label=Lines]";
const INSTRUCTIONS = "[role=grid][aria-label=Instructions]";
const texts = (page, selector) => page.locator(selector).allTextContents();
const chosen = (page) => texts(page, "[aria-selected=true] .source-place");
const marked = (page) => texts(page, ".source-marked .source-place");

browserTest("lines and instructions lead to each other, by pointer and by keys", async (open) => {
  const page = await open(small);
  assert.deepEqual([await chosen(page), await marked(page)], [["2"], ["0x10", "0x20"]]);
  await page.click(`${LINES} .source-row >> nth=2`);
  assert.deepEqual([await chosen(page), await marked(page)], [["3"], ["0x18"]]);
  assert.equal(await page.textContent(".source-detail pre"), hostile);

  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await chosen(page), await marked(page)], [["0x18"], ["3"]]);
  await page.keyboard.press("End");
  assert.deepEqual(await marked(page), ["7"]);
  assert.equal(await page.textContent("[aria-label=File] :checked"), hostile);
  assert.match(await page.textContent(".view .note"), /does not hold the text/);

  await page.reload();
  await settled(page);
  assert.equal(await page.textContent(".source-detail pre"), "RET");
  await page.selectOption("[aria-label=File]", "0");
  await page.click(".source-links button >> nth=1");
  assert.equal(await page.textContent(".source-detail pre"), "ADD");
});

browserTest("shows figures by core and heat, stalls and registers", async (open) => {
  const page = await open(small, "#source.address=0x10");
  const heat = () => texts(page, `${LINES} .source-row .source-heat`);
  assert.deepEqual(await heat(), ["", "1,200", "0"]);
  await page.selectOption("[aria-label=Core]", { label: "c1" });
  assert.deepEqual(await heat(), ["", "70", ""]);
  await page.selectOption("[aria-label=Heat]", { label: "executed" });
  assert.deepEqual(await heat(), ["", "4", ""]);
  await page.getByText("All figures").click();
  assert.deepEqual(await texts(page, `${LINES} .source-row .source-figure`), ["", "70", ""]);

  const widths = await page.locator(".source-bar span")
    .evaluateAll((parts) => parts.map((part) => part.offsetWidth / part.parentNode.offsetWidth));
  assert.deepEqual(widths, [0.75, 0.25, 1]);
  await page.hover(".source-samples .source-bar");
  assert.deepEqual(await texts(page, "#tip td"), [hostile, "30", "75.0%", "Active", "10", "25.0%"]);
  assert.deepEqual((await texts(page, ".source-legend > span")).slice(0, 2), [hostile, "Active"]);
  assert.deepEqual(await texts(page, ".source-registers > span"), ["R0 r", "R1 rw", "1 live"]);
  assert.match(await page.textContent(".source-detail"), /Not issued: 30.*R3blank5/s);

  await page.getByText("As tables").click();
  await page.selectOption("[aria-label=Table]", { label: "registers" });
  await page.locator(".source-tables").getByText("blank").waitFor();
});

browserTest("long listings hold only the rows in sight, and scroll to a choice", async (open) => {
  const numbers = Array.from({ length: 20_000 }, (_, i) => i + 1);
  const hex = (number) => `0x${(4 * number).toString(16)}`;
  const url = render(explorer({
    text: numbers.map((line) => ({ file: "big.c", line, text: `step(${line});` })),
    instructions: numbers.map((instruction) => ({ instruction, address: hex(instruction) })),
    links: numbers.map((line) => link("big.c", line, 20_001 - line)),
  }));
  const page = await open(url, "#source.file=big.c&source.line=15000");
  const inSight = () => page.locator("[aria-selected=true], .source-marked").evaluateAll((rows) =>
    rows.map((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      const outer = row.closest("[role=grid]").getBoundingClientRect();
      return top > outer.top + 30 && bottom <= outer.bottom && row.firstChild.textContent;
    }));

  assert.deepEqual(await inSight(), ["15000", hex(5001)]);
  assert.ok(await page.locator(".source-row").count() < 100);
  await page.press(LINES, "PageDown");
  assert.deepEqual(await inSight(), ["15022", hex(4979)]);
  await page.press(LINES, "End");
  assert.deepEqual(await inSight(), ["20000", hex(1)]);
  await page.locator(LINES).evaluate((listing) => listing.scrollTo(0, listing.scrollHeight / 2));
  await page.getByText("step(10010);").waitFor();
});

browserTest("instructions alone open at the address asked for, or the next", async (open) => {
  const instructions = ["0xffffffffffff0000", "0xffffffffffff0008", "0xffffffffffff0010"]
    .map((address, i) => ({ instruction: i + 1, address, text: "NOP" }));
  const page = await open(explorer({ instructions }), "#source.address=0xffffffffffff0004");
  assert.deepEqual(await chosen(page), ["0xffffffffffff0008"]);
  assert.equal(await page.locator(`${LINES}, [aria-label=File]`).count(), 0);
  await page.press(INSTRUCTIONS, "ArrowUp");
  assert.deepEqual(await chosen(page), ["0xffffffffffff0000"]);
});
