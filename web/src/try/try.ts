// Try and Watch: the prompt, and the puzzle that follows what is typed there. Watch is the same
// page with the log put away.

import type { EditorView } from "@codemirror/view";
import { Activity } from "../activity";
import type { App } from "../app";
import { coalesced } from "../coalesced";
import { button, byId, element, fill } from "../dom";
import { applyFix, setCurrentMove, setHighlights, setProblems, setText, textOf } from "../editor";
import { problemOf } from "../engine/engine";
import type { Line, Problem, Range } from "../engine/protocol";
import { bytesOf, fileOpener } from "../files";
import * as output from "../output";
import type { Pose } from "../player/player";
import { Stage } from "../stage";
import { type Entry, newEntry } from "../work";
import { type Example, exampleButtons, puzzleOptions } from "./examples";
import { Follower } from "./follower";
import { newInput } from "./input";
import { Log } from "./log";
import { Queue } from "./queue";
import { type Entered, Runner } from "./runner";

/** An error is shown once typing has paused for this many milliseconds, since a half-typed entry is usually wrong. */
const ERROR_DELAY = 600;
const MAX_FILE_MEGABYTES = 1;
const GAME_COMMANDS = {
  Scramble: ":scramble",
  Hint: ":hint",
  Undo: ":undo",
  Reset: ":reset",
  "End game": ":stop",
};

export class TryPanel {
  readonly activity = new Activity();
  private readonly app: App;
  private readonly panel = byId("try-panel");
  private readonly stage = new Stage((move) => this.press(move));
  private readonly picker = element("select", { ariaLabel: "Puzzle" });
  private readonly follower: Follower;
  private readonly runner: Runner;
  private readonly log: Log;
  private readonly queue: Queue;
  private readonly input: EditorView;
  private readonly preview = coalesced(() => this.previewDraft());
  private puzzle = "cube3";
  private errorTimer?: number;

  constructor(app: App) {
    const { work } = app;
    this.app = app;
    this.runner = new Runner(work);
    const mark = (range?: Range) => setCurrentMove(this.input, range);
    this.follower = new Follower(this.stage, work, mark, () => app.save());
    this.log = new Log(byId("log"), (text) => this.edit(text));
    this.queue = new Queue({
      work,
      runner: this.runner,
      log: this.log,
      activity: this.activity,
      onEntered: (reply, entry) => this.entered(reply, entry),
      onIdle: () => {
        app.save();
        this.preview();
      },
    });
    this.input = newInput(work.draft, {
      submit: () => this.submitDraft(),
      edited: () => this.draftEdited(),
      pointed: (offset) => this.follower.pointAt(offset),
      complete: (text) => this.runner.complete(text),
      history: () =>
        work.entries.map(({ text }) => text).filter((text, at, all) => text !== all[at + 1]),
    });
    this.layOut();
    this.log.showAll(work.entries);
  }

  /** Starts the interpreter, and runs the entries of a link if there are any. */
  async start(isFromLink: boolean): Promise<void> {
    const { pose } = this.app.work;
    const asked = this.app.work.entries.filter(
      ({ status }) => status === "waiting" || status === "skipped",
    );
    if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body)
      this.input.focus();
    await this.queue.run(isFromLink);
    await this.preview();
    if (pose) this.stage.player.pose = pose;
    const skipped = asked.filter(({ status }) => status === "stopped" || status === "skipped");
    // Watch hides the log, where it would show that the puzzle is not the one that was meant.
    const failed = asked.at(-1);
    if (failed?.status === "failed" && this.app.work.mode === "watch") {
      this.app.announce(
        `This link's entry has failed: ${failed.text.slice(0, 80)}. Try shows why.`,
      );
    }
    if (!isFromLink || skipped.length === 0) return;
    const runRest = () => {
      for (const entry of skipped) [entry.status, entry.outputs] = ["waiting", []];
      this.log.showAll(this.app.work.entries);
      this.queue.run();
    };
    this.app.announce("This link asks for a lot of work, so it was stopped.", {
      "Run the rest": runRest,
    });
  }

  get pose(): Pose {
    return this.stage.player.pose;
  }

  onShow(): void {
    this.stage.player.redraw();
  }

  submit(text: string, files?: Record<string, string>): void {
    this.queue.add(newEntry({ text, seed: Math.floor(Math.random() * 2 ** 32), files }));
    this.app.save();
  }

  /** Leaves any game, and runs `text`. */
  submitAfresh(text: string, files?: Record<string, string>): void {
    if (this.follower.isPlaying) this.submit(":stop");
    this.submit(text, files);
  }

  private layOut(): void {
    fill(byId("examples"), ...exampleButtons((example) => this.runExample(example)));
    byId("entry-editor").append(this.input.dom);
    byId("run").onclick = () => this.submitDraft();
    byId("entry-bar").before(this.activity.element);
    this.panel.append(this.stage.element);
    this.picker.onchange = () => this.submitAfresh(`use ${this.picker.value}`);
    const commands = Object.entries(GAME_COMMANDS).map(([label, command]) =>
      button(label, () => this.submit(command)),
    );
    this.stage.element.prepend(
      element(
        "div",
        { className: "toolbar" },
        element(
          "span",
          { className: "not-in-game" },
          this.picker,
          button("Scramble and play", () => this.submit(":scramble")),
        ),
        element("span", { className: "in-game" }, ...commands),
      ),
    );
    fill(
      byId("try-tools"),
      button("Examples", () => byId("welcome").scrollIntoView()),
      button("Help", () => this.submit(":help")),
      fileOpener(this.panel, (file) => this.open(file)),
      button("Start over", () => this.startOver()),
    );
  }

  private edit(text: string): void {
    setText(this.input, text);
    this.input.focus();
  }

  private runExample({ puzzle, entries }: Example): void {
    const [first = "", ...rest] = puzzle === this.puzzle ? entries : [`use ${puzzle}`, ...entries];
    setText(this.input, "");
    this.submitAfresh(first);
    for (const text of rest) this.submit(text);
  }

  private async open(file: File): Promise<void> {
    try {
      const text = await this.runner.decode(await bytesOf(file, MAX_FILE_MEGABYTES));
      this.submitAfresh(entryFor(file.name, text), { [file.name]: text });
    } catch (error) {
      this.app.announce(problemOf(error).message);
    }
  }

  private async startOver(): Promise<void> {
    const { work } = this.app;
    if (work.entries.length > 0 && !confirm("Forget all entries and definitions?")) return;
    this.activity.stop();
    await this.queue.run();
    this.runner.reset();
    work.entries = [];
    this.log.showAll([]);
    setText(this.input, "");
    await this.queue.run();
  }

  private press(move: string): void {
    const draft = textOf(this.input);
    const endsInComment = /(\/\/|#).*$/.test(draft);
    if (this.follower.isPlaying) this.submit(move);
    else setText(this.input, `${draft}${endsInComment ? "\n" : " "}${move}`.trimStart());
  }

  private submitDraft(): void {
    const text = textOf(this.input).trim();
    // In Watch a maneuver stays in the editor, and is played there.
    if (
      this.app.work.mode === "watch" &&
      !this.follower.isPlaying &&
      this.follower.draft?.trim() === text &&
      !text.startsWith("let")
    ) {
      this.stage.player.seek(0);
      this.stage.player.toggle();
    } else if (text) {
      setText(this.input, "");
      this.submit(text);
    }
  }

  private entered({ puzzle, isPlaying, scene, resumption }: Entered, entry?: Entry): void {
    if (resumption === null)
      this.app.announce("Your latest definitions are too large to survive a reload.");
    [this.puzzle, this.follower.isPlaying] = [puzzle, isPlaying];
    this.panel.classList.toggle("is-playing", isPlaying);
    byId("prompt").textContent = `${this.queue.prompt}›`;
    const options = puzzleOptions();
    fill(
      this.picker,
      ...options,
      !options.some(({ value }) => value === puzzle) && new Option(puzzle),
    );
    this.picker.value = puzzle;
    if (scene) this.follower.showEntry(scene, entry?.text);
    // The log may be out of sight, so the stage repeats the answer.
    const isOnStage = scene && "facts" in scene && scene.facts && entry?.status === "done";
    if (entry && !isOnStage && (isPlaying || this.app.work.mode === "watch")) {
      const shown = entry.outputs
        .slice(isPlaying ? -1 : -20)
        .map((made) => output.output(made, () => this.edit(entry.text)));
      this.stage.showFacts([], ...shown);
    }
    this.app.save();
  }

  private draftEdited(): void {
    this.app.work.draft = textOf(this.input);
    this.follower.draftEdited();
    clearTimeout(this.errorTimer);
    this.app.save();
    this.preview();
  }

  private async previewDraft(): Promise<void> {
    const text = textOf(this.input);
    if (!text.trim()) {
      this.follower.draftEmptied();
      return this.showAdvice();
    }
    try {
      const { highlights, scene, facts, problem } = await this.runner.preview(text);
      if (text !== textOf(this.input)) return;
      setHighlights(this.input, highlights);
      this.showAdvice(facts);
      if (scene) this.follower.showDraft(scene, text);
      clearTimeout(this.errorTimer);
      // Watch runs nothing, so a text that plays there has no fault.
      if (problem && !(scene && this.app.work.mode === "watch"))
        this.errorTimer = window.setTimeout(() => this.showAdvice(null, problem), ERROR_DELAY);
    } catch (error) {
      if (text === textOf(this.input)) this.showAdvice(null, problemOf(error));
    }
  }

  /** The line above the editor: the value of the draft, or its error. */
  private showAdvice(facts?: Line[] | null, problem?: Problem): void {
    setProblems(this.input, problem ? [problem] : []);
    const fault =
      problem && output.problem({ ...problem, place: null }, (fix) => applyFix(this.input, fix));
    fill(byId("advice"), facts && output.lines(facts.slice(-1)), fault);
  }
}

/** The entry that loads a file. A program that only defines a puzzle is switched to as well. */
function entryFor(name: string, text: string): string {
  const path = JSON.stringify(name);
  if (/\.(csv|tsv)$/i.test(name)) return `read_csv(${path})`;
  if (!/\.twy$/i.test(name)) return `use ${path}`;
  const puzzle = !/^use /m.test(text) && [...text.matchAll(/^puzzle (\w+)\s*\{/gm)].at(-1)?.[1];
  return puzzle ? `:load ${path}\nuse ${puzzle}` : `:load ${path}`;
}
