// The player: a puzzle that makes a sequence of moves, with buttons, a scrubber and the list of
// moves. The playground and exported pages both use it.

import { button, element, fill, icon } from "../dom";
import type { Model, Sequence } from "./model";
import type { Matrix } from "./space";
import { STYLE } from "./style";
import { Timeline } from "./timeline";
import { Viewport } from "./viewport";

const MOVES_PER_SECOND = 2.2;
const SPEEDS = [1, 2, 4, 0.5];
/** A longer sequence lists only this many moves, round the current one. */
const MAX_LISTED = 400;

const ICONS = {
  first: "M6 5h2.5v14H6zm13 0v14l-9.5-7z",
  back: "M15.5 4.5 8 12l7.5 7.5 1.8-1.8L11.6 12l5.7-5.7z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zm7 0h4v14h-4z",
  next: "M8.5 4.5 16 12l-7.5 7.5-1.8-1.8L12.4 12 6.7 6.3z",
  last: "M15.5 5H18v14h-2.5zM5 5v14l9.5-7z",
};

const EMPTY: Sequence = { start: [], turns: [], steps: [] };

/** How a player stands. */
export interface Pose {
  time: number;
  view: number;
  camera: Matrix;
}

export class Player {
  readonly element: HTMLElement;
  /** The corner of the picture, where its owner may add buttons. */
  readonly tools = element("div", { className: "player-tools" });
  /** Called with the index of the move that is under way or was last made, or -1 before the first. */
  onStep: (index: number) => void = () => {};

  private readonly viewport = new Viewport();
  private readonly viewButton = button("", () => this.chooseView(this.viewIndex + 1));
  private readonly playButton = button("", () => this.toggle(), { className: "player-play" });
  private readonly scrubber = element("input", {
    type: "range",
    step: "any",
    ariaLabel: "Moves made",
  });
  private readonly status = element("span", { className: "player-status" });
  private readonly list = element("div", { className: "player-moves" });
  private readonly controls = element("fieldset", { className: "player-controls" });
  private model?: Model;
  private timeline = new Timeline(EMPTY);
  private viewIndex = 0;
  private speed = 1;
  private time = 0;
  /** The time that the animation is running to. */
  private goal?: number;
  private frame = 0;
  private firstListed = -1;

  constructor() {
    const control = (label: string, path: string, act: () => void) =>
      button(icon(path), act, { ariaLabel: label, title: label });
    const speedButton = button(
      "1×",
      () => {
        this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + 1] ?? 1;
        speedButton.textContent = `${this.speed}×`;
      },
      { title: "Speed", className: "player-speed" },
    );
    fill(
      this.controls,
      control("Start", ICONS.first, () => this.seek(0)),
      control("Back", ICONS.back, () => this.step(-1)),
      this.playButton,
      control("Next", ICONS.next, () => this.step(1)),
      control("End", ICONS.last, () => this.seek(Infinity)),
      this.scrubber,
      speedButton,
    );
    this.tools.append(this.viewButton);
    const picture = element(
      "div",
      { className: "player-picture" },
      this.viewport.canvas,
      this.status,
      this.tools,
    );
    this.element = element(
      "div",
      { className: "player" },
      element("style", {}, STYLE),
      picture,
      this.controls,
      this.list,
    );
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    // A scrubber that is let go settles on a whole move.
    this.scrubber.onchange = () => this.runTo(Math.round(this.time));
    this.element.onkeydown = (event) => this.takeKey(event);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    this.seek(0);
  }

  get length(): number {
    return this.timeline.length;
  }

  get pose(): Pose {
    return { time: this.goal ?? this.time, view: this.viewIndex, camera: this.viewport.camera };
  }

  set pose({ time, view, camera }: Pose) {
    this.chooseView(view);
    this.viewport.camera = camera;
    this.seek(time);
  }

  /** Shows `sequence` at `time`. With `endsSolved`, it starts from the position that it solves. */
  show(model: Model, sequence: Sequence, time: number, endsSolved = false): void {
    this.timeline = new Timeline(sequence, endsSolved);
    [this.time, this.firstListed] = [0, -1];
    this.scrubber.max = String(this.length);
    this.controls.disabled = this.length === 0;
    if (model !== this.model) {
      const keepsView = model.views.length === this.model?.views.length;
      this.model = model;
      this.chooseView(keepsView ? this.viewIndex : 0);
    }
    this.seek(time);
  }

  seek(time: number): void {
    cancelAnimationFrame(this.frame);
    this.goal = undefined;
    this.setTime(time);
  }

  /** Turns the puzzle until the time is `goal`. `haste` multiplies the speed. */
  runTo(goal: number, haste = 1): void {
    cancelAnimationFrame(this.frame);
    const end = Math.max(0, Math.min(this.length, goal));
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      const stride = ((now - before) / 1000) * MOVES_PER_SECOND * this.speed * haste;
      before = now;
      if (Math.abs(end - this.time) <= stride) return this.seek(end);
      this.setTime(this.time + Math.sign(end - this.time) * stride);
      this.frame = requestAnimationFrame(advance);
    };
    this.goal = end;
    advance();
  }

  /** Plays, from the start if it is at the end, or pauses after the move that is under way. */
  toggle(): void {
    if (this.isPlaying()) {
      this.runTo(Math.ceil(this.time), 2);
      return;
    }
    if (this.time === this.length) this.seek(0);
    this.runTo(this.length);
  }

  redraw(): void {
    this.viewport.draw();
  }

  /** The arrow keys step, and Home and End jump. */
  takeKey(event: KeyboardEvent): void {
    const act = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
    }[event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    act();
  }

  private isPlaying(): boolean {
    return this.goal === this.length && this.time < this.length;
  }

  private step(direction: 1 | -1): void {
    const underWay = this.goal !== undefined && Math.abs(this.goal - this.time) <= 1;
    // A second press does not wait for the move of the first.
    if (underWay) this.seek(this.goal ?? 0);
    this.runTo(direction > 0 ? Math.floor(this.time) + 1 : Math.ceil(this.time) - 1, 1.6);
  }

  private chooseView(index: number): void {
    const { views, looks } = this.model ?? { views: [], looks: [] };
    this.viewIndex = index % views.length;
    const view = views[this.viewIndex];
    if (view) this.viewport.setView(view, looks);
    this.viewButton.hidden = views.length < 2;
    this.viewButton.textContent = view?.kind === "flat" ? "3D" : "Net";
    this.setTime(this.time);
  }

  private setTime(time: number): void {
    this.time = Math.max(0, Math.min(this.length, time));
    const [made, isPlaying] = [Math.ceil(this.time), this.isPlaying()];
    this.viewport.draw(this.timeline.at(this.time));
    const isSolved = this.model && this.timeline.looksSolvedAt(this.time, this.model.looks);
    const progress = this.length > 0 && `move ${made} of ${this.length}`;
    const status = [progress, isSolved && "solved"].filter(Boolean).join(", ");
    this.status.textContent = this.scrubber.ariaValueText = status;
    const keys = this.viewport.canvas.tabIndex === 0 ? ". The arrow keys turn it round." : "";
    this.viewport.canvas.ariaLabel = `${this.model?.name ?? "The puzzle"}: ${status}${keys}`;
    this.scrubber.valueAsNumber = this.time;
    if (this.playButton.title !== (isPlaying ? "Pause" : "Play")) {
      this.playButton.title = this.playButton.ariaLabel = isPlaying ? "Pause" : "Play";
      fill(this.playButton, icon(isPlaying ? ICONS.pause : ICONS.play));
    }
    this.markInList(made - 1);
    this.onStep(made - 1);
  }

  private markInList(current: number): void {
    const first = Math.max(0, current - (current % MAX_LISTED));
    if (first !== this.firstListed) {
      this.firstListed = first;
      const steps = this.timeline.sequence.steps.slice(first, first + MAX_LISTED);
      // The scrubber does the same for the keyboard, without a stop at every move.
      const listed = steps.map(({ text }, index) =>
        button(text, () => this.seek(first + index + 1), { tabIndex: -1 }),
      );
      fill(this.list, ...listed);
    }
    const marked = this.list.querySelector("[aria-current]");
    const wanted = this.list.children[current - first] as HTMLElement | undefined;
    if (marked === wanted) return;
    marked?.removeAttribute("aria-current");
    wanted?.setAttribute("aria-current", "step");
    this.list.scrollTop = (wanted?.offsetTop ?? 0) - this.list.clientHeight / 3;
  }
}
