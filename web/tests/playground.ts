// What the tests share. Each fails if the page throws, or asks another host for anything.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const ENDLESS = "fn slow(n) = if n == 0 then 0 else slow(n - 1) + slow(n - 1); slow(100)";

export class Playground {
  readonly page: Page;
  readonly input: Locator;
  readonly stage: Locator;
  readonly lastEntry: Locator;

  constructor(page: Page) {
    this.page = page;
    this.input = page.getByRole("textbox", { name: "Entry" });
    this.stage = page.locator(".stage:visible");
    this.lastEntry = page.locator(".entry").last();
  }

  async open(address = "."): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await expect(this.page.locator("body.is-ready")).toBeAttached();
  }

  press(name: string | RegExp): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async start(text: string): Promise<void> {
    await this.input.fill(text);
    await this.press("Run");
  }

  async idle(): Promise<void> {
    await expect(this.page.locator("[data-status=running], [data-status=waiting]")).toHaveCount(0);
  }

  /** Runs an entry, and gives its output. */
  async run(text: string): Promise<string> {
    await this.start(text);
    await this.idle();
    return (await this.lastEntry.locator("> :not(.entry-head)").allTextContents()).join("\n");
  }

  async share(): Promise<string> {
    await this.press("Share");
    return this.page.getByLabel("Link").inputValue();
  }

  picture(): Promise<string> {
    return this.page
      .locator("canvas:visible")
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  /** Holds the scrubber at `time`. */
  scrub(time: number): Promise<void> {
    return this.page
      .getByRole("slider", { name: "Moves made" })
      .evaluate((slider: HTMLInputElement, to) => {
        slider.valueAsNumber = to;
        slider.dispatchEvent(new Event("input"));
      }, time);
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.context().on("request", (request) => {
      const address = request.url().replace(/^blob:/, "");
      const isLocal = [String(baseURL), "data:", "file:"].some((start) =>
        address.startsWith(start),
      );
      if (!isLocal || request.method() !== "GET") faults.push(`${request.method()} ${address}`);
    });
    const playground = new Playground(page);
    await playground.open();
    await use(playground);
    expect(faults).toEqual([]);
  },
});

export { expect };
