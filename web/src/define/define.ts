// Define: an editor for a puzzle's file, with its problems and its picture as it is typed.

import { lintGutter } from "@codemirror/lint";
import { EditorView, hoverTooltip, lineNumbers } from "@codemirror/view";
import { Activity } from "../activity";
import type { App } from "../app";
import { coalesced } from "../coalesced";
import { button, byId, element, fill } from "../dom";
import {
  applyFix,
  completion,
  newEditor,
  setHighlights,
  setProblems,
  setText,
  textOf,
} from "../editor";
import { Engine, problemOf, type Reply } from "../engine/engine";
import type { InterpreterCalls, Notice, Problem, Range } from "../engine/protocol";
import { bytesOf, download, fileOpener } from "../files";
import * as output from "../output";
import { Stage } from "../stage";
import { CutControls } from "./cuts";
import { STARTERS } from "./starters";

const MAX_FILE_MEGABYTES = 1;
const MAX_LISTED_PROBLEMS = 30;

export class DefinePanel {
  readonly activity = new Activity();
  private readonly app: App;
  private readonly engine = new Engine("interpreter");
  private readonly editor: EditorView;
  private readonly stage = new Stage((move) => this.turn([...this.moves, move]));
  private readonly cuts = new CutControls((description) => this.describe(description));
  private readonly starters = element("select", { ariaLabel: "Start from" });
  private readonly tryButton = button("Try it", () => this.tryIt(), {
    className: "primary",
    disabled: true,
  });
  private readonly undoButton = button("Reset", () => this.turn([]), { hidden: true });
  private readonly examine = coalesced(() => this.examineText());
  private examined?: Reply<InterpreterCalls["examine"]>;
  /** Where the solid's description is in the text as it is now. */
  private description?: Range;
  private moves: string[] = [];
  private sources = { ...STARTERS };

  constructor(app: App) {
    const panel = byId("define-panel");
    this.app = app;
    this.editor = newEditor(
      "Definition",
      app.work.definition ?? Object.values(STARTERS)[0] ?? "",
      () => this.edited(),
      lineNumbers(),
      lintGutter(),
      completion((text, at) => this.engine.call("completeDefinition", { text, at })),
      hoverTooltip(async (_, at) => {
        const hover = await this.engine.call("hover", { at }).catch(() => null);
        return (
          hover && {
            pos: hover.range.from,
            end: hover.range.to,
            create: () => ({ dom: output.lines(hover.lines) }),
          }
        );
      }),
      EditorView.updateListener.of(({ changes }) => {
        const range = this.description;
        this.description = range && {
          from: changes.mapPos(range.from, -1),
          to: changes.mapPos(range.to, 1),
        };
      }),
    );
    byId("definition-editor").append(this.editor.dom);
    byId("problems").before(this.activity.element);
    panel.append(this.stage.element);
    this.stage.element.querySelector(".pad")?.before(this.cuts.element);
    this.stage.player.tools.append(this.undoButton);
    this.starters.onchange = () => {
      this.replaceText(this.sources[this.starters.value] ?? "");
      this.starters.value = "";
    };
    const save = button("Download", () => download(this.fileName(), textOf(this.editor)));
    fill(
      byId("define-tools"),
      this.starters,
      fileOpener(panel, (file) => this.open(file)),
      save,
      this.tryButton,
    );
    this.examine();
    this.listStarters();
  }

  onShow(): void {
    this.stage.player.redraw();
  }

  private async listStarters(): Promise<void> {
    const library = await this.engine.call("puzzles", {}).catch(() => []);
    for (const { name, source } of library) this.sources[name] = source;
    const group = (label: string, names: string[]) =>
      element("optgroup", { label }, ...names.map((name) => new Option(name)));
    const names = library.map(({ name }) => name).sort();
    fill(
      this.starters,
      new Option("Start from…", ""),
      group("Examples", Object.keys(STARTERS)),
      group("The library", names),
    );
  }

  private fileName(): string {
    const { puzzle, isProgram = true } = this.examined ?? {};
    return `${puzzle?.match(/^\w+/)?.[0] ?? "puzzle"}.${isProgram ? "twy" : "txt"}`;
  }

  /** Replaces the text, and offers the old one back if it was the user's own. */
  private replaceText(text: string): void {
    const old = textOf(this.editor);
    setText(this.editor, text, "start");
    if (old.trim() && !Object.values(this.sources).includes(old)) {
      this.app.announce("Your definition was replaced.", {
        "Bring it back": () => setText(this.editor, old, "start"),
      });
    }
  }

  private async open(file: File): Promise<void> {
    try {
      this.replaceText(
        await this.engine.call("decode", { bytes: await bytesOf(file, MAX_FILE_MEGABYTES) }),
      );
    } catch (error) {
      this.app.announce(problemOf(error).message);
    }
  }

  private describe(description: string): void {
    if (this.description)
      this.editor.dispatch({ changes: { ...this.description, insert: description } });
  }

  private edited(): void {
    this.app.work.definition = textOf(this.editor);
    this.app.save();
    this.activity.stop();
    this.examine();
  }

  private async examineText(): Promise<void> {
    const text = textOf(this.editor);
    const isCurrent = () => text === textOf(this.editor);
    const onNotice = (notice: Notice) => notice.type === "progress" && this.activity.report(notice);
    try {
      // An analysis has limits of its own, which are within those for a link.
      const examined = await this.activity.track(async (signal) => {
        const highlights = await this.engine.call("highlight", { text }, { signal });
        if (isCurrent()) setHighlights(this.editor, highlights);
        return this.engine.call("examine", { text }, { signal, onNotice });
      });
      this.examined = examined;
      // While an error hides the puzzle, the last one stays, faded.
      this.stage.element.classList.toggle("is-stale", !examined.scene);
      this.tryButton.disabled = !examined.puzzle;
      if (examined.scene) await this.turn([]);
      if (!isCurrent()) return;
      this.description = examined.cuts?.range;
      this.cuts.show(examined.cuts, text);
      setHighlights(this.editor, examined.highlights);
      this.showProblems(examined.problems);
    } catch (error) {
      if (isCurrent()) this.showProblems([problemOf(error)]);
    }
  }

  private showProblems(problems: Problem[]): void {
    const { doc } = this.editor.state;
    setProblems(this.editor, problems);
    const listed = problems.slice(0, MAX_LISTED_PROBLEMS).map((problem) => {
      // A fix is for the text that was examined, and no other.
      const shown = output.problem(
        { ...problem, place: null },
        (fix) => this.editor.state.doc === doc && applyFix(this.editor, fix),
      );
      const { from, to } = problem.range ?? { from: 0, to: 0 };
      const select = () => {
        if (this.editor.state.doc === doc)
          this.editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
        this.editor.focus();
      };
      shown.prepend(button(`line ${doc.lineAt(from).number}`, select, { className: "quiet" }));
      return shown;
    });
    const [signature] = /(?<=^puzzle )\w+\(.*?\)/m.exec(doc.toString()) ?? [];
    const lack = signature
      ? `To see this puzzle, add a line "use ${signature}" with values for its parameters.`
      : "This file defines no puzzle yet.";
    const verdict = this.examined?.puzzle ? "No problems found." : lack;
    fill(
      byId("problems"),
      ...listed,
      problems.length === 0 && element("p", { className: "all-clear" }, verdict),
    );
  }

  /** Shows the puzzle after `moves`. */
  private async turn(moves: string[]): Promise<void> {
    const { scene: solved, facts = [] } = this.examined ?? {};
    try {
      const scene =
        moves.length > 0
          ? (await this.engine.call("turn", { text: moves.join(" ") })).scene
          : solved;
      if (scene) this.stage.show(scene, "typed");
      if (moves.length === 0) this.stage.showFacts(facts);
      this.moves = moves;
      this.undoButton.hidden = moves.length === 0;
    } catch (error) {
      this.stage.showFacts([], output.problem({ ...problemOf(error), place: null }));
    }
  }

  private tryIt(): void {
    const text = textOf(this.editor);
    const { isProgram, puzzle } = this.examined ?? {};
    if (!isProgram) {
      // Each version has a name of its own, so that earlier entries keep their meaning.
      const name = `puzzle-${this.app.work.entries.length + 1}`;
      this.app.enter(`use "${name}"`, { [name]: text });
    } else {
      this.app.enter(/^use /m.test(text) ? text.trim() : `${text.trim()}\nuse ${puzzle}`);
    }
  }
}
