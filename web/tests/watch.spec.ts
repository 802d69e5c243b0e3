import { pathToFileURL } from "node:url";
import { expect, test } from "./playground";

/** How many pixels of two pictures differ clearly. */
const difference = ([a, b]: string[]) => {
  const pixels = async (address = "") => {
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    return context?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
  };
  return Promise.all([pixels(a), pixels(b)]).then(
    ([first, second]) =>
      first.filter((value, index) => Math.abs(value - (second[index] ?? 0)) > 100).length /
      first.length,
  );
};

const SOLIDS = {
  cube3: "R U'",
  "cube(4)": "Rw 2U",
  megaminx: "R U2",
  'geometry("i v 1.1")': "product(generators(group())[1..2])",
  "cuboid(2, 3, 4)": "R2 U2",
  square1: "(1,0) / (3,0) /",
};

for (const [puzzle, moves] of Object.entries(SOLIDS)) {
  test(`the layers of ${puzzle} turn to where the move takes them`, async ({
    playground,
    page,
  }) => {
    await playground.run(`use ${puzzle}`);
    await playground.run(moves);
    await expect(playground.stage.getByRole("button", { name: "Net" })).toBeVisible();
    const end = Number(await page.getByRole("slider").getAttribute("max"));
    const pictures = [];
    for (const time of [end - 0.5, end - 0.001, end]) {
      await playground.scrub(time);
      pictures.push(await playground.picture());
    }
    expect(await page.evaluate(difference, pictures.slice(0, 2))).toBeGreaterThan(0.002);
    expect(await page.evaluate(difference, pictures.slice(1))).toBeLessThan(0.001);
  });
}

test("the scrubber follows the text, and the puzzle the cursor", async ({ playground, page }) => {
  const status = playground.stage.locator(".player-status");
  await playground.press("Watch");
  await playground.input.fill("[R, U2] F");
  await expect(status).toHaveText("move 5 of 5");
  await playground.scrub(4);
  await expect(page.locator(".current-move")).toHaveText("U2");
  await playground.press("Back");
  await expect(page.locator(".current-move")).toHaveText("R");
  await playground.input.press("Home");
  await expect(status).toHaveText("move 0 of 5, solved");
  await playground.press("Ends solved");
  await playground.press("Play");
  await expect(status).toHaveText("move 5 of 5, solved");
});

test("pasted lines are one maneuver", async ({ playground, page }) => {
  await playground.input.fill("x2 y // inspection\nD' R' // cross\n(U') R U2' // pair");
  await expect(playground.stage.locator(".player-status")).toHaveText("move 7 of 7");
  await expect(page.locator(".current-move")).toHaveText("U2'");
  await playground.press(/^Change to alg/);
  await playground.press("Run");
  await expect(playground.lastEntry.locator(".lines")).toContainText("x2 y D' R' U' R U2'");
});

test("the puzzle can be dragged round, or turned by keys", async ({ playground, page }) => {
  const [canvas, before] = [page.locator("canvas:visible"), await playground.picture()];
  await canvas.dragTo(canvas, { targetPosition: { x: 60, y: 60 } });
  expect(await playground.picture()).not.toBe(before);
  await canvas.press("Home");
  expect(await playground.picture()).toBe(before);
  await canvas.press("ArrowLeft");
  expect(await playground.picture()).not.toBe(before);
});

test("an exported page has the same player", async ({ playground, page }, info) => {
  await playground.run(`export([R, U]6, "turns.html")`);
  const downloaded = page.waitForEvent("download");
  await playground.press("Download turns.html");
  await (await downloaded).saveAs(info.outputPath("turns.html"));
  await page.goto(pathToFileURL(info.outputPath("turns.html")).href);
  const solved = await playground.picture();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".player-status")).toHaveText("move 1 of 24");
  await page.keyboard.press("End");
  await expect(page.locator(".player-status")).toHaveText("move 24 of 24, solved");
  expect(await playground.picture()).toBe(solved);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });

  test("M12 is played by touch", async ({ playground, page }) => {
    const tap = async (name: string | RegExp) => {
      await page.getByRole("button", { name, exact: true }).first().tap();
      await playground.idle();
    };
    const facts = playground.stage.locator(".facts");
    await tap(/Play M12/);
    for (let moves = 0; moves < 120 && !(await facts.innerText()).includes("Solved in"); moves++) {
      await tap("Hint");
      const [, name = "", count, prime] = /Try ([IM])(\d*)('?)/.exec(await facts.innerText()) ?? [];
      for (let taps = Number(count || 1); taps > 0; taps--) await tap(name + prime);
    }
    await expect(facts).toContainText("Solved in");
  });

  test("no mode is wider than the screen", async ({ playground, page }) => {
    for (const mode of ["Try", "Watch", "Define", "Check"]) {
      await playground.press(mode);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), mode).toBe(360);
    }
  });
});
