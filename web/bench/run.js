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
  "The megaminx's centre": "use megaminx; order(center(group()))",
  "The conjugacy classes of `<R, U>`": "size(conjugacy_classes(<R, U>))",
  "An intersection of subgroups": "order(intersection(<R, U, F2>, <L, U, B2>))",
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

/** A new browser, from Run to the answer on the page. @param {string} source */
async function inBrowser(source) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  // Each entry then has the seed 0.
  await page.addInitScript(() => Object.assign(Math, { random: () => 0 }));
  await page.goto(`http://127.0.0.1:${port}/`);
  await page.waitForSelector("body.is-ready");
  // An entry of two statements gets no preview, which would do some of the work beforehand.
  await page.getByRole("textbox", { name: "Entry" }).fill(`let unused = 0; ${source}`);
  await page.waitForTimeout(500);
  const result = await page.evaluate(async () => {
    const start = performance.now();
    const finished = new Promise((resolve) => {
      const observer = new MutationObserver(
        () => document.querySelector(".entry .lines") && resolve(0),
      );
      observer.observe(document.body, { subtree: true, childList: true });
    });
    document.getElementById("run")?.click();
    await finished;
    return {
      time: performance.now() - start,
      answer: document.querySelector(".entry .lines")?.textContent,
    };
  });
  await browser.close();
  return result;
}

const median = (/** @type {number[]} */ times) =>
  times.sort((a, b) => a - b)[times.length >> 1] ?? 0;

console.log("| Work | Chromium | Native | Times as long |\n| --- | --- | --- | --- |");
for (const [title, source] of Object.entries(WORK)) {
  const pairs = [];
  for (let run = 0; run < RUNS; run++)
    pairs.push({ own: native(source), web: await inBrowser(source) });
  const differing = pairs.find(({ own, web }) => own.answer !== web.answer);
  if (differing) throw new Error(`${source}: ${JSON.stringify(differing)}`);
  const [web, own] = [
    median(pairs.map((pair) => pair.web.time)),
    median(pairs.map((pair) => pair.own.time)),
  ];
  console.log(
    `| ${title} | ${web.toFixed(0)} ms | ${own.toFixed(0)} ms | ${(web / own).toFixed(1)} |`,
  );
}
server.close();
