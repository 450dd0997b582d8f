import assert from "node:assert/strict";
import { browserTest, go, scratchUrl, settled, shell } from "./harness.js";

/** skewed-job.sh says when each event happens on the true clock. */
const job = (straggler, ranks) => `$DATA/skewed-job.sh ${straggler} ${ranks} | kern-class`;
const aligned = (straggler, ranks) => `${job(straggler, ranks)} | rank-skew --align`;
const fact = (page, title) => page.textContent(`.timeline-detail dt:text-is("${title}") + dd`);
const exact = async (page, title) => Number(/\((.*) ns/.exec(await fact(page, title))[1].replace(/\D/g, ""));
const groups = (page) => page.locator(".toolbar option").allTextContents();
const height = (page) => page.locator(".timeline-plot > div").evaluate((spacer) => spacer.offsetHeight);

async function findNext(page, name) {
  if ((await page.inputValue("input[type=search]")) !== name) await page.fill("input[type=search]", name);
  await page.press("input[type=search]", "Enter");
}

browserTest("ranks share a timeline, in order and on one clock", async (open) => {
  const page = await open(aligned(2, "10 2 0"), "#page=timeline");
  assert.match(await page.textContent(".timeline-job"), /^3 ranks on one clock/);
  assert.deepEqual(await groups(page), ["Rank 0", "Rank 2 (straggler)", "Rank 10"]
    .flatMap((rank) => [`${rank} · GPU 0`, `${rank} · Process 1`]));

  for (const rank of ["Rank 0", "Rank 10", "Rank 2 (straggler)"]) {
    await findNext(page, "nccl");
    assert.equal(await fact(page, "Lane"), `${rank} · GPU 0 › Stream 7`);
    assert.equal((await exact(page, "Start")) + (await exact(page, "Duration")), 1_001_000);
  }
});

browserTest("links stay within a rank, though all have the same pid", async (open) => {
  const page = await open(aligned(2, "0 1 2"), "#page=timeline");
  for (let i = 0; i < 2; i++) await findNext(page, "gemm");
  assert.equal(await exact(page, "Launch"), 100_990);
  await page.click(".timeline-links button");
  assert.equal(await fact(page, "Lane"), "Rank 1 · Process 1 › Thread 1");
  assert.equal(await page.locator(".timeline-links li").count(), 8);
});

browserTest("a large job says which ranks it holds, and folds their hosts", async (open) => {
  const page = await open(aligned(7, "$(seq 0 30)"), "#source=1&page=timeline");
  assert.match(await page.textContent(".timeline-job"), /^16 of 31 ranks.*Rank 7 is the straggler.*: 0, 2, 4, 6, 7, 10, /);

  const folded = await height(page);
  await page.getByRole("button", { name: "Expand" }).click();
  await page.waitForURL(/closed=none/);
  await page.reload();
  await settled(page);
  assert.equal((await height(page)) - folded, 16 * 21);
});

browserTest("a merged report gets its job's timeline, and other sources keep their own", async (open) => {
  const streams = `{ ${job(1, "0 1")} | rank-skew; ${aligned(1, "0 1")}; ${job(1, "5")}; }`;
  const merged = await open(streams, "#page=timeline");
  assert.equal((await groups(merged)).length, 4);
  const other = await open(streams, "#source=3&page=timeline");
  assert.deepEqual(await groups(other), ["GPU 0", "Process 1"]);
  assert.equal(await other.locator(".timeline-job").count(), 0);
});

browserTest("the report of a job has the merged summary first, and then the timeline", async (open) => {
  shell("for r in 0 1 2; do $DATA/skewed-job.sh 2 $r >rank$r.ndjson; done; profpipe report rank?.ndjson -o job.html");
  const page = await open(scratchUrl("job.html"));
  assert.match(await page.innerText("main"), /rank 2[^]*Who is waited for/i);
  await page.click("nav >> text=Timeline");
  assert.match(await page.textContent(".timeline-job"), /^3 ranks on one clock.*Rank 2 is the straggler/);
});

browserTest("a source beyond --timelines says that its events are left out", async (open) => {
  shell(`${job(0, "0 1")} | fmt-html --timelines 1 -o few.html`);
  assert.deepEqual(await groups(await open(scratchUrl("few.html"), "#page=timeline")), ["GPU 0", "Process 1"]);
  const page = await open(scratchUrl("few.html"), "#source=1&page=timeline");
  assert.match(await page.innerText("main"), /leaves out these events/);
});

browserTest("a place is in the rank that it names or that is shown, and on that rank's clock", async (open) => {
  const at = (source, place) => `#source=${source}&page=timeline&timeline.place=${encodeURIComponent(JSON.stringify(place))}`;
  const stream = aligned(2, "0 1 2");
  const [gemm] = shell(stream).split('{"kind":"begin"')[2].split("\n").filter((line) => /"kind":"kernel".*gemm/.test(line));
  const { name, ts_ns } = JSON.parse(gemm);
  for (const fragment of [at(1, { name, ts_ns }), at(0, { name, ts_ns, rank: 1 })]) {
    const page = await open(stream, fragment);
    assert.equal(await fact(page, "Lane"), "Rank 1 · GPU 0 › Stream 7");
    assert.equal(await exact(page, "Launch"), 100_990);
  }
  assert.match(await (await open(stream, at(0, { rank: 9 }))).textContent(".timeline-place"), /does not hold the events of that rank/);
});

browserTest("the straggler, its bars and its cause lead to its events", async (open) => {
  shell("for r in 0 1 2; do $DATA/skewed-job.sh 2 $r >late$r.ndjson; done; profpipe report late?.ndjson -o late.html");
  const follow = async (fragment, selector) => {
    const page = await open(scratchUrl("late.html"), fragment);
    await go(page, () => page.locator(selector).first().click());
    return page;
  };
  // The others come to the first all-reduce 400 us before its end, at 1,001 us.
  for (const [fragment, selector] of [["", ".verdict a:text-is('Rank 2')"], ["", "a.bars-line"], ["#page=ranks", "a.bars-line"]]) {
    const page = await follow(fragment, selector);
    assert.match(await page.textContent(".timeline-range h3"), /^400\.0 µs selected, from 601\.0 µs/, selector);
    await page.waitForURL(/lanes=4/); // Each rank has a stream and a thread.
  }
  const cause = await follow("", ".verdict a:text-is('gemm')");
  assert.equal(await fact(cause, "Lane"), "Rank 2 (straggler) · GPU 0 › Stream 7");
  assert.equal(await exact(cause, "Duration"), 800_000);
});

browserTest("collectives have one colour on the path and on the timeline", async (open) => {
  shell("for r in 0 1; do $DATA/skewed-job.sh 1 $r >hue$r.ndjson; done; profpipe report hue?.ndjson -o hue.html");
  const colour = async (fragment, legend) => (await open(scratchUrl("hue.html"), fragment))
    .locator(`${legend}:text-is('collective') .swatch`).first().evaluate((swatch) => swatch.style.background);
  assert.equal(await colour("#page=timeline", ".timeline-legend button"), await colour("", ".stacked-legend > span"));
});

/** Three ranks in the folder `name`. Step n of rank r has a GEMM of 1 + r ms, or 20 ms more in step 0, and then an all-reduce. */
function steppedJob(name, collective = "ncclDevKernel_AllReduce") {
  for (const rank of [0, 1, 2]) {
    const records = [{ kind: "begin", format: 1, source: `${name}/worker${rank}` }, { kind: "profile", rank, origin_ns: "1000" }];
    for (let step = 0, at = 0; step < 6; step++) {
      const [length, gemm] = [4, 1 + rank].map((ms) => (ms + (step === 0 ? 20 : 0)) * 1e6);
      const work = { kind: "kernel", pid: 1, tid: 1, device: 0, stream: 7, call_ns: 5 };
      records.push({ kind: "range", ts_ns: at, dur_ns: length, pid: 1, tid: 1, name: `ProfilerStep#${step}` },
        { ...work, ts_ns: at + 100, dur_ns: gemm, launch_ns: at + 10, name: "gemm" },
        { ...work, ts_ns: at + 100 + gemm, dur_ns: length - gemm - 200, launch_ns: at + 20, name: collective },
        { kind: "call", ts_ns: at + 30, dur_ns: length - 40, pid: 1, tid: 1, name: "cudaDeviceSynchronize", role: "sync_device" });
      at += length;
    }
    shell(`mkdir -p ${name}; span-sort >${name}/${rank}.ndjson`, [...records, { kind: "end" }].map((each) => JSON.stringify(each)).join("\n"));
  }
  shell(`profpipe report ${name}/?.ndjson -o ${name}.html`);
  return scratchUrl(`${name}.html`);
}

browserTest("a job is named, and its limit, paths, steps and cause lead to the judged steps of a rank", async (open) => {
  const url = steppedJob("night");
  const pathOf = (page) => page.textContent("select[aria-label='Path of'] :checked");
  const follow = async (selector) => {
    const page = await open(url);
    await go(page, () => page.locator(selector).first().click());
    return page;
  };
  assert.equal(await (await open(url)).textContent("h1"), "night: 3 ranks");
  assert.equal(await pathOf(await open(url, "#page=timeline")), "Rank 2 (straggler)");

  const typical = /That is on rank (\d)/.exec(await (await open(url)).textContent(".verdict"))[1];
  for (const [selector, rank] of [[".verdict a:text-is('critical path')", typical], [".stacked-panel a:has-text('Rank 1')", 1]]) {
    const page = await follow(selector);
    assert.equal(await pathOf(page), `Rank ${rank}`);
    assert.match(await page.textContent(".timeline-span"), /^4\.000 ms shown/);
    assert.equal(await page.getAttribute("button:text-is('Critical path')", "aria-pressed"), "true");
  }
  // From the first launch of step 2, at 28 ms, to the end of its all-reduce.
  const step = await follow("[data-table=steps_typical] td a:text-is('2')");
  assert.match(await step.textContent(".timeline-range h3"), /^4\.000 ms selected, from 28\.00 ms/);
  assert.equal(await exact(await follow(".verdict a:text-is('gemm')"), "Duration"), 3_000_000);

  await step.selectOption("select[aria-label='Path of']", "Rank 1");
  await step.waitForURL(/member=1/);
  await step.reload();
  await settled(step);
  assert.equal(await pathOf(step), "Rank 1");
});

browserTest("where ranks share no timeline, a rank's bar leads to its own", async (open) => {
  const page = await open(steppedJob("apart", "relu"));
  await go(page, () => page.click(".stacked-panel a:has-text('Rank 1')"));
  assert.equal(await page.textContent("h1"), "apart/worker1");
  assert.match(await page.textContent(".timeline-span"), /^4\.000 ms shown/);
});

browserTest("a cell that names a rank leads to it, and the list of sources names the job", async (open) => {
  shell("for r in 0 1 2; do $DATA/skewed-job.sh 2 $r >cell$r.ndjson; done; profpipe report cell?.ndjson -o ranks.html");
  const page = await open(scratchUrl("ranks.html"));
  const heading = await page.textContent("h1");
  const link = page.locator("td:last-child a", { hasText: /^rank \d$/ }).first();
  const rank = await link.textContent();
  await go(page, () => link.click());
  await page.reload();
  await settled(page);
  assert.match(await page.textContent("h1"), new RegExp(`^worker${rank.at(-1)}$`));
  assert.equal(await page.textContent("#source option"), heading);
  const sides = await open(scratchUrl("ranks.html"), "#page=more-tables&table.table=profiles");
  assert.equal(await sides.locator("[data-table=profiles] a[href*='page=summary']").count(), 3);
});
