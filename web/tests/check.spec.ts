import { expect, test } from "./playground";

test.beforeEach(({ playground }) => playground.press("Check"));

test("each sample has its mistakes marked in place", async ({ playground, page }) => {
  const [report, text] = [
    page.frameLocator("iframe"),
    page.getByRole("textbox", { name: "Document" }),
  ];
  await playground.press("Notes");
  await expect(report.locator("mark.failed")).toHaveText([/^order 4/, /^R U R' U' R' F R2/]);
  await text.fill("");
  await playground.press("A sheet");
  await expect(report.locator("details.failed")).toContainText(["likely slip"]);
});

test("a dropped file is checked, stays text, and survives a reload", async ({ page }) => {
  const html =
    "<p>The sequence R U has order 104. &lt;img src=x&gt;</p><img src='http://127.0.0.1:9/x'>";
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "<b>notes.html"));
    return transfer;
  }, html);
  await page.locator("#document-editor").dispatchEvent("drop", { dataTransfer });
  for (const _ of ["at first", "after a reload"]) {
    await expect(page.frameLocator("iframe").locator("body")).toContainText(
      /<b>notes.html.*<img src=x>.*its order is 105/s,
    );
    await page.reload();
  }
});

test("a damaged file gets an error, and the next is still checked", async ({ page }) => {
  const open = (name: string, text: string) =>
    page
      .locator("#check-tools input")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await open("a.pdf", "%PDF-1.4 and no more");
  await expect(page.locator("#verdicts")).toContainText("cannot read a.pdf");
  await open("a.twy", "check order(R) == 4\ncheck R == U");
  await expect(page.locator("#verdicts .count")).toHaveText(["1 passed", "1 failed"]);
});
