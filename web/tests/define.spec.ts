import { readFileSync } from "node:fs";
import { expect, test } from "./playground";

test.beforeEach(({ playground }) => playground.press("Define"));

test("a slip is found, mended and tried", async ({ playground, page }) => {
  await page.getByLabel("Start from").selectOption("A slip to find");
  await expect(page.locator("#problems")).toContainText("the 11 in R should probably be 12");
  await playground.press("Change to 12");
  await expect(page.locator("#problems")).toHaveText("No problems found.");
  await expect(playground.stage).toContainText("88,179,840");
  await playground.press("Try it");
  expect(await playground.run("order(group())")).toBe("88179840");
});

test("the other starters are sound", async ({ playground, page }) => {
  const orders = { "Numbered tokens": "87,178,291,200", "Named pieces": "3,674,160" };
  for (const [name, order] of Object.entries(orders)) {
    await page.getByLabel("Start from").selectOption(name);
    await expect(playground.stage).toContainText(order);
    await expect(page.locator("#problems")).toHaveText("No problems found.");
  }
});

test("moving a cut rewrites the text and redraws the puzzle", async ({ playground, page }) => {
  await page.getByLabel("Solid").selectOption("Cube");
  await expect(playground.stage).toContainText("8 corners, 12 edges, 6 centers");
  const before = await playground.picture();
  await page.getByLabel("Distance of cut 1").press("Home");
  await expect(page.getByRole("textbox", { name: "Definition" })).toContainText(
    'geometry("c f 0")',
  );
  await expect(playground.stage).toContainText("88,179,840");
  expect(await playground.picture()).not.toBe(before);
  await playground.press("Add a cut");
  await expect(page.getByLabel("Distance of cut 2")).toBeVisible();
});

test("another program's file opens, also in UTF-16", async ({ playground, page }) => {
  const buffer = Buffer.from(
    `\ufeff${readFileSync("../tests/files/slips/row.tws", "utf8")}`,
    "utf16le",
  );
  await page
    .locator("#define-tools input")
    .setInputFiles({ name: "row.tws", mimeType: "text/plain", buffer });
  await expect(page.locator("#problems")).toContainText("line 7");
  await expect(playground.page.getByRole("textbox", { name: "Definition" })).toContainText(
    "Set C 3 2",
  );
});
