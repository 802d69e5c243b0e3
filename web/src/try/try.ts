// Try and Watch: the prompt, and the puzzle that follows what is typed there. Watch is the same
// page with the log put away.

import type { EditorView } from "@codemirror/view";
import { Activity, coalesced } from "../activity";
import type { App } from "../app";
import { button, byId, element, fill } from "../dom";
import { applyFix, setCurrentMove, setHighlights, setProblems, setText, textOf } from "../editor";
import { problemOf } from "../engine/engine";
import type { Line, Problem, Range, SceneOrRefusal } from "../engine/protocol";
import { bytesOf, fileOpener } from "../files";
import * as output from "../output";
import { type Entrance, Stage } from "../stage";
import { type Entry, newEntry } from "../work";
import { type Example, exampleButtons, puzzleOptions } from "./examples";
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
  private readonly endsSolvedButton = button("Ends solved", () => this.toggleEndsSolved(), {
    title: "Start from the position that the moves solve",
  });
  private readonly runner: Runner;
  private readonly log: Log;
  private readonly queue: Queue;
  private readonly input: EditorView;
  private readonly preview = coalesced(() => this.previewDraft());
  private puzzle = "cube3";
  private isPlaying = false;
  /** What the last entry left on the stage. It comes back when the draft is emptied. */
  private standing?: SceneOrRefusal;
  private standingEndsSolved = false;
  /** Where each move on the stage is in the draft, while the stage shows the draft. */
  private ranges?: Range[];
  /** The draft that the stage shows, if it shows one. */
  private previewed?: string;
  /** The move that is marked in the editor. */
  private marked?: Range;
  private errorTimer?: number;

  constructor(app: App) {
    const { work } = app;
    this.app = app;
    this.runner = new Runner(work);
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
      pointed: (offset) => this.point(offset),
      complete: (text) => this.runner.complete(text),
      history: () =>
        work.entries.map(({ text }) => text).filter((text, at, all) => text !== all[at + 1]),
    });
    this.layOut();
    this.log.showAll(work.entries);
  }

  /** Starts the interpreter, and runs the entries of a link if there are any. */
  async start(isFromLink: boolean): Promise<void> {
    const asked = this.app.work.entries.filter(
      ({ status }) => status === "waiting" || status === "skipped",
    );
    if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body)
      this.input.focus();
    await this.queue.run(isFromLink);
    const skipped = asked.filter(({ status }) => status === "stopped" || status === "skipped");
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

  onShow(): void {
    this.stage.player.redraw();
  }

  submit(text: string, files?: Record<string, string>): void {
    this.queue.add(newEntry({ text, seed: Math.floor(Math.random() * 2 ** 32), files }));
    this.app.save();
  }

  /** Leaves any game, and runs `text`. */
  submitAfresh(text: string, files?: Record<string, string>): void {
    if (this.isPlaying) this.submit(":stop");
    setText(this.input, "");
    this.submit(text, files);
  }

  private layOut(): void {
    fill(byId("examples"), ...exampleButtons((example) => this.runExample(example)));
    byId("entry-editor").append(this.input.dom);
    byId("run").onclick = () => this.submitDraft();
    byId("entry-bar").before(this.activity.element);
    this.panel.append(this.stage.element);
    this.stage.player.tools.append(this.endsSolvedButton);
    this.stage.player.onStep = (index) => this.markMove(this.ranges?.[index]);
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
    this.submitAfresh(first);
    for (const text of rest) this.submit(text);
  }

  private async open(file: File): Promise<void> {
    try {
      const files = {
        [file.name]: await this.runner.decode(await bytesOf(file, MAX_FILE_MEGABYTES)),
      };
      const name = JSON.stringify(file.name);
      const statement = /\.twy$/i.test(file.name)
        ? `:load ${name}`
        : /\.(csv|tsv)$/i.test(file.name)
          ? `read_csv(${name})`
          : `use ${name}`;
      this.submitAfresh(statement, files);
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
    if (this.isPlaying) this.submit(move);
    else setText(this.input, `${textOf(this.input)} ${move}`.trimStart());
  }

  private submitDraft(): void {
    const text = textOf(this.input).trim();
    // In Watch a maneuver stays in the editor, and is played there.
    if (
      this.app.work.mode === "watch" &&
      !this.isPlaying &&
      this.previewed?.trim() === text &&
      !text.startsWith("let")
    ) {
      this.stage.player.seek(0);
      this.stage.player.toggle();
    } else if (text) {
      this.previewed = undefined;
      setText(this.input, "");
      this.submit(text);
    }
  }

  private entered({ puzzle, isPlaying, scene, resumption }: Entered, entry?: Entry): void {
    if (resumption === null)
      this.app.announce("Your latest definitions are too large to survive a reload.");
    [this.puzzle, this.isPlaying] = [puzzle, isPlaying];
    this.panel.classList.toggle("is-playing", isPlaying);
    byId("prompt").textContent = `${this.queue.prompt}›`;
    const options = puzzleOptions();
    fill(
      this.picker,
      ...options,
      !options.some(({ value }) => value === puzzle) && new Option(puzzle),
    );
    this.picker.value = puzzle;
    if (scene) {
      // A solution is best seen from the position that it solves.
      this.standingEndsSolved = !isPlaying && /^(solve|shortest|explain)\(/.test(entry?.text ?? "");
      this.standing = scene;
      this.present(scene, entry ? "played" : "still");
    }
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

  /** Puts `scene` on the stage. It is that of the draft `previewed`, or else of an entry. */
  private present(scene: SceneOrRefusal, entrance: Entrance, previewed?: string): void {
    const canEndSolved = "model" in scene && !scene.isBandaged && !this.isPlaying;
    const endsSolved =
      canEndSolved && (this.app.work.endsSolved || (!previewed && this.standingEndsSolved));
    this.previewed = previewed;
    this.ranges = (previewed && "ranges" in scene && scene.ranges) || undefined;
    this.endsSolvedButton.hidden = !canEndSolved;
    this.endsSolvedButton.ariaPressed = String(endsSolved);
    this.stage.show(scene, entrance, endsSolved);
  }

  private toggleEndsSolved(): void {
    this.app.work.endsSolved = this.endsSolvedButton.ariaPressed !== "true";
    this.standingEndsSolved = false;
    if (this.stage.scene) this.present(this.stage.scene, "still", this.previewed);
    if (this.app.work.endsSolved) this.stage.player.seek(0);
    this.app.save();
  }

  private draftEdited(): void {
    this.app.work.draft = textOf(this.input);
    this.ranges = undefined;
    clearTimeout(this.errorTimer);
    this.app.save();
    this.preview();
  }

  private async previewDraft(): Promise<void> {
    const text = textOf(this.input);
    if (!text.trim()) {
      if (this.previewed && this.standing) this.present(this.standing, "still");
      return this.showAdvice();
    }
    try {
      const { highlights, scene, facts, problem } = await this.runner.preview(text);
      if (text !== textOf(this.input)) return;
      setHighlights(this.input, highlights);
      this.showAdvice(facts);
      if (scene) this.present(scene, "typed", text);
      clearTimeout(this.errorTimer);
      if (problem)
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

  /** The player may report a step while the editor is in the middle of an update. */
  private markMove(range: Range | undefined): void {
    if (range === this.marked) return;
    this.marked = range;
    queueMicrotask(() => setCurrentMove(this.input, this.marked));
  }

  /** Takes the puzzle to the move before the cursor. */
  private point(offset: number): void {
    if (!this.ranges) return;
    const isPastAll = offset >= textOf(this.input).trimEnd().length;
    const next = this.ranges.findIndex(({ from }) => from >= offset);
    this.stage.player.seek(isPastAll || next < 0 ? Infinity : next);
  }
}
