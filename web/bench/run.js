// Times entries in Chromium beside the `twyst` command on one thread, and checks that they agree.
// It needs `dist/`, and the command at `TWYST` or in `../target/release`.

import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { executablePath } from "../scripts/chromium.js";

const RUNS = 5;
const WORK = {
  "The order of `<R, U>`": "order(<R, U>)",
  "The order of the 7x7x7": "use cube(7); order(group())",
  "The order of the 17x17x17": "use cube(17); order(group()) % 1000003",
  "The megaminx's centre": "use megaminx; order(center(group()))",
  "The conjugacy classes of `<R, U>`": "size(conjugacy_classes(<R, U>))",
  "An intersection of subgroups": "order(intersection(<R, U, F2>, <L, U, B2>))",
  "The subgroups of `<R2, U2, F2>`": "size(subgroups(<R2, U2, F2>))",
  "A loop of two million steps": "sum({k * k % 7 for k in 1..2000000})",
  "The 2x2x2's distance table": "use cube2; max(counts(distances(<R, U, F>)))",
  "A first 3x3x3 solve, with its tables": "length(solve(random(group())))",
  "A hundred 3x3x3 solves": "sum({length(solve(random(group()))) for k in 1..100})",
  "A shortest solution of 12 moves": "length(shortest(R U F2 D L B2 U R2 F D2 L U2))",
};

const server = createServer(sirv("dist", { brotli: true })).listen(0, "127.0.0.1");
const command = process.env.TWYST ?? "../target/release/twyst";

/** A new process, with no cache. Its time includes starting. @param {string} source */
function native(source) {
  const flags = ["--threads", "1", "--memory", "1G", "--seed", "0", "-e", source];
  const start = performance.now();
  const answer = execFileSync(command, flags, {
    env: { TWYST_CACHE: "" },
    encoding: "utf8",
  }).trim();
  return { answer, time: performance.now() - start };
}

/** From Run to the answer on the page. @param {import("@playwright/test").Page} page @param {string} source */
async function timed(page, source) {
  await page.waitForTimeout(500);
  // An entry of two statements gets no preview, which would do some of the work beforehand.
  await page.getByRole("textbox", { name: "Entry" }).fill(`let unused = 0; ${source}`);
  await page.waitForTimeout(500);
  return page.evaluate(async () => {
    const [start, answer] = [
      performance.now(),
      () => document.querySelector(".entry .lines")?.textContent,
    ];
    await new Promise((resolve) => {
      new MutationObserver(() => answer() && resolve(0)).observe(document.body, {
        subtree: true,
        childList: true,
      });
      document.getElementById("run")?.click();
    });
    return { time: performance.now() - start, answer: answer() };
  });
}

/** In a new browser, which compiles each function when it is first called, and then once more. @param {string} source */
async function inBrowser(source) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  // Each entry then has the seed 0.
  await page.addInitScript(() => Object.assign(Math, { random: () => 0 }));
  await page.goto(`http://127.0.0.1:${port}/`);
  await page.waitForSelector("body.is-ready");
  const first = await timed(page, source);
  // This ends the worker, with its tables. Only the compiled code stays.
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Start over" }).click();
  const again = await timed(page, source);
  await browser.close();
  return { first, again };
}

const median = (/** @type {number[]} */ times) =>
  times.sort((a, b) => a - b)[times.length >> 1] ?? 0;

console.log("| Work | Native | Chromium, at first | Again |\n| --- | --- | --- | --- |");
for (const [title, source] of Object.entries(WORK)) {
  /** @type {Record<"native" | "first" | "again", { answer: unknown, time: number }>[]} */
  const runs = [];
  for (let run = 0; run < RUNS; run++)
    runs.push({ native: native(source), ...(await inBrowser(source)) });
  const answers = new Set(runs.flatMap((run) => Object.values(run).map(({ answer }) => answer)));
  if (answers.size > 1) throw new Error(`${source} gave ${[...answers].join(" and ")}`);
  const time = (/** @type {"native" | "first" | "again"} */ way) =>
    median(runs.map((run) => run[way].time));
  const cell = (/** @type {number} */ taken) =>
    `${taken.toFixed(0)} ms, ${(taken / time("native")).toFixed(1)}×`;
  console.log(
    `| ${title} | ${time("native").toFixed(0)} ms | ${cell(time("first"))} | ${cell(time("again"))} |`,
  );
}
server.close();
