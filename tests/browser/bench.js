// usage: node bench.js CHROMIUM REPORT SLICES RUNS
//
// Times a report's timeline: from opening its URL to the first draw, and a redraw.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, report, slices, runs] = process.argv.slice(2);

/** Runs in the page. Reading a pixel makes the browser finish what it was asked to paint. */
function timeFrames() {
  const request = requestAnimationFrame;
  window.paints = [];
  window.requestAnimationFrame = (callback) => request((time) => {
    const start = performance.now();
    callback(time);
    const pen = document.querySelector(".timeline-plot canvas")?.getContext("2d");
    if (pen?.getImageData(0, 0, 1, 1).data[3]) window.paints.push({ start, end: performance.now() });
  });
}

async function run(browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(timeFrames);
  await page.goto(`${pathToFileURL(report)}#page=timeline`);
  await page.waitForSelector("body[data-ready]", { timeout: 300_000 });
  const shown = (await page.textContent(".timeline-span")).match(/([\d,]+) slices/)[1];
  assert.equal(shown.replaceAll(",", ""), slices, "the timeline lacks some slices");

  const [first] = await page.evaluate(() => window.paints.splice(0));
  const redraws = [];
  for (let step = 0; step < 21; step++) {
    await page.press(".timeline-plot canvas", "w");
    await page.waitForFunction(() => window.paints.length > 0, null, { polling: 20 });
    const [{ start, end }] = await page.evaluate(() => window.paints.splice(0));
    redraws.push(end - start);
  }
  await page.close();
  return { first: first.end, redraws: redraws.sort((a, b) => a - b) };
}

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const results = [];
  while (results.length < Number(runs)) results.push(await run(browser));
  const [{ first, redraws }] = results.sort((a, b) => a.first - b.first);
  console.log(`first draw ${(first / 1000).toFixed(2)} s after opening the URL; a redraw takes `
    + `${redraws[redraws.length >> 1].toFixed(0)} ms (median), ${redraws.at(-1).toFixed(0)} ms at most`);
} finally {
  await browser.close();
}
