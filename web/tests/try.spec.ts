import { readdirSync, readFileSync } from "node:fs";
import { ENDLESS, expect, test } from "./playground";

test("the first answer takes at most 2.5 MB", async ({ playground, page }) => {
  expect(await playground.run("order(<R, U>)")).toBe("73483200");
  const bytes = await page.evaluate(() =>
    performance
      .getEntries()
      .reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).encodedBodySize ?? 0), 0),
  );
  expect(bytes).toBeGreaterThan(1e6);
  expect(bytes).toBeLessThan(2.5e6);
});

test("every example runs", async ({ playground, page }) => {
  for (const example of await page.locator("#examples button").all()) {
    await example.click();
    await playground.idle();
  }
  await expect(page.locator(".problem")).toHaveCount(0);
  for (const answer of ["PLL T", "241920", "greatest distance 11", "73483200", "Scrambled."]) {
    await expect(page.getByRole("log")).toContainText(answer);
  }
});

// WebAssembly has vector code of its own, and 32-bit sizes.
test("the library's published values hold in the browser", async ({ playground, page }) => {
  for (const name of readdirSync("../stdlib")) {
    await page
      .locator("#try-tools input")
      .setInputFiles({ name, mimeType: "text/plain", buffer: readFileSync(`../stdlib/${name}`) });
    await expect(playground.lastEntry).toContainText(name);
    await playground.run("use cube3");
  }
  await expect(page.locator(".problem:not(.warning)")).toHaveText([]);
});

test("a maneuver is shown as it is typed", async ({ playground }) => {
  await playground.input.pressSequentially("M2 U M U2 M’ U M2");
  await expect(playground.stage.locator(".facts")).toContainText(/order\s+3.*PLL Ua/);
  await expect(playground.input.locator(".tag-move").first()).toHaveText("M2");
});

test("the keyboard completes, recalls and leaves the editor", async ({ playground, page }) => {
  const { input } = playground;
  await input.pressSequentially("conjugacy_cl");
  await expect(page.getByRole("option").first()).toBeAttached();
  await page.keyboard.press("Tab");
  await expect(input).toHaveText(/^conjugacy_class/);
  await input.fill("order(<R,");
  await page.keyboard.press("Enter");
  await page.keyboard.type("U>)");
  await page.keyboard.press("Enter");
  await expect(playground.lastEntry).toContainText("73483200");
  await page.keyboard.press("ArrowUp");
  await expect(input).toContainText("order(<R,");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Run" })).toBeFocused();
  expect(await playground.run(":help order")).toContain("order(x)");
});

test("an error is located, and can be mended", async ({ playground }) => {
  await playground.input.fill("/* 😀 */ R Q");
  await expect(playground.input.locator(".cm-lintRange-error")).toHaveText("Q");
  expect(await playground.run("1 + ordr(R)")).toContain("line 1, column 5");
  await playground.press("Change to order");
  await expect(playground.input).toHaveText("1 + order(R)");
});

test("long work shows progress, lets typing go on, and stops with the definitions kept", async ({
  playground,
  page,
}) => {
  await playground.run("let mine = R U");
  await playground.start(`let kept = 7; ${ENDLESS}`);
  await expect(page.locator(".activity:visible")).toContainText(/working, \d+ s/);
  await playground.input.fill("mine mine");
  await expect(playground.stage.locator(".facts")).toContainText("R U R U");
  await playground.press("Stop");
  await expect(playground.lastEntry).toContainText("interrupted");
  expect(await playground.run("order(mine) + kept")).toBe("112");
});

test("running out of stack or memory is an ordinary error", async ({ playground }) => {
  await playground.run("let mine = random(group()); let copy = text(mine)");
  const before = await playground.run("copy");
  expect(await playground.run("fn down(n) = 1 + down(n + 1); down(0)")).toMatch(
    /error: .* too deep/,
  );
  expect(await playground.run(`${"(".repeat(990)}R${")".repeat(990)}`)).toMatch(
    /too deep|order\s+4/,
  );
  expect(await playground.run(`${"{".repeat(100_000)}R`)).toMatch(/error: /);
  expect(await playground.run("{1..10000000 for k in 1..100}")).toMatch(/error: .*(memory|limit)/);
  expect(await playground.run("text(mine)")).toBe(before);
});

test("the user's text stays text", async ({ playground, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  expect(await playground.run(`print("${markup}")`)).toBe(markup);
  await playground.run(
    `check "${markup}": false; export(R, "${markup}.svg", caption: "${markup}")`,
  );
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a loop cannot flood the page", async ({ playground }) => {
  expect(await playground.run("for k in 1..100000 { print(k) }")).toContain("99,000 more results");
});
