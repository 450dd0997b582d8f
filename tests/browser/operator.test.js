// What holds across the views and pages of an operator's report.
import assert from "node:assert/strict";
import { browserTest, go, render, root, scratchUrl, settled, shell, urlOf } from "./harness.js";

let url;
function operator() {
  url ??= (shell("prof-synth --scenario operator --chip 950 --blocks 6 -o operator"), render("msop-decode operator"));
  return url;
}

/** Line n has one instruction, and stalls for seven reasons, whose order by size is not their order by name. */
function sampled() {
  const reasons = ["Warp_Level_Sync", "IBuf_Empty", "Others", "Nop_Cycles", "Scoreboard_Not_Ready",
    "Resource_conflict", "Register_bank_conflict"];
  const lines = Array.from({ length: 60 }, (_, index) => index + 1);
  const address = (line) => `0x${(4096 + 4 * line).toString(16)}`;
  const samples = (line) => {
    const Details = Object.fromEntries(reasons.map((reason, rank) => [reason, line * (9 - rank)]));
    return { "Stall Sampling(All Samples)": { Details }, "Stall Sampling(Not Issue)": { Details } };
  };
  const Lines = lines.map((Line) => ({ Line, "Address Range": [[address(Line), address(Line)]], ...samples(Line) }));
  const Instructions = lines.map((line) =>
    ({ Address: address(line), Pipe: "VEC", Source: "ADD", "AscendC Inner Code": `k.asc:${line}`, ...samples(line) }));
  const frames = [{ Files: [{ Source: "k.asc", Lines }] }, { Instructions }].map((body) => `${JSON.stringify(body)}\n`);
  shell(`. '${root}/tests/cli/msop.bash'; for type in 3 4; do read -r; frame $type "$REPLY"; done >sampled.bin`, frames.join(""));
  return render("msop-decode sampled.bin");
}

async function turnTo(page, title) {
  await page.locator("nav").getByRole("link", { name: title, exact: true }).click();
  await page.locator("nav [aria-current]", { hasText: title }).waitFor();
  await settled(page);
}

const blocks = (page) => page.locator("select[aria-label=Block]")
  .evaluateAll((lists) => lists.map((list) => list.selectedOptions[0]?.text));
const background = (locator) => locator.evaluate((element) => getComputedStyle(element).backgroundColor);

browserTest("one choice of block holds in every view, on every page and in a link", async (open) => {
  const page = await open(operator(), "#page=details");
  const [opening] = await blocks(page);
  assert.deepEqual(await blocks(page), Array(4).fill(opening));
  assert.equal(await page.textContent(".heatmap-detail h3"), `Block ${opening}`);

  await page.locator("select[aria-label=Block]").last().selectOption("4");
  assert.deepEqual(await blocks(page), Array(4).fill("4"));
  assert.equal(await page.textContent(".heatmap-detail h3"), "Block 4");
  await turnTo(page, "Cache");
  assert.match(await page.textContent(".paired-detail"), /^Block4/);

  await page.locator("canvas").first().press("Home");
  await turnTo(page, "Details");
  assert.deepEqual(await blocks(page), Array(4).fill("0"));
  assert.deepEqual(await blocks(await open(await urlOf(page))), Array(4).fill("0"));
});

browserTest("a view that lacks the chosen block says so", async (open) => {
  const page = await open(operator(), "#page=details&chosen-block=99");
  assert.equal(await page.getByText("Block 99 has no figures here.").count(), 5);
  assert.equal(await page.locator(".bars-line").count(), 0);
});

browserTest("each share of activity shows what it is a share of", async (open) => {
  const page = await open(operator(), "#page=details");
  assert.match(await page.textContent("[data-type=bars] h2"), /^Compute load, as shares of the task's time/);
  assert.match(await page.locator(".diagram-node", { hasText: "Cube" }).textContent(), /Active [\d.]+%of its own cycles/);
});

browserTest("a stall reason has one colour, and no other reason has it", async (open) => {
  const legend = async (page, selector) => {
    const entries = await page.locator(`${selector} > span:has(.swatch)`).all();
    return Promise.all(entries.map(async (entry) => [await entry.textContent(), await background(entry.locator(".swatch"))]));
  };
  const inSource = new Map(await legend(await open(sampled(), "#page=source"), ".source-legend"));
  assert.ok(inSource.size > 3);
  assert.equal(new Set(inSource.values()).size, inSource.size);

  const page = await open(sampled(), "#page=warp-stall");
  const stacked = await legend(page, ".stacked-legend");
  assert.ok(stacked.length > 3);
  for (const [reason, colour] of stacked) assert.equal(colour, inSource.get(reason), reason);
  const bar = page.locator("[data-type=bars] .bars-line").nth(1);
  assert.equal(await background(bar.locator(".bars-fill")), inSource.get(await bar.getAttribute("aria-label")));
});

browserTest("the pipes of a timeline differ in colour", async (open) => {
  const pipes = ["SCALAR", "MTE1", "MTE2", "MTE3", "CUBE", "FIXP", "VECTOR"];
  const page = await open(operator(), "#page=timeline");
  assert.equal(new Set(await page.evaluate(`${JSON.stringify(pipes)}.map((pipe) => nameColour(pipe))`)).size, pipes.length);
});

for (const [name, fragment, links] of [
  ["hot line", "#page=source", "[data-table=source_hot_lines] tbody a"],
  ["hot instruction", "#page=source", "[data-table=source_hot_instructions] tbody a"],
  ["stalled line", "#page=warp-stall", "[data-table=stall_lines] tbody a"],
  ["stalled address", "#page=warp-stall", "[data-table=stall_addresses] tbody a"],
  ["line's bar", "#page=warp-stall", "[data-type=stacked-bars]:has-text('by line') a.bars-line"],
  ["sampled address's bar", "#page=warp-stall", "[data-type=stacked-bars]:has-text('by address') a.bars-line"],
]) {
  browserTest(`a ${name} opens the source there, in view`, async (open) => {
    const page = await open(sampled(), fragment);
    const link = page.locator(links).nth(2);
    const place = (await link.locator(".bars-label").or(link).last().textContent()).split("/").at(-1);
    await link.click();
    await page.waitForFunction((text) => document.querySelector(".source-detail h3")?.textContent.endsWith(` ${text}`), place);
    await page.waitForFunction(() => {
      const { top, bottom } = document.querySelector(".source-row[aria-selected=true]").getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    });
  });
}

browserTest("a simulated run groups the digits of its hot lines, and calls no pipe the host", async (open) => {
  shell("prof-synth --scenario operator --layout simulator -o simulated && profpipe report simulated -o simulated.html");
  const page = await open(scratchUrl("simulated.html"));
  assert.deepEqual(await page.locator("[data-table=ranges] th").allTextContents(), ["Domain", "Range", "Count", "All cores", "Self"]);
  await turnTo(page, "Source");
  assert.match(await page.locator("[data-table=source_hot_lines] tbody td").nth(3).textContent(), /^\d+,\d{3}$/);
});

browserTest("a pipe has its colour in the flame graph, and so have its instructions on the timeline", async (open) => {
  const pipes = ["MTE1", "MTE2", "MTE3"];
  const records = [
    { kind: "table", id: "t", key: ["pipe"], tree: "pipe", columns: [{ name: "ns", unit: "ns", merge: "sum" }] },
    ...pipes.map((pipe) => ({ kind: "row", table: "t", pipe, ns: 10 })),
    { kind: "view", page: "timeline", type: "timeline", tables: ["t"], label: "pipe" },
    { kind: "view", page: "flame", type: "flame", tables: ["t"] },
    ...pipes.map((domain) => ({ kind: "range", ts_ns: 0, dur_ns: 10, pid: 1, tid: domain, domain, name: "MOV" })),
  ];
  for (const name of ["timeline", "flame"]) {
    const page = await open(records, `#page=${name}`);
    // Of the colours that fill a large area, those that are no grey.
    await page.waitForFunction(() => {
      const canvas = document.querySelector("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const areas = new Map();
      for (let at = 0; at < data.length; at += 4) {
        const rgb = [...data.subarray(at, at + 3)];
        if (Math.max(...rgb) - Math.min(...rgb) > 50) areas.set(String(rgb), (areas.get(String(rgb)) ?? 0) + 1);
      }
      return [...areas.values()].filter((area) => area > 3000).length === 3;
    });
  }
});

browserTest("each finding leads to what bears it out, and a line to the source", async (open) => {
  for (const [title, type] of [["Cache", "paired-heatmap"], ["Balance", "strip"], ["Roofline", "roofline"], ["Vector", "bars"]]) {
    const page = await open(operator());
    await go(page, () => page.click(`.verdict dt a:text-is('${title}')`));
    assert.equal(await page.getAttribute(".view-shown", "data-type"), type);
  }
  for (const title of ["Stalls", "Source"]) {
    const page = await open(sampled());
    await go(page, () => page.click(`dt:has-text('${title}') + dd a:text-is('k.asc:60')`));
    assert.match(await urlOf(page), /page=source&source.file=k.asc&source.line=60/);
  }
});

browserTest("the slowest block leads to its row", async (open) => {
  const rows = [0, 1, 2, 3].map((block) => `${block},vector0,${block === 2 ? 90 : 10}`);
  shell("mkdir uneven; cat >uneven/PipeUtilization.csv", ["block_id,sub_block_id,aiv_time(us)", ...rows, ""].join("\n"));
  const page = await open("msop-decode uneven");
  await go(page, () => page.click(".verdict a:text-is('block 2')"));
  assert.match(await page.textContent("[data-table=block_durations] tr[aria-current]"), /^2.*90\.00 µs/);
});

browserTest("a profile that has no timeline does not promise one", async (open) => {
  shell("mkdir plain; cat >plain/PipeUtilization.csv", "block_id,sub_block_id,aiv_time(us)\n0,vector0,10\n");
  shell("profpipe report plain -o plain.html");
  assert.equal(await (await open(scratchUrl("plain.html"))).locator(".verdict, .verdict-no-timeline").count(), 1);
});

browserTest("a pipe has one colour on all timelines, and its own, even where it waits", async (open) => {
  const tracks = { one: ["CUBE", "MTE2"], two: ["MTE2", "RVECST"] };
  const records = Object.entries(tracks).flatMap(([track, pipes]) => [
    ...pipes.map((pipe) => ({ kind: "row", table: track, pid: 1, tid: pipe, pipe })),
    { kind: "view", page: track, type: "timeline", tables: [track], track, lanes: track, label: "pipe" },
    ...pipes.map((tid) => ({ kind: "range", ts_ns: 0, dur_ns: 10, pid: 1, tid, track, domain: "wait", name: `${track} ${tid}` })),
  ]);
  const colours = [];
  for (const [track, pipes] of Object.entries(tracks)) {
    const page = await open(records, `#page=${track}`);
    assert.doesNotMatch(await page.textContent(".timeline-keys"), /critical path/);
    for (const pipe of pipes) {
      await page.getByLabel("Find by name").fill(pipe);
      await page.keyboard.press("Enter");
      colours.push(await background(page.locator(".timeline-detail .swatch").first()));
    }
  }
  assert.equal(colours[1], colours[2]);
  assert.equal(new Set(colours).size, 3);
});

browserTest("the block that a strip names becomes the chosen one", async (open) => {
  const page = await open(operator(), "#page=details");
  const [opening] = await blocks(page);
  const link = page.locator(".strip-chart a", { hasNotText: `block ${opening}` }).first();
  const block = (await link.textContent()).replace("block ", "");
  await go(page, () => link.click());
  assert.deepEqual(await blocks(page), Array(4).fill(block));
});

browserTest("beside an address, a line leads to that line", async (open) => {
  for (const [name, table] of [["source", "source_hot_instructions"], ["warp-stall", "stall_addresses"]]) {
    const page = await open(sampled(), `#page=${name}`);
    await go(page, () => page.click(`[data-table=${table}] a:text-is('k.asc:59')`));
    assert.match(await urlOf(page), /page=source&source.file=k.asc&source.line=59/);
  }
});

browserTest("a tab is spelt as its heading is", async (open) => {
  const page = await open([{ kind: "view", page: "onchip-memory", type: "table", title: "On-chip memory" }]);
  assert.equal(await page.textContent("nav [aria-current]"), "On-chip memory");
});
