// The panel beside an editor: the player, a button for each move, and facts about the maneuver.

import { button, element, fill } from "./dom";
import type { Line, Scene, SceneOrRefusal } from "./engine/protocol";
import * as output from "./output";
import { Player } from "./player/player";

/** When more moves than this are typed at once, they are not animated. */
const MAX_TYPED_MOVES = 3;
/** A maneuver that plays by itself is hurried so as to take about as long as this many moves. */
const UNHURRIED_MOVES = 12;
const MAX_PLAYED_MOVES = 150;

/** How a scene comes on: already made, with just its new moves turning, or played from the start. */
export type Entrance = "still" | "typed" | "played";

export class Stage {
  readonly player = new Player();
  readonly element: HTMLElement;
  scene?: Scene;
  private readonly pad = element("div", { className: "pad", role: "group", ariaLabel: "Moves" });
  private readonly facts = element("div", {
    className: "facts",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Facts",
  });
  private readonly refusal = element("p", { className: "refusal" });
  private readonly onMove: (text: string) => void;

  constructor(onMove: (text: string) => void) {
    this.onMove = onMove;
    const screen = element("div", { className: "screen" }, this.player.element, this.refusal);
    this.element = element(
      "aside",
      { className: "stage", ariaLabel: "The puzzle" },
      screen,
      this.pad,
      this.facts,
    );
  }

  show(scene: SceneOrRefusal, entrance: Entrance, endsSolved = false): void {
    this.refusal.textContent = "refusal" in scene ? scene.refusal : "";
    this.player.element.style.visibility = "refusal" in scene ? "hidden" : "";
    if ("refusal" in scene) {
      this.scene = undefined;
      fill(this.pad);
      this.showFacts([]);
      return;
    }
    const [old, { model, sequence, buttons }] = [this.scene, scene];
    this.scene = scene;
    if (String(buttons) !== String(old?.buttons)) {
      const key = (text: string) => button(text, () => this.onMove(text));
      fill(this.pad, ...buttons.map((pair) => element("span", {}, ...pair.map(key))));
    }
    this.showFacts(scene.facts ?? []);

    const { length } = sequence.steps;
    const before = old?.model === model ? old.sequence.steps : [];
    const changed = sequence.steps.findIndex((step, index) => step.text !== before[index]?.text);
    const typedFrom =
      changed >= 0 && length - changed <= MAX_TYPED_MOVES && !endsSolved ? changed : length;
    const start = {
      still: length,
      typed: typedFrom,
      played: length > MAX_PLAYED_MOVES ? length : 0,
    }[entrance];
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.player.show(model, sequence, isCalm ? length : start, endsSolved && !scene.isBandaged);
    this.player.runTo(length, entrance === "typed" ? 2 : Math.max(1.4, length / UNHURRIED_MOVES));
  }

  showFacts(lines: Line[], ...more: HTMLElement[]): void {
    fill(this.facts, output.lines(lines), ...more);
  }
}
