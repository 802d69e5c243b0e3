// The position at any time of a sequence. Time is counted in moves, so 2.5 is halfway through the third.

import type { Model, Moment, Sequence } from "./model";

export class Timeline {
  readonly sequence: Sequence;
  readonly length: number;
  /** By place, the sticker that sits there after `done` moves. */
  private readonly sitting: number[];
  private done: number;

  /** With `endsSolved`, it starts from the position that the sequence solves. */
  constructor(sequence: Sequence, endsSolved = false) {
    this.sequence = sequence;
    this.length = sequence.steps.length;
    this.sitting = sequence.start.map((sticker, place) => (endsSolved ? place : sticker));
    this.done = endsSolved ? this.length : 0;
  }

  at(time: number): Moment {
    const whole = Math.floor(time);
    while (this.done < whole) this.make(this.targets(this.done++, 1));
    while (this.done > whole) this.make(this.targets(--this.done, -1));
    const step = this.sequence.steps[whole];
    if (!step || time === whole) return { sitting: this.sitting };
    const share = time - whole;
    const move = {
      motion: this.sequence.turns[step.turn]?.motion ?? null,
      count: step.count,
      targets: this.targets(whole, 1),
      // A turn starts and ends gently.
      progress: share * share * (3 - 2 * share),
    };
    return { sitting: this.sitting, move };
  }

  looksSolvedAt(time: number, looks: Model["looks"]): boolean {
    const { sitting, move } = this.at(time);
    return !move && sitting.every((sticker, place) => looks[sticker]?.kind === looks[place]?.kind);
  }

  /** Where the step at `index` takes each place that it moves, when it is made forwards or backwards. */
  private targets(index: number, direction: 1 | -1): Map<number, number> {
    const step = this.sequence.steps[index];
    const targets = new Map<number, number>();
    for (const cycle of this.sequence.turns[step?.turn ?? -1]?.cycles ?? []) {
      const shift = direction * (step?.count ?? 0);
      cycle.forEach((place, at) => {
        targets.set(place, cycle.at((at + shift) % cycle.length) ?? place);
      });
    }
    return targets;
  }

  private make(targets: Map<number, number>): void {
    const moved = [...targets].map(([from, to]) => [to, this.sitting[from] ?? from] as const);
    for (const [place, sticker] of moved) this.sitting[place] = sticker;
  }
}
