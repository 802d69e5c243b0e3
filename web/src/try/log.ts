// The entries so far, each with its output.

import { button, element, fill } from "../dom";
import type { Fix, Output } from "../engine/protocol";
import * as output from "../output";
import type { Entry } from "../work";

/** Older entries leave the page, but stay in the history and in links. */
const MAX_SHOWN = 200;

export class Log {
  private readonly element: HTMLElement;
  private readonly sections = new Map<Entry, { section: HTMLElement; head: HTMLElement }>();
  private readonly edit: (text: string) => void;
  private isScrollDue = false;

  /** `edit` puts a text in the editor. */
  constructor(element: HTMLElement, edit: (text: string) => void) {
    this.element = element;
    this.edit = edit;
    // The newest entry stays in sight when the room for the log changes, as when a keyboard opens.
    if (element.parentElement)
      new ResizeObserver(() => this.scrollToEnd()).observe(element.parentElement);
  }

  showAll(entries: Entry[]): void {
    this.sections.clear();
    fill(this.element);
    for (const entry of entries.slice(-MAX_SHOWN)) this.update(entry);
  }

  /** Shows `entry`, or brings its first line up to date. */
  update(entry: Entry): void {
    const { section, head } = this.sections.get(entry) ?? this.add(entry);
    section.dataset.status = entry.status;
    const isUnfinished =
      entry.status === "skipped" || (entry.status === "stopped" && entry.outputs.length === 0);
    fill(
      head,
      element("span", { className: "prompt" }, `${entry.prompt}›`),
      element("code", {}, ...output.highlighted(entry.text, entry.highlights)),
      isUnfinished && element("small", {}, entry.status === "skipped" ? "not run" : "stopped"),
      button("Edit", () => this.edit(entry.text), { className: "quiet", tabIndex: -1 }),
    );
    this.scrollToEnd();
  }

  /** Shows one more of the outputs of `entry`. */
  append(entry: Entry, made: Output): void {
    const fix = ({ range, text }: Fix) =>
      this.edit(entry.text.slice(0, range.from) + text + entry.text.slice(range.to));
    const shown = output.output(made, fix);
    shown.addEventListener("load", () => this.scrollToEnd(), { capture: true });
    this.sections.get(entry)?.section.append(shown);
    this.scrollToEnd();
  }

  private scrollToEnd(): void {
    if (this.isScrollDue || this.sections.size === 0) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.isScrollDue = false;
      const scroller = this.element.parentElement;
      scroller?.scrollTo(0, scroller.scrollHeight);
    });
  }

  private add(entry: Entry) {
    const head = element("div", { className: "entry-head" });
    const shown = { head, section: element("div", { className: "entry" }, head) };
    this.element.append(shown.section);
    this.sections.set(entry, shown);
    for (const made of entry.outputs) this.append(entry, made);
    for (const [old, { section }] of this.sections) {
      if (this.sections.size <= MAX_SHOWN) break;
      section.remove();
      this.sections.delete(old);
    }
    return shown;
  }
}
