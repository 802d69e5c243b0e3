// What both kinds of view draw with.

import type { Moment } from "./model";
import { between, distance, type Matrix, sides, type Vector } from "./space";

export const PLASTIC = "#17191f";

/** The origin of `context` is in the middle of the canvas. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** The colour of text that is not on a sticker. */
  ink: string;
}

export type Painter = (surface: Surface, moment: Moment, camera: Matrix) => void;

/** Starts a path round `corners`, of which only x and y count, each rounded off by `radius`. */
export function trace(context: CanvasRenderingContext2D, corners: Vector[], radius = 0): void {
  context.beginPath();
  if (radius < 0.5) {
    for (const [x, y] of corners) context.lineTo(x, y);
  } else {
    const long = sides(corners).filter(([from, to]) => distance(from, to) > 0.01);
    const near = (from: Vector, to: Vector) =>
      between(from, to, Math.min(0.4, radius / distance(from, to)));
    long.forEach(([from, corner], index) => {
      const next = long[(index + 1) % long.length]?.[1] ?? from;
      const [before, after] = [near(corner, from), near(corner, next)];
      context.lineTo(before[0], before[1]);
      context.quadraticCurveTo(corner[0], corner[1], after[0], after[1]);
    });
  }
  context.closePath();
}

/** Writes a sticker's mark in its middle, where there is room for `size` pixels. */
export function writeMark(
  context: CanvasRenderingContext2D,
  { mark, ink }: { mark: string; ink: string },
  [x, y]: Vector,
  size: number,
): void {
  if (!mark || size < 10) return;
  context.font = `600 ${0.48 * size}px system-ui, sans-serif`;
  context.fillStyle = ink;
  context.textAlign = "center";
  context.fillText(mark, x, y + 0.02 * size, 0.9 * size);
}
