import assert from "node:assert/strict";
import { browserTest, go, hostile, scratchUrl, settled, shell } from "./harness.js";

const thread = { pid: 1, tid: 1 };
const MS = 1_000_000;

/** Six steps load for 2 ms, and then wait for a GEMM of 6 ms. It takes 56 ms in step 0 and 6.25 ms in step 4. */
function run(load = "load") {
  const records = [];
  for (let step = 0, at = 0; step < 6; step++) {
    const gemm = (6 + (step === 0 ? 50 : step === 4 ? 0.25 : 0)) * MS;
    const [launch_ns, end] = [at + 2 * MS, at + 2 * MS + 10 + gemm];
    records.push(
      { kind: "range", ts_ns: at, dur_ns: end - at, ...thread, name: `ProfilerStep#${step}` },
      { kind: "range", ts_ns: at, dur_ns: 2 * MS, ...thread, name: load },
      { kind: "kernel", ts_ns: launch_ns + 10, dur_ns: gemm, launch_ns, call_ns: 5, ...thread, device: 0, stream: 7, name: "my_gemm" },
      { kind: "call", ts_ns: launch_ns + 5, dur_ns: gemm + 5, ...thread, name: "cudaDeviceSynchronize", role: "sync_device" });
    at = end;
  }
  const lines = records.map((record) => JSON.stringify(record)).join("\n");
  return `echo '${lines}' | kern-steps | kern-class | cp-replay | cp-walk --pieces 9 | gpu-idle | kern-stats | prof-verdict`;
}

const job = `"$DATA/skewed-job.sh" 2 0 1 2 | kern-class | rank-skew --each | table-merge`;
const fact = async (page, title) => (await page.locator(`dt:text-is("${title}") + dd`).first().textContent()).split(" (")[0];
const box = (page, selector) => page.locator(selector).first().boundingBox();
const placeOf = async (link) => JSON.parse(new URLSearchParams((await link.getAttribute("href")).slice(1)).get("timeline.place"));
const table = (id, columns, rows, hints) =>
  [{ kind: "table", id, key: [], columns, ...hints }, ...rows.map((row) => ({ kind: "row", table: id, ...row }))];

async function follow(page, link) {
  await link.click();
  await page.waitForSelector("canvas");
  await settled(page);
}

browserTest("the verdict, the path, the changes and the steps fit the first screen, and stack when it is narrow", async (open) => {
  const page = await open(run());
  const views = ["verdict", "parts", "bars", "columns"].map((type) => `[data-type=${type}]`);
  const [verdict, ...pictures] = await Promise.all(views.map((view) => box(page, view)));
  for (const picture of pictures) assert.ok(picture.x > verdict.x + verdict.width && picture.y + picture.height <= 800);
  assert.deepEqual(await page.locator(".verdict-leads dt").allTextContents(), ["Limit", "Try"]);

  // The ordinary steps have a mean of 6.05 ms in the kernel and 2 ms on the host.
  const [kernel, host] = await Promise.all(["kernel", "host"].map((cause) => box(page, `.parts-bar [aria-label=${cause}]`)));
  assert.ok(Math.abs(kernel.width / host.width - 6.05 / 2) < 0.05);
  assert.equal(await page.locator(".columns-column").count(), 6);
  assert.match(await page.getAttribute(".columns-marked", "aria-label"), /^ProfilerStep#0, 58\.00 ms\. Set aside: odd$/);
  assert.equal(await page.locator(".columns-marked").count(), 1);

  await page.setViewportSize({ width: 700, height: 800 });
  assert.equal((await box(page, views[1])).x, (await box(page, views[0])).x);
  await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
});

browserTest("one click leads from a name in the verdict or a change to its event, and from a step to its stretch", async (open) => {
  for (const [selector, text, duration] of [
    [".verdict-rest a", "my_gemm", "6.250 ms"],
    [".verdict-leads a", "load", "2.000 ms"],
    ["a.bars-line", "no host time in 'load'", "2.000 ms"],
  ]) {
    const page = await open(run());
    await follow(page, page.locator(selector, { hasText: text }).first());
    assert.equal(await fact(page, "Duration"), duration, `${selector} ${text}`);
  }
  for (const [selector, stretch] of [
    [".verdict-rest a:text-is('ProfilerStep#0')", /^58\.00 ms selected, from 0 ns/],
    [".columns-column:nth-child(5)", /^8\.250 ms selected, from 82\.00 ms/],
  ]) {
    const page = await open(run());
    await follow(page, page.locator(selector));
    assert.match(await page.textContent(".timeline-range h3"), stretch);
  }
});

browserTest("a name leads to its longest event in the judged steps, and the warm-up's is one step back", async (open) => {
  // The range lasts 2 ms in step 0, which is set aside, 1.9 ms in step 2 and 1.5 ms in the others.
  const shorten = (at, ns) => `s/"ts_ns":${at},"dur_ns":2000000,/"ts_ns":${at},"dur_ns":${ns},/`;
  const shorter = [[58 * MS + 10, 1.5], [66 * MS + 20, 1.9], [74 * MS + 30, 1.5], [82 * MS + 40, 1.5], [90.25 * MS + 50, 1.5]];
  const page = await open(run().replace("| kern-steps", `| sed '${shorter.map(([at, ms]) => shorten(at, ms * MS)).join(";")}' | kern-steps`));
  await follow(page, page.locator(".verdict a", { hasText: "load" }).first());
  assert.equal(await fact(page, "Duration"), "1.900 ms");
  assert.match(await page.textContent(".timeline-place"), /^load6 matches, the longest first; 1 longer outside the judged steps/);
  await page.keyboard.press("p");
  assert.equal(await fact(page, "Duration"), "2.000 ms");
});

browserTest("the limit and the path's bar lead to the longest piece of an ordinary step", async (open) => {
  const page = await open(run());
  const piece = { cause: "kernel", ts_ns: 58 * MS + 3 * 8 * MS + 2 * MS + 50, dur_ns: 6.25 * MS };
  assert.deepEqual(await placeOf(page.locator(".parts-bar [aria-label=kernel]")), piece);
  assert.deepEqual(await placeOf(page.locator(".verdict-leads dd a").first()), piece);
  assert.equal(await page.locator("[data-type=bars] div.bars-line").count(), 0);
});

browserTest("a row leads to its longest call in the judged steps, and a cause to its longest piece there", async (open) => {
  for (const id of ["kernels", "classes", "critical"]) {
    const page = await open(run(), "#parts.critical.open=1");
    await follow(page, page.locator(`[data-table=${id}] td a`, { hasText: /gemm|^kernel$/ }).first());
    assert.equal(await fact(page, "Duration"), "6.250 ms", id);
  }
});

browserTest("the operator at the peak of memory leads to the call that ran then", async (open) => {
  const range = (ts_ns, dur_ns) => ({ kind: "range", ts_ns, dur_ns, ...thread, domain: "op", name: "aten::mm" });
  const change = (ts_ns, bytes, value) => ({ kind: "counter", ts_ns, ...thread, device: 0, series: "allocated", bytes, value, id: 1 });
  const lines = [range(0, 9000), range(10_000, 2000), change(11_000, 512, 512), change(13_000, -512, 0)].map((each) => JSON.stringify(each));
  const page = await open(`echo '${lines.join("\n")}' | mem-peak | prof-verdict`);
  await follow(page, page.locator(".verdict a:text-is('aten::mm')"));
  assert.equal(await fact(page, "Duration"), "2.000 µs");
});

browserTest("without a timeline, a finding leads to its table and a name to its row", async (open) => {
  const page = await open(`${run()} --no-events`);
  assert.match(await page.textContent(".verdict-no-timeline"), /timeline.*profpipe report/);
  assert.equal(await page.locator("main a").count(), await page.locator(".verdict a[href]:not([href*=timeline])").count());
  await go(page, () => page.click("dt a:text-is('Limit')"));
  assert.match(await page.textContent(".view-shown h2"), /critical path/);
  await go(page, () => page.click(".verdict-rest a:text-is('my_gemm')"));
  assert.match(await page.textContent("[data-table=critical_kernels] tr[aria-current]"), /my_gemm/);
  assert.equal(await (await open(run())).locator(".verdict-no-timeline").count(), 0);
});

browserTest("a name in the verdict stays text", async (open) => {
  const page = await open(run(hostile));
  assert.match(await page.textContent(".verdict-leads a:has-text('onerror')"), /^<\/script><img src=x/);
});

browserTest("the links of findings on one topic are joined, and pass over parts of words", async (open) => {
  const finding = (text, words, name) => JSON.stringify({ kind: "finding", topic: "own", text, links: [{ text: words, place: { name } }] });
  const findings = [finding("An overload of load.", "load", "load"), finding("Then load again.", "load", "my_gemm")];
  const page = await open(`{ ${run().replace(" | prof-verdict", "")} | sed '$i ${findings.join("\\n")}'; } | prof-verdict`);
  const line = page.locator(".verdict dd", { hasText: "An overload" });
  assert.deepEqual(await Promise.all((await line.locator("a").all()).map(placeOf)), [{ name: "load" }, { name: "my_gemm" }]);
  assert.equal(await line.locator("a").first().evaluate((link) => link.previousSibling.textContent), "An overload of ");
});

browserTest("of many steps a column shows the marked one, or else the tallest", async (open) => {
  const rows = Array.from({ length: 1200 }, (_, n) => ({ n, name: `s${n}`, a: n === 17 ? 9 : 5, odd: n === 33 ? "yes" : undefined }));
  const view = { kind: "view", type: "columns", tables: ["t"], along: "n", label: "name", values: ["a"], mark: "odd" };
  const page = await open([...table("t", [], rows), view]);
  const labels = await page.locator(".columns-column").evaluateAll((all) => all.map((each) => each.ariaLabel.split(",")[0]));
  assert.deepEqual([labels.length, ...labels.slice(0, 4)], [120, "s0", "s17", "s20", "s33"]);
});

browserTest("small tables share a row, and a long one scrolls in place", async (open) => {
  const wide = Array.from({ length: 24 }, (_, n) => ({ name: `${n}`.padEnd(200, "x") }));
  const page = await open([...table("a", [], [{ x: 1 }]), ...table("wide", [], wide), ...table("b", [], [{ y: 2 }])]);
  const [a, b, long] = await Promise.all(["a", "b", "wide"].map((id) => box(page, `[data-table=${id}]`)));
  assert.ok(a.y === b.y && b.x > a.x && long.y > a.y && long.height < 420);
});

browserTest("tables are whole, and keep their places when their page is shown again", async (open) => {
  const row = Object.fromEntries(Array.from({ length: 6 }, (_, n) => [`column${n}`, n]));
  const page = await open([..."abc"].flatMap((id) => table(id, [], [row])).concat(table("d", [], [row], { detail: true })));
  const places = () => Promise.all([..."abc"].map((id) => box(page, `[data-table=${id}]`)));
  const before = await places();
  await page.setViewportSize({ width: 400, height: 800 });
  await page.waitForFunction(() => document.querySelector("table").offsetWidth < 650);
  await go(page, () => page.click("nav >> text=More tables"));
  await page.setViewportSize({ width: 1280, height: 800 });
  await go(page, () => page.click("nav >> text=Summary"));
  await page.waitForFunction(() => [...document.querySelectorAll(".table-box")].every((each) => each.scrollWidth <= each.clientWidth));
  assert.deepEqual(await places(), before);
});

browserTest("on a phone no heading of a verdict or a card breaks inside a word", async (open) => {
  const rows = table("t", [{ name: "a", title: "Communication" }], [{ a: "Rank 2 came last to all of its collectives." }]);
  for (const type of ["verdict", "cards"]) {
    const page = await open([...rows, { kind: "view", type, tables: ["t"], leads: ["a"] }]);
    await page.setViewportSize({ width: 390, height: 800 });
    const lines = await page.locator("dt").evaluate((heading) => {
      const range = new Range();
      range.selectNodeContents(heading);
      return range.getClientRects().length;
    });
    assert.equal(lines, 1, type);
  }
});

browserTest("an operator and a comparison open on a verdict whose main lines lead", async (open) => {
  const leads = async (stream) => (await open(stream)).locator(".verdict-leads dt").allTextContents();
  assert.deepEqual(await leads("prof-synth --scenario operator -o leads && msop-decode leads"), ["Limit", "Try"]);
  assert.ok((await leads(`trace-diff "$DATA"/synthetic-{baseline,candidate}.json.gz`)).includes("Look first at"));
});

browserTest("a job opens on who is waited for, and has a page of its ranks", async (open) => {
  const page = await open(job);
  assert.match(await page.textContent(".verdict-leads dd"), /^Rank 2\./);
  assert.equal(await page.textContent(".layout-side .bars-label"), "Rank 2");
  const ranks = await open(job, "#page=ranks");
  assert.deepEqual(await ranks.locator("h2").allTextContents(), ["Time in collectives, by rank", "Transfer and waits, by collective"]);
  assert.deepEqual((await ranks.locator(".stacked-legend").first().locator("> span").allTextContents()).sort(), ["Transfer", "Waits"]);
});

browserTest("the peak of memory is a link, in the verdict and in its chart", async (open) => {
  const samples = [[100, 1024, 1024], [2 * MS, 4096, 3072], [4 * MS, 1024, -3072]].map(([ts_ns, value, bytes]) =>
    JSON.stringify({ kind: "counter", ts_ns, ...thread, device: 0, name: "GPU 0", series: "allocated", unit: "bytes", value, bytes }));
  const stream = `echo '${samples.join("\n")}' | mem-peak | prof-verdict`;
  assert.equal((await placeOf((await open(stream)).locator(".verdict dd a"))).ts_ns, 2 * MS);
  const peak = (await open(stream, "#page=memory")).locator("a.levels-peak");
  assert.equal(await peak.textContent(), "Peak 4.000 KiB");
  assert.equal((await placeOf(peak)).ts_ns, 2 * MS);
});

browserTest("the page of efficiency has the roofline and the ranking", async (open) => {
  const op = { kind: "range", ts_ns: 0, dur_ns: 50, ...thread, domain: "op", name: "aten::mm",
    shape: "[[4096,4096],[4096,4096]]", types: "c10::BFloat16,c10::BFloat16" };
  const kernel = { kind: "kernel", ts_ns: 100, dur_ns: MS, launch_ns: 10, ...thread, device: 0, stream: 7, name: "my_gemm" };
  const lines = [{ kind: "device", id: 0, name: "NVIDIA H100 80GB HBM3" }, op, kernel].map((record) => JSON.stringify(record));
  const page = await open(`echo '${lines.join("\n")}' | kern-class | kern-attr --ops | kern-cost`, "#page=efficiency");
  assert.deepEqual(await page.locator(".view").evaluateAll((all) => all.map((each) => each.dataset.type)), ["roofline", "bars"]);
  await follow(page, page.locator("a.bars-line", { hasText: "aten::mm" }));
  assert.equal(await fact(page, "Duration"), "1.000 ms");
});

browserTest("the recipes report and summary open on the same pictures", async (open) => {
  for (const recipe of ["report", "summary"]) {
    shell(`profpipe ${recipe} "$DATA/synthetic-training.sqlite.gz" -o ${recipe}.html`);
    const views = (await open(scratchUrl(`${recipe}.html`))).locator(".layout-first .view");
    assert.deepEqual(await views.evaluateAll((all) => all.map((each) => each.dataset.type)), ["verdict", "parts", "bars", "columns"]);
  }
});

browserTest("a Python frame on the path, and faster GPU work where copies are the limit, lead to their events", async (open) => {
  const work = { ...thread, device: 0, stream: 7 };
  const lines = [
    { kind: "kernel", ts_ns: 10, dur_ns: 1000, launch_ns: 0, ...work, name: "small" },
    { kind: "frame", ts_ns: 5, dur_ns: 2 * MS, ...thread, name: "net.py(3): forward" },
    { kind: "memcpy", ts_ns: 2 * MS + 20, dur_ns: 7 * MS, launch_ns: 2 * MS + 10, ...work, name: "upload" },
  ].map((record) => JSON.stringify(record));
  for (const [text, duration] of [["net.py(3): forward", "2.000 ms"], ["all GPU work twice as fast", "7.000 ms"]]) {
    const page = await open(`echo '${lines.join("\n")}' | kern-class | cp-replay | cp-walk`);
    await follow(page, page.getByRole("link", { name: new RegExp(`^${text.replace(/[()]/g, ".")}`) }).first());
    assert.equal(await fact(page, "Duration"), duration, text);
  }
});

browserTest("what a comparison says to look at first leads to its lead", async (open) => {
  shell(`profpipe compare "$DATA"/synthetic-{baseline,candidate}.json.gz -o compare.html`);
  const page = await open(scratchUrl("compare.html"));
  const link = page.locator("dt:has-text('Look first at') + dd a");
  const name = await link.textContent();
  await go(page, () => link.click());
  const lead = page.locator("[data-table=leads]").getByText(name, { exact: true }).first();
  assert.ok(await lead.evaluate((element) => element.getBoundingClientRect().top >= 0 && element.getBoundingClientRect().bottom <= innerHeight));
});
