// Decides what the prompt's stage shows, and keeps the player in step with the text of the draft.

import { button } from "../dom";
import type { Range, Scene, SceneOrRefusal } from "../engine/protocol";
import type { Entrance, Stage } from "../stage";
import type { Work } from "../work";

interface Shown {
  scene: SceneOrRefusal;
  /** The draft that it is the scene of. An entry's scene has none. */
  draft?: string;
  /** Whether it is a solution, which is best seen from the position that it solves. */
  isSolution?: boolean;
}

export class Follower {
  isPlaying = false;
  private readonly stage: Stage;
  private readonly work: Work;
  private readonly endsSolvedButton: HTMLButtonElement;
  private shown?: Shown;
  /** What the last entry left. It comes back when the draft is emptied. */
  private standing?: Shown;
  /** Where each move is in the draft, while the stage shows the draft as it is now. */
  private ranges?: Range[];
  private marked?: Range;

  /** `mark` marks a move in the editor, and `save` saves `work`. */
  constructor(stage: Stage, work: Work, mark: (range?: Range) => void, save: () => void) {
    this.stage = stage;
    this.work = work;
    const toggle = () => {
      work.endsSolved = this.endsSolvedButton.ariaPressed !== "true";
      if (this.shown) this.present({ ...this.shown, isSolution: false }, "still");
      if (work.endsSolved) stage.player.seek(0);
      save();
    };
    const title = "Start from the position that the moves solve";
    this.endsSolvedButton = button("Ends solved", toggle, { title });
    stage.player.tools.append(this.endsSolvedButton);
    stage.player.onStep = (index) => {
      if (this.ranges?.[index] === this.marked) return;
      this.marked = this.ranges?.[index];
      // The player may report a step while the editor is in the middle of an update.
      queueMicrotask(() => mark(this.marked));
    };
  }

  /** The draft that is on the stage, if one is. */
  get draft(): string | undefined {
    return this.shown?.draft;
  }

  /** Shows the scene that the entry `text` has left. Without a text, it is one that was restored. */
  showEntry(scene: SceneOrRefusal, text?: string): void {
    this.standing = { scene, isSolution: /^(solve|shortest|explain)\(/.test(text ?? "") };
    this.present(this.standing, text === undefined ? "still" : "played");
  }

  showDraft(scene: Scene, draft: string): void {
    this.present({ scene, draft }, "typed");
  }

  draftEdited(): void {
    this.ranges = undefined;
  }

  draftEmptied(): void {
    if (this.draft !== undefined && this.standing) this.present(this.standing, "still");
  }

  /** Takes the puzzle to the move before the cursor. */
  pointAt(offset: number): void {
    if (!this.ranges || this.draft === undefined) return;
    const next = this.ranges.findIndex(({ from }) => from >= offset);
    const isPastAll = next < 0 || offset >= this.draft.trimEnd().length;
    this.stage.player.seek(isPastAll ? Infinity : next);
  }

  private present(shown: Shown, entrance: Entrance): void {
    const { scene, draft, isSolution = false } = shown;
    const canEndSolved = "model" in scene && !scene.isBandaged && !this.isPlaying;
    const endsSolved = canEndSolved && (this.work.endsSolved || isSolution);
    this.shown = shown;
    this.ranges = (draft && "ranges" in scene && scene.ranges) || undefined;
    this.endsSolvedButton.hidden = !canEndSolved;
    this.endsSolvedButton.ariaPressed = String(endsSolved);
    this.stage.show(scene, entrance, endsSolved);
  }
}
