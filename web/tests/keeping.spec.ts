import { deflateSync } from "node:zlib";
import { ENDLESS, expect, Playground, test } from "./playground";

/** A link in format 1, written without the page's own code. */
const link = (state: unknown) =>
  `.#v=1&state=${deflateSync(JSON.stringify(state)).toString("base64url")}`;

test("work survives a reload", async ({ playground, page }) => {
  await playground.run("use m12; let mine = random(group())");
  const board = await playground.run("board(mine)");
  await playground.run(":play mine");
  await playground.run("M");
  await playground.input.fill("M I");
  await page.reload();
  await expect(playground.input).toHaveText("M I");
  await expect(page.locator("#prompt")).toHaveText("m12 play›");
  await expect(page.getByRole("log")).toContainText(board);
  expect(await playground.run("I")).toContain("2 moves so far");
  await playground.run(":undo 2");
  expect(await playground.run("board(ans)")).toBe(board);
});

test("a reload shows the puzzle, and a second tab is noticed", async ({ playground, page }) => {
  await playground.run("let one = R");
  await page.reload();
  await expect(playground.stage.locator(".player-status")).toHaveText("solved");
  const other = new Playground(await page.context().newPage());
  await other.open();
  await other.run("let two = one U");
  await page.bringToFront();
  await expect
    .poll(() => page.evaluate(() => localStorage.getItem("twyst-work-1")))
    .toContain("let two");
  await playground.press("Take its work");
  await expect(playground.lastEntry).toContainText("let two");
});

test("a link holds the state, and leaves its reader's work alone", async ({ playground, page }) => {
  await playground.run("let mine = random(group())");
  const cycles = await playground.run("text(mine)");
  await playground.press("Define");
  await page.getByRole("textbox", { name: "Definition" }).fill("// é ’ shared");
  const address = await playground.share();
  await playground.press("Try");
  await playground.run("let later = 1");

  await playground.open(address);
  await expect(page.getByRole("textbox", { name: "Definition" })).toHaveText("// é ’ shared");
  await playground.press("Try");
  await expect(playground.lastEntry).toContainText(cycles);
  expect(await playground.run("later")).toContain("unknown name");
  await playground.press("Back to mine");
  await expect(playground.lastEntry).toContainText("let later = 1");
  expect(await playground.run("later")).toBe("1");
});

test("a link shows the puzzle as it stood", async ({ playground, page }) => {
  await playground.press("Watch");
  await playground.input.fill("R U F");
  await expect(page.locator(".player-status")).toHaveText("move 3 of 3");
  await playground.scrub(1);
  await page.locator("canvas:visible").press("ArrowLeft");
  const address = await playground.share();
  await playground.open(address);
  await expect(page.locator(".player-status")).toHaveText("move 1 of 3");
  expect(await playground.share()).toBe(address);
});

test("a link can be written by hand", async ({ playground }) => {
  await playground.open(".#puzzle=4x4x4&alg=R U");
  await expect(playground.page.locator("#prompt")).toHaveText("cube(4)›");
  await playground.open(".#puzzle=megaminx&alg=R++ D--%0AU");
  await expect(playground.stage.locator(".player-status")).toHaveText(/move (\d) of \1/);
});

test("a link cannot run away with the tab", async ({ playground, page }) => {
  const entries = ["let first = 1", ENDLESS, "let last = 2"].map((text) => ({ text }));
  await playground.open(link({ entries, draft: "slow(100)", definition: ENDLESS }));
  await expect(page.getByText("so it was stopped")).toBeVisible();
  await expect(playground.lastEntry).toContainText("not run");
  expect(await playground.run("first")).toBe("1");
});

test("a damaged, huge or later link is refused with the cause", async ({ playground, page }) => {
  const causes = {
    "cut short": link({ draft: "R U R' U'" }).slice(0, -9),
    "at most 1 MB": link({ draft: "R".repeat(100e6) }),
    "later version": link({}).replace("v=1", "v=2"),
  };
  for (const [cause, address] of Object.entries(causes)) {
    await playground.open(address);
    await expect(page.locator("#announcement")).toContainText(cause);
  }
  await playground.open(link({ mode: 7, entries: [null, { text: 1, files: 2 }], draft: {} }));
  expect(await playground.run("1 + 1")).toBe("2");
});
