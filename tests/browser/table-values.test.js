// What the cells of a table show: rounding, exact values, search and long names.
import assert from "node:assert/strict";
import { browserTest, settled, shell } from "./harness.js";

const tableOf = (columns, rows) => [
  { kind: "table", id: "t", key: [columns[0].name], columns },
  ...rows.map((fields) => ({ kind: "row", table: "t", ...fields })),
];
const column = (page, number) => page.locator(`tbody td:nth-child(${number})`).allTextContents();

/** Of every size, with many that lie halfway between two roundings or just under a unit. */
function seededValues(count) {
  let state = 18;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const scale = () => 10 ** Math.floor(random() * 10);
  const makers = [
    () => Math.ceil(random() * 1000 * scale()),
    () => (Math.floor(1000 + random() * 9000) * 10 + 5) * scale(),
    () => (Math.floor(random() * 10000) + 0.5) / scale(),
    () => 10 ** (random() * 26 - 8),
    () => (random() < 0.5 ? 1000 : 1024) ** Math.ceil(random() * 5) * (1 - random() / 5000),
  ];
  return Array.from({ length: count }, (_, i) => makers[i % makers.length]() * (random() < 0.2 ? -1 : 1));
}

browserTest("the page rounds as fmt-table does", async (open) => {
  const seeded = [580_050_000, 0.9996, ...seededValues(5000)];
  const page = await open(tableOf([{ name: "n" }], [{ n: 1 }]));
  for (const unit of ["ns", "bytes", "share", "GB/s"]) {
    // A larger share has an exponent, where printf() rounds a half to the even digit.
    const values = seeded.filter((v) => unit !== "share" || Math.abs(v) < 1e12);
    const records = tableOf([{ name: "n" }, { name: "v", unit }], values.map((v, n) => ({ n: `r${n}`, v })));
    const text = shell("fmt-table --format markdown --top 0", records.map((each) => `${JSON.stringify(each)}\n`).join(""));
    const expected = [...text.matchAll(/^\| r\d+ +\| +(.*?) \|$/gm)].map(([, cell]) => cell.replace(/\\/g, "").replace("&lt;", "<").replace("&gt;", ">"));
    const shown = await page.evaluate(`${JSON.stringify(values)}.map((v) => formatValue(v, { unit: "${unit}", hasFractions: true }))`);
    assert.equal(expected.length, values.length);
    assert.deepEqual(values.map((v, i) => [v, shown[i], expected[i]]).filter(([, a, b]) => a !== b).slice(0, 5), []);
  }
});

browserTest("a search finds what is shown, and exact values are at hand", async (open) => {
  const columns = [{ name: "name" }, { name: "ns", unit: "ns" }, { name: "raw" }, { name: "secret", detail: true }];
  const others = Array.from({ length: 10 }, () => ({ name: "other", ns: 2000, secret: "12.79" }));
  const page = await open(tableOf(columns, [{ name: "gemm", ns: 12_786_543, raw: 0.123456789 }, ...others]));
  const found = async (query) => {
    await page.fill("input", query);
    return column(page, 1);
  };
  assert.deepEqual(await found("12786"), []);
  assert.equal((await found("2.000 us")).length, 10);
  assert.deepEqual(await found("12.79"), ["gemm"]);

  await page.hover("td >> text=12.79 ms");
  assert.equal(await page.textContent("#tip"), "12786543 ns");
  await page.click("text=Exact values");
  assert.deepEqual(await found("12786"), ["gemm"]);
  await page.reload();
  await settled(page);
  assert.deepEqual(await page.locator("tbody td").allTextContents(), ["gemm", "12786543 ns", "0.123456789"]);
});

browserTest("at half a screen long names keep what tells them apart, and stay in sight", async (open) => {
  const kernel = (functor) => `void at::native::vectorized_elementwise_kernel<4, at::native::${functor}<float>, std::array<char*, 2ul> >(int, std::array<char*, 2ul>)`;
  const names = [kernel("MulFunctor"), kernel("DivFunctor"), "transformers/models/qwen2/and/more/folders/modeling.py(503): forward"];
  const figures = Array.from({ length: 12 }, (_, i) => `figure${i}`);
  const rows = names.map((name) => ({ name, ...Object.fromEntries(figures.map((figure) => [figure, 1])) }));
  const page = await open(tableOf(["name", ...figures].map((name) => ({ name })), rows));
  await page.setViewportSize({ width: 700, height: 800 });
  await page.waitForFunction(() => document.querySelector("tbody td").scrollWidth <= document.querySelector("tbody td").clientWidth);
  const shown = await column(page, 1);
  [/<MulFunctor/, /<DivFunctor/, /^modeling.py\(503\): forward$/].forEach((pattern, i) => assert.match(shown[i], pattern));

  await page.$eval(".table-box", (box) => box.scrollTo(1e4, 0));
  assert.ok(await page.$eval(".table-box", (box) => box.scrollLeft > 100 &&
    box.querySelector("td").getBoundingClientRect().left === box.getBoundingClientRect().left));
  await page.hover("tbody td");
  assert.equal(await page.textContent("#tip"), names[0]);
});

browserTest("no time and no bytes are a bare 0, as in the text", async (open) => {
  const columns = [{ name: "time", unit: "ns" }, { name: "size", unit: "bytes" }];
  const page = await open([{ kind: "table", id: "t", key: [], columns }, { kind: "row", table: "t", time: 0, size: 0 }]);
  assert.deepEqual(await page.locator("tbody td").allTextContents(), ["0", "0"]);
});

browserTest("in a narrow window, the column that orders the rows is in sight and prose wraps", async (open) => {
  const columns = [{ name: "a" }, { name: "b" }, { name: "c" }, { name: "why" }, { name: "gpu", unit: "ns", detail: true }];
  const [long, why] = ["x".repeat(80), "it was not collected, and so there is nothing at all to show here"];
  const page = await open([
    { kind: "table", id: "t", key: ["a", "b", "c"], sort: ["gpu"], columns },
    ...[1, 2].map((gpu) => ({ kind: "row", table: "t", a: long + gpu, b: long, c: long, why, gpu })),
  ]);
  await page.setViewportSize({ width: 700, height: 800 });
  await page.waitForFunction(() =>
    document.querySelector("th[aria-sort]").getBoundingClientRect().right <= document.querySelector(".table-box").getBoundingClientRect().right);
  assert.equal(await page.textContent("th[aria-sort]"), "gpu");
  assert.ok(await page.locator("td", { hasText: why }).first().evaluate((cell) => cell.scrollWidth <= cell.clientWidth));
});
