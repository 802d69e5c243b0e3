// The frame round the panels: the tabs, the theme, sharing, saving and announcements.

import { CheckPanel } from "./check/check";
import { DefinePanel } from "./define/define";
import { button, byId, element, fill } from "./dom";
import { problemOf } from "./engine/engine";
import { linkTo } from "./link";
import { TryPanel } from "./try/try";
import { MODES, type Mode, onSavedElsewhere, saveWork, type Work } from "./work";

const SAVE_DELAY = 250;
const THEME_KEY = "twyst-theme";

export class App {
  readonly work: Work;
  readonly prompt: TryPanel;
  // These start their workers, so each is made when it is first shown.
  private define?: DefinePanel;
  private check?: CheckPanel;
  private saveTimer?: number;
  private canSave = true;

  constructor(work: Work) {
    this.work = work;
    this.prompt = new TryPanel(this);
    for (const mode of MODES) byId(`${mode}-tab`).onclick = () => this.show(mode);
    byId("share").onclick = () => this.share();
    byId("theme").onclick = () => this.toggleTheme();
    onSavedElsewhere((take) => {
      const message =
        "Another tab has changed your work. If you go on here, that is lost when the other tab closes.";
      if (!work.origin) this.announce(message, { "Take its work": take });
    });
    addEventListener("pagehide", () => this.saveNow());
    document.addEventListener("visibilitychange", () => this.saveNow());
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented) this.panel().activity.stop();
    });
    try {
      document.documentElement.style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
    } catch {
      // Without storage, the system's theme holds.
    }
    this.display(work.mode);
  }

  /** Saves the work soon. */
  save(): void {
    this.saveTimer ??= window.setTimeout(() => this.saveNow(), SAVE_DELAY);
  }

  /** Goes to the prompt, and runs `text` there. */
  enter(text: string, files?: Record<string, string>): void {
    this.show("try");
    this.prompt.submitAfresh(text, files);
  }

  /** Shows a message under the header, until one of its buttons is pressed. */
  announce(message: string, actions: Record<string, () => void> = {}, extra?: HTMLElement): void {
    const bar = element("div", {}, element("span", {}, message), extra);
    for (const [label, act] of Object.entries({ ...actions, Close: () => {} })) {
      const press = () => {
        bar.remove();
        act();
      };
      bar.append(button(label, press));
    }
    fill(byId("announcement"), bar);
  }

  private saveNow(): void {
    if (this.saveTimer === undefined) return;
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    const couldSave = this.canSave;
    this.canSave = saveWork(this.work);
    if (couldSave && !this.canSave) {
      this.announce(
        "The browser's storage is full or turned off, so this work will not survive a reload.",
      );
    }
  }

  private panel(): TryPanel | DefinePanel | CheckPanel {
    if (this.work.mode === "define") {
      this.define ??= new DefinePanel(this);
      return this.define;
    }
    if (this.work.mode === "check") {
      this.check ??= new CheckPanel(this);
      return this.check;
    }
    return this.prompt;
  }

  private show(mode: Mode): void {
    this.display(mode);
    this.save();
  }

  private display(mode: Mode): void {
    this.work.mode = document.body.dataset.mode = mode;
    for (const other of MODES) byId(`${other}-tab`).ariaCurrent = other === mode ? "page" : null;
    this.panel().onShow();
  }

  private toggleTheme(): void {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    this.panel().onShow();
    if (this.canSave) localStorage.setItem(THEME_KEY, style.colorScheme);
  }

  private async share(): Promise<void> {
    try {
      const link = await linkTo(this.work, this.prompt.pose);
      const field = element("input", { value: link, readOnly: true, ariaLabel: "Link" });
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      const { mode, dropped } = this.work;
      const contents =
        mode !== "check"
          ? ""
          : dropped
            ? " It does not hold the file."
            : " It holds the pasted text.";
      this.announce(
        `${isCopied ? "The link is copied." : "Copy this link."}${contents}`,
        {},
        field,
      );
      field.select();
    } catch (error) {
      this.announce(`There is no link for this: ${problemOf(error).message}.`);
    }
  }
}
