// What the player is given. `src/draw/animation/` in the Rust crate writes it.
// A place is where a sticker can sit, and each sticker has the number of its place when solved.

import type { Matrix, Vector } from "./space";

export interface Model {
  name: string;
  /** By sticker. A number that is no sticker has `null`. */
  looks: (Look | null)[];
  views: View[];
}

export interface Look {
  /** Stickers of one kind cannot be told apart. */
  kind: number;
  fill: string;
  ink: string;
  mark: string;
  /** The block that its piece is glued into. */
  block: number | null;
}

export type View = SolidView | PrismsView | FlatView;

export interface Tile {
  place: number;
  corners: Vector[];
}

/** A convex solid, which keeps its shape. */
export interface SolidView {
  kind: "solid";
  eye: Vector;
  faces: { corners: Vector[]; tiles: Tile[] }[];
}

/** Pieces of their own shapes. Each takes the pose of the place that its sticker is at. */
export interface PrismsView {
  kind: "prisms";
  eye: Vector;
  poses: Record<number, Matrix>;
  prisms: { sticker: number | null; faces: { corners: Vector[]; fill: string | null }[] }[];
}

/** In pixels, with y downwards. */
export interface FlatView {
  kind: "flat";
  style: "stickers" | "discs" | "boxes";
  faces: Vector[][];
  tiles: Tile[];
  captions: { at: Vector; align: "center" | "right"; text: string }[];
}

export interface Sequence {
  /** By place, the sticker that sits there at first. */
  start: number[];
  turns: Turn[];
  /** Each makes one of `turns`, `count` times. */
  steps: { turn: number; count: number; text: string }[];
}

export interface Turn {
  /** Each sticker goes to the next place of its cycle. */
  cycles: number[][];
  motion: Motion | null;
}

/** Planes at the heights `cuts` divide the solid into slabs, each with its angle about `axis`. */
export interface Motion {
  axis: Vector;
  cuts: number[];
  angles: number[];
}

/** One moment of a sequence. */
export interface Moment {
  /** By place, the sticker that sits there before the move that is under way. */
  sitting: number[];
  move?: {
    motion: Motion | null;
    count: number;
    /** From each place that it moves, to where the sticker there is going. */
    targets: Map<number, number>;
    /** From 0 to 1. */
    progress: number;
  };
}
