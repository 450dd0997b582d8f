import assert from "node:assert/strict";
import { browserTest, hostile, settled } from "./harness.js";

const thread = { pid: 7, tid: 8 };
const range = (name, ts_ns, dur_ns, more) => ({ kind: "range", ts_ns, dur_ns, ...thread, name, ...more });
const run = [
  { kind: "device", id: 0, name: "Chip" },
  { kind: "process", pid: 7, name: hostile },
  { kind: "thread", ...thread, name: "main" },
  range("step", 0, 1000),
  { kind: "counter", ts_ns: 0, pid: 7, name: "memory", series: "used", value: 5 },
  range("call", 100, 200, { shape: hostile }),
  { kind: "kernel", ts_ns: 600, dur_ns: 100, launch_ns: 150, ...thread, device: 0, stream: 3, name: "gemm" },
  { kind: "flow", ts_ns: 450, ...thread, to_ns: 800, to_pid: 7, to_tid: 9 },
  range("call", 400, 200),
  { kind: "mark", ts_ns: 500, ...thread, name: "tick" },
  { kind: "counter", ts_ns: 500, pid: 7, name: "memory", series: "used", value: 9 },
  range(hostile, 800, 100, { tid: 9 }),
  { kind: "kernel", dur_ns: 1, launch_ns: 900, name: "timeless" },
];

/** The middle of each line of `run`, in pixels from the top of the canvas. */
const line = { device: 36, stream: 57, marks: 102, outer: 120, inner: 138, counter: 190 };

async function pointAt(page, time, y) {
  const box = await page.locator("canvas").boundingBox();
  return [box.x + 200 + ((box.width - 201) * time) / 1000, box.y + y];
}

const click = async (page, time, y) => page.mouse.click(...(await pointAt(page, time, y)));
const selected = (page) => page.textContent(".timeline-detail h3");
const fact = (page, title) => page.textContent(`.timeline-detail dt:text-is("${title}") + dd`);
const shown = async (page) => (await page.textContent(".timeline-span")).split(" shown")[0];

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

browserTest("the pointer selects events, follows links and measures a range", async (open) => {
  const page = await open(run, "#page=timeline");
  assert.equal(await page.textContent(".timeline-span"), "1.000 µs shown · 6 slices in 4 lanes");
  assert.match(await page.textContent(".view .note"), /start time: 1 event/);

  await click(page, 650, line.stream);
  assert.equal(await fact(page, "Lane"), "GPU 0 · Chip › Stream 3");
  assert.equal(await fact(page, "Since launch"), "450 ns");
  await page.click(".timeline-links button");
  assert.equal(await fact(page, "Start"), "100 ns");
  assert.equal(await fact(page, "shape"), hostile);
  assert.equal(await fact(page, "Lane"), `${hostile} (7) › main (8)`);
  assert.equal(await page.textContent(".timeline-links"), "Launchedgemm");
  await click(page, 500, line.inner);
  assert.equal(await page.textContent(".timeline-links"), `Flow to${hostile}`);
  await click(page, 500, line.marks);
  assert.equal(await selected(page), "tick");
  await click(page, 490, line.counter);
  assert.equal(await fact(page, "Value"), "5");

  await page.keyboard.down("Shift");
  await page.mouse.move(...(await pointAt(page, 200, line.outer)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, 650, line.outer)));
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await page.getByText("gemm").waitFor();
  const table = (await page.innerText(".timeline-range")).replace(/\s+/g, " ");
  assert.match(table, /step range 1 450 ns.* call range 2 300 ns.* gemm kernel 1 50 ns.* tick mark 1/);

  await click(page, 10, line.device);
  await click(page, 50, line.outer - 21);
  assert.equal(await selected(page), "step");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.getByText("667 ns shown").waitFor();
});

browserTest("the keyboard moves, zooms and searches, and the fragment keeps it all", async (open) => {
  const page = await open(run, "#page=timeline");
  await page.focus("canvas");
  await press(page, "Enter");
  assert.equal(await selected(page), "gemm");
  await press(page, "l", "ArrowRight");
  assert.equal(await fact(page, "Start"), "400 ns");
  await press(page, "ArrowUp");
  assert.equal(await selected(page), "step");

  await page.fill("[aria-label='Find by name']", "CALL");
  assert.equal(await page.textContent(".timeline-matches"), "2 matches");
  await press(page, "Shift+Enter");
  assert.equal(await page.textContent(".timeline-matches"), "2 of 2");
  await page.focus("canvas");
  await press(page, "f", "m");
  await page.waitForURL(/zoom=375_625.*range=400_600/);
  await page.reload();
  await settled(page);
  assert.equal(await shown(page), "250 ns");
  assert.equal(await fact(page, "Start"), "400 ns");
  assert.equal(await page.textContent(".timeline-range h3"), "200 ns selected, from 400 ns");
  await page.press("canvas", "s");
  assert.equal(await shown(page), "375 ns");
  await press(page, "0");
  assert.equal(await shown(page), "1.000 µs");
});

browserTest("a view's track and table choose and order thousands of lanes", async (open) => {
  const cores = Array.from({ length: 3000 }, (_, core) => core);
  const page = await open([
    ...cores.map((pid) => range(`work ${pid}.`, 0, 1000, { pid, track: "one" })),
    ...[1, 2, 3, 4, 5].map((n) => range(`crossing ${n}`, 100 * n, 500, { pid: 2999, track: "one" })),
    range("elsewhere", 0, 5000, { track: "two" }),
    { kind: "table", id: "lanes", columns: [] },
    ...cores.map((n) => ({ kind: "row", table: "lanes", pid: 2999 - n, tid: 8, core: `c${2999 - n}`, pipe: "P" })),
    { kind: "view", page: "timeline", type: "timeline", tables: ["lanes"], track: "one", lanes: "lanes", group: "core", label: "pipe" },
  ], "#page=timeline&timeline.zoom=junk&timeline.event=-1");
  assert.equal(await page.textContent(".timeline-span"), "1.000 µs shown · 3,005 slices in 3,000 lanes");
  assert.ok((await page.locator("canvas").boundingBox()).height < 800);
  await click(page, 550, 57 + 5 * 18);
  assert.equal(await selected(page), "crossing 5");
  assert.equal(await fact(page, "Lane"), "c2999 › P");

  await page.$eval(".timeline-plot", (plot) => plot.scrollTo(0, plot.scrollHeight));
  await click(page, 500, (await page.locator("canvas").boundingBox()).height - 12);
  assert.equal(await selected(page), "work 0.");
});

browserTest("dragging pans, and a slice links to its instruction and core", async (open) => {
  const records = [
    range("step", 0, 1000),
    range("load", 300, 100, { pc_addr: "0x10" }),
    { kind: "view", page: "source", type: "source" },
  ];
  const page = await open(records, "#page=timeline&timeline.zoom=200_600");
  await page.mouse.move(...(await pointAt(page, 750, 57)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, 500, 57)), { steps: 3 });
  await page.mouse.up();
  await page.waitForURL(/timeline\.zoom=300_700/);

  await click(page, 100, 75);
  assert.equal(await selected(page), "load");
  const link = await page.getAttribute(".timeline-detail a", "href");
  assert.equal(link, "#page=source&source.address=0x10&source.core=7");
});

browserTest("a kernel's step goes by the name that the program gave it", async (open) => {
  const page = await open([
    ...run.map((record) => (record.name === "gemm" ? { ...record, step: 3 } : record)),
    { kind: "table", id: "steps", key: ["step"], columns: [{ name: "step" }, { name: "name" }] },
    { kind: "row", table: "steps", step: 3, name: "ProfilerStep#1012" },
  ], "#page=timeline");
  await click(page, 650, line.stream);
  assert.equal(await fact(page, "step"), "ProfilerStep#1012");
});

browserTest("a place in the URL selects the longest event that fits it, or its stretch of time", async (open) => {
  const records = [range("a", 0, 100), range("a", 200, 300), range("b", 600, 400)];
  const at = (place) => open(records, `#page=timeline&timeline.place=${encodeURIComponent(JSON.stringify(place))}`);
  assert.equal(await fact(await at({ name: "a" }), "Start"), "200 ns");
  assert.equal(await fact(await at({ name: "a", ts_ns: 0 }), "Duration"), "100 ns");
  const gap = await at({ ts_ns: 100, dur_ns: 100 });
  assert.match(await gap.textContent(".timeline-range h3"), /^100 ns selected, from 100 ns/);
});

const placed = (place, rest = "") => `#page=timeline&timeline.place=${encodeURIComponent(JSON.stringify(place))}${rest}`;
const printed = (records) => `printf '%s\\n' ${records.map((record) => `'${JSON.stringify(record)}'`).join(" ")}`;
const text = async (page, selector) => (await page.innerText(selector)).replace(/\s+/g, " ").trim();
const pixel = async (page, time, y) => {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return page.$eval("canvas", (canvas, [at, top]) =>
    `rgb(${canvas.getContext("2d").getImageData(200 + ((canvas.width - 201) * at) / 1000, top, 1, 1).data.slice(0, 3).join(", ")})`, [time, y]);
};
const swatch = (page, name) =>
  page.$eval(`.timeline-legend button:text-is("${name}") .swatch`, (each) => getComputedStyle(each).backgroundColor);
const work = (name, launch_ns, ts_ns, dur_ns, more) =>
  ({ kind: "kernel", ts_ns, dur_ns, launch_ns, call_ns: 5, ...thread, call: "launch", device: 0, stream: 3, name, ...more });

/** The host launches, waits, loads while the GPU is idle, and launches again. */
const turns = [
  range("step", 0, 1000),
  work("first", 10, 20, 280, { class: "gemm" }),
  { kind: "call", ts_ns: 30, dur_ns: 280, ...thread, name: "sync", role: "sync_device" },
  range("load", 350, 300),
  work("second", 700, 720, 80, { class: "norm" }),
  work("third", 710, 800, 200, { class: "gemm" }),
];

browserTest("work has the colour of its class, and a closed group still shows it", async (open) => {
  const page = await open([
    ...turns,
    { kind: "table", id: "classes", key: ["class"], columns: [{ name: "class", event: "class" }] },
    ...["gemm", "norm"].map((name) => ({ kind: "row", table: "classes", class: name })),
  ], "#page=timeline");
  const [gemm, norm] = [await swatch(page, "gemm"), await swatch(page, "norm")];
  assert.notEqual(gemm, norm);
  assert.deepEqual([await pixel(page, 250, 51), await pixel(page, 790, 51), await pixel(page, 950, 51)], [gemm, norm, gemm]);
  await click(page, 500, line.device);
  assert.deepEqual([await pixel(page, 250, 44), await pixel(page, 790, 44)], [gemm, norm]);
  assert.notEqual(await pixel(page, 500, 44), gemm);
});

browserTest("a gap says what surrounds it and what the host was in, when clicked or linked to", async (open) => {
  const clicked = await open(turns, "#page=timeline");
  await click(clicked, 500, line.stream);
  await clicked.waitForURL(/range=300_720.*lanes=/);
  await clicked.reload();
  await settled(clicked);
  for (const page of [clicked, await open(turns, placed({ device: 0, ts_ns: 300, dur_ns: 420 }))]) {
    assert.equal(await text(page, ".timeline-range h3"), "420 ns with no work on GPU 0, from 300 ns");
    assert.equal(await text(page, ".timeline-range .timeline-columns"),
      "The next work was launched 400 ns into the gap, and started 20 ns later. Before first After second "
      + "Meanwhile Thread 8 was in 300 ns load 110 ns step 10 ns sync");
  }
});

browserTest("a call that blocks, or a copy's, says what it waited for", async (open) => {
  assert.equal(await text(await open(turns, placed({ name: "sync" })), ".timeline-links"), "Waited for first");
  const copy = (name, launch, call_ns) => work(name, launch, launch + 10, 50, { kind: "memcpy", call: "copy", call_ns });
  const replayed = { ...copy("node", 200, 90), graph: true };
  const page = await open([copy("down", 0, 70), copy("up", 100, 5), replayed], placed({ kind: "call" }));
  assert.equal(await page.textContent(".timeline-matches"), "1 of 1");
  assert.equal(await fact(page, "Duration"), "70 ns");
  assert.equal(await text(page, ".timeline-links"), "Waited for down");
});

browserTest("the critical path is a ribbon, and a cause opens its longest pieces", async (open) => {
  const slowed = [range("step", 0, 900), ...turns.slice(1)].map((record) =>
    Object.fromEntries(Object.entries(record).map(([field, value]) => [field, field.endsWith("_ns") ? 1000 * value : value])));
  const stream = `${printed(slowed)} | cp-walk --pieces 9`;
  const page = await open(stream, "#page=timeline");
  assert.equal(await pixel(page, 500, 29), await swatch(page, "host"));
  assert.equal(await pixel(page, 250, 29), await swatch(page, "kernel"));
  await click(page, 500, 34);
  assert.match(await text(page, ".timeline-range h3"), /of host time on the critical path, from .*310,000 ns/);
  assert.equal(await page.getAttribute("button:text-is('Critical path')", "aria-pressed"), "true");

  const kernels = await open(stream, placed({ cause: "kernel" }));
  assert.equal(await selected(kernels), "first");
  await press(kernels, "n");
  assert.equal(await selected(kernels), "third");
});

browserTest("keys work without the focus, but not while typing", async (open) => {
  const page = await open(turns, "#page=timeline");
  await press(page, "w");
  assert.equal(await shown(page), "667 ns");
  await page.press("[aria-label='Find by name']", "s");
  assert.equal(await shown(page), "667 ns");
  assert.equal(await page.inputValue("[aria-label='Find by name']"), "s");
});

browserTest("a place opens in sight with its details, leads on to its like, and survives a reload", async (open) => {
  const many = Array.from({ length: 90 }, (_, tid) => range(tid > 87 ? "deep" : "other", 400, tid + 1, { tid }));
  const page = await open([range("all", 0, 1000), ...many], placed({ name: "deep" }, "&timeline.closed=0"));
  await page.setViewportSize({ width: 700, height: 700 });
  assert.equal(await shown(page), "270 ns");
  await page.waitForFunction(() => document.querySelector(".timeline-plot").scrollTop > 1400
    && document.querySelector(".timeline-panels").getBoundingClientRect().bottom <= innerHeight
    && document.querySelector(".timeline-plot").getBoundingClientRect().bottom <= document.querySelector(".timeline-panels").getBoundingClientRect().top);
  await press(page, "n");
  await page.waitForURL(/match=1/);
  await page.reload();
  await settled(page);
  assert.equal(await fact(page, "Duration"), "89 ns");
  assert.equal(await page.textContent(".timeline-matches"), "2 of 2");
});

browserTest("a step opens as a range, and a place that nothing fits says so", async (open) => {
  const tagged = turns.map((record) => (record.launch_ns >= 700 ? { ...record, step: 1 } : record));
  assert.equal(await text(await open(tagged, placed({ step: 1 })), ".timeline-range h3"), "300 ns selected, from 700 ns");
  for (const place of [{ name: hostile }, { ts_ns: 5000, dur_ns: 10 }, { cause: "host" }]) {
    assert.match(await text(await open(tagged, placed(place)), ".timeline-place"), /^Nothing here fits this place/);
  }
});

browserTest("a slice leads back to its rows", async (open) => {
  const page = await open([
    ...turns,
    { kind: "table", id: "names", title: "By name", key: ["name"], columns: [{ name: "name", event: "name" }] },
    ...["first", "second"].map((name) => ({ kind: "row", table: "names", name })),
  ], placed({ name: "second" }));
  await page.click(".timeline-rows a:text-is('By name')");
  assert.match(await page.textContent("tr[aria-current]"), /second/);
});

browserTest("a frame of the flame graph leads to the ranges on its path, in all steps", async (open) => {
  const records = [
    range("step 1", 0, 400), range("a", 0, 300), range("mm", 10, 50), range("mm", 310, 80),
    range("step 2", 500, 400), range("a", 500, 300), range("mm", 510, 60),
  ];
  const page = await open(`${printed(records)} | cp-sweep --path --fold step`, "#page=flame-graph");
  await page.focus("canvas");
  await press(page, "ArrowDown", "ArrowDown", "ArrowDown");
  await page.click(".flame-link");
  assert.equal(await fact(page, "Start"), "510 ns");
  assert.equal(await page.textContent(".timeline-matches"), "1 of 2");
});

browserTest("a thread that launches work stands above one that began earlier", async (open) => {
  const idle = [range("idle", 0, 1000, { pid: 0 }), range("idle", 0, 1000, { tid: 9 })];
  const page = await open([...idle, range("busy", 10, 990), run.find(({ name }) => name === "gemm")], "#page=timeline");
  await click(page, 500, line.marks);
  assert.match(await page.textContent(".timeline-detail h3"), /busy/);
});
