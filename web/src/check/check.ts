// Check: a pasted or dropped document, with each verdict where its claim stands.

import { type EditorView, placeholder } from "@codemirror/view";
import * as store from "idb-keyval";
import { Activity } from "../activity";
import type { App } from "../app";
import { button, byId, element, fill } from "../dom";
import { newEditor, setText, textOf } from "../editor";
import { Engine, problemOf } from "../engine/engine";
import type { Notice } from "../engine/protocol";
import { bytesOf, download, fileOpener } from "../files";
import * as output from "../output";
import { puzzleOptions } from "../try/examples";
import { SAMPLES } from "./samples";

/** A check starts once typing has paused for this many milliseconds. */
const DELAY = 400;
const MAX_FILE_MEGABYTES = 64;

export class CheckPanel {
  readonly activity = new Activity();
  private readonly app: App;
  private readonly engine = new Engine("checker");
  private readonly editor: EditorView;
  private readonly picker = element(
    "select",
    { ariaLabel: "Puzzle" },
    new Option("Any puzzle", ""),
    ...puzzleOptions(),
  );
  /** The report runs no script. It has this page's origin only so that this page can scroll it. */
  private readonly frame = element("iframe", { title: "The document with its verdicts" });
  private bytes?: Uint8Array;
  private timer?: number;
  /** Counts the checks, so that one that has been overtaken shows nothing. */
  private checks = 0;

  constructor(app: App) {
    const { work } = app;
    this.app = app;
    const hint =
      "Paste notes, a forum post or cells from a sheet, or drop a PDF, Markdown, LaTeX, HTML, CSV or Excel file.";
    this.editor = newEditor("Document", work.document, () => this.edited(), placeholder(hint));
    this.frame.sandbox.add("allow-same-origin");
    this.frame.onload = () => this.onShow();
    this.picker.value = work.documentPuzzle;
    this.picker.onchange = () => {
      work.documentPuzzle = this.picker.value;
      app.save();
      this.check();
    };
    byId("document-editor").append(this.editor.dom);
    byId("verdicts").before(this.activity.element);
    const samples = Object.entries(SAMPLES).map(([name, text]) =>
      button(name, () => setText(this.editor, text, "start")),
    );
    byId("check-samples").append(...samples);
    fill(
      byId("check-tools"),
      fileOpener(byId("check-panel"), (file) => this.open(file)),
      this.picker,
    );
    this.resume();
  }

  onShow(): void {
    const report = this.frame.contentDocument?.documentElement;
    report?.style.setProperty(
      "color-scheme",
      getComputedStyle(document.documentElement).colorScheme,
    );
  }

  private async resume(): Promise<void> {
    const { work } = this.app;
    this.bytes = work.dropped
      ? await store.get(work.dropped.key).catch(() => undefined)
      : undefined;
    if (!this.bytes) work.dropped = null;
    this.check(work.origin !== "");
  }

  private edited(): void {
    this.app.work.document = textOf(this.editor);
    this.setFile();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.check(), DELAY);
  }

  private async open(file: File): Promise<void> {
    try {
      this.setFile({ name: file.name, bytes: await bytesOf(file, MAX_FILE_MEGABYTES) });
      this.check();
    } catch (error) {
      this.app.announce(problemOf(error).message);
    }
  }

  /** Checks `file` from now on, or without one the pasted text. */
  private setFile(file?: { name: string; bytes: Uint8Array }): void {
    const { work } = this.app;
    if (work.dropped) store.del(work.dropped.key).catch(() => {});
    work.dropped = file ? { name: file.name, key: `twyst-file-${Date.now()}` } : null;
    this.bytes = file?.bytes;
    if (work.dropped) {
      store
        .set(work.dropped.key, this.bytes)
        .catch(() => this.app.announce("This file will be gone after a reload."));
    }
    this.app.save();
  }

  private async check(isFromLink = false): Promise<void> {
    const { dropped, document: text } = this.app.work;
    const [verdicts, number] = [byId("verdicts"), ++this.checks];
    const close = () => {
      this.setFile();
      this.check();
    };
    fill(
      byId("dropped"),
      dropped && element("b", {}, dropped.name),
      dropped && button("Close", close),
    );
    byId("check-panel").classList.toggle("has-file", dropped !== null);
    byId("check-intro").hidden = dropped !== null || text.trim() !== "";
    this.activity.stop();
    if (!byId("check-intro").hidden) return fill(verdicts);

    const request = {
      name: dropped?.name,
      puzzle: this.picker.value || undefined,
      bytes: this.bytes ?? new TextEncoder().encode(text),
    };
    const onNotice = (notice: Notice) => notice.type === "progress" && this.activity.report(notice);
    verdicts.ariaBusy = "true";
    try {
      const report = await this.activity.track(
        (signal) => this.engine.call("check", request, { signal, onNotice }),
        isFromLink,
      );
      if (number !== this.checks) return;
      const counts = (["passed", "failed", "errors", "unread"] as const).filter(
        (name) => report[name] > 0 || name === "failed",
      );
      const summary = element(
        "div",
        { className: "toolbar", role: "status" },
        ...counts.map((name) =>
          element(
            "b",
            { className: `count ${report[name] > 0 ? name : ""}` },
            `${report[name]} ${name}`,
          ),
        ),
        report.failed + report.errors > 0 && button("Next failure", () => this.nextFailure()),
        button("Download", () => download("report.html", report.page)),
      );
      const isEmpty =
        report.maneuvers + report.passed + report.failed + report.errors + report.unread === 0;
      const warning =
        isEmpty &&
        output.problem({
          kind: "warning",
          message: "found no maneuvers",
          hints: ["choose the puzzle, if it is not the cube"],
        });
      this.frame.srcdoc = report.page;
      fill(verdicts, summary, warning, this.frame);
    } catch (error) {
      if (number !== this.checks) return;
      const problem = problemOf(error);
      fill(
        verdicts,
        output.problem(problem),
        problem.kind === "stopped" && button("Check it all", () => this.check()),
      );
    }
    verdicts.ariaBusy = "false";
  }

  private nextFailure(): void {
    const failures = [
      ...(this.frame.contentDocument?.querySelectorAll("details.failed, details.error") ?? []),
    ];
    const last = failures.findIndex((failure) => failure.hasAttribute("aria-current"));
    const next = failures[(last + 1) % failures.length];
    failures[last]?.removeAttribute("aria-current");
    next?.setAttribute("aria-current", "true");
    next?.scrollIntoView({ block: "center" });
  }
}
