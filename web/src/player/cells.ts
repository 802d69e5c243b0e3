// A puzzle in space as convex cells, each of which moves rigidly: the slabs of a solid between the
// planes of a turn, or the pieces of a puzzle that changes its shape.

import type { Moment, Motion, PrismsView, SolidView } from "./model";
import {
  apply,
  areaVector,
  clip,
  compose,
  cross,
  distance,
  dot,
  IDENTITY,
  inset,
  length,
  type Matrix,
  mean,
  rotation,
  scale,
  subtract,
  unit,
  type Vector,
} from "./space";

/** The plastic round a sticker, as a share of a usual sticker's width. */
const GAP = 0.05;
const EPSILON = 1e-3;

export interface Sticker {
  /** The place that it shows, or a colour of its own. */
  paint: number | string;
  /** The whole of its tile, and the part that is coloured. */
  outline: Vector[];
  corners: Vector[];
  centre: Vector;
  size: number;
}

export interface Facet {
  corners: Vector[];
  /** It points out of the cell. */
  normal: Vector;
  stickers: Sticker[];
}

export interface Cell {
  facets: Facet[];
  pose: Matrix;
}

export type Cells = (moment: Moment) => Cell[];

function sticker(paint: number | string, outline: Vector[], gap: number): Sticker {
  const size = Math.sqrt(length(areaVector(outline)));
  return { paint, outline, corners: inset(outline, gap), centre: mean(outline), size };
}

function facet(corners: Vector[], stickers: Sticker[], inside: Vector): Facet {
  const normal = unit(areaVector(corners));
  const sign = Math.sign(dot(normal, subtract(mean(corners), inside)));
  return { corners, stickers, normal: scale(normal, sign) };
}

function slabOf(point: Vector, { axis, cuts }: Motion): number {
  return cuts.filter((cut) => cut < dot(point, axis)).length;
}

function turnOfSlab(slab: number, { move }: Moment): Matrix {
  if (!move?.motion) return IDENTITY;
  const angle = move.motion.angles[slab] ?? 0;
  return rotation(move.motion.axis, angle * move.count * move.progress);
}

export function solidCells({ faces }: SolidView): Cells {
  const tiles = faces.flatMap((face) => face.tiles);
  const area = faces.reduce((sum, face) => sum + length(areaVector(face.corners)), 0);
  const gap = GAP * Math.sqrt(area / Math.max(tiles.length, 6 * faces.length));
  const whole = faces.map(({ corners, tiles }) => {
    const stickers = tiles.map((tile) => sticker(tile.place, tile.corners, gap));
    return facet(corners, stickers, [0, 0, 0]);
  });
  let last: { motion: Motion; slabs: Facet[][] } | undefined;
  return (moment) => {
    const motion = moment.move?.motion;
    if (!motion) return [{ facets: whole, pose: IDENTITY }];
    if (last?.motion !== motion) {
      last = { motion, slabs: motion.angles.map((_, index) => slab(whole, motion, index)) };
    }
    return last.slabs.map((facets, index) => ({ facets, pose: turnOfSlab(index, moment) }));
  };
}

/** The part of a solid between two of a motion's planes, closed by bare plastic. */
function slab(whole: Facet[], motion: Motion, index: number): Facet[] {
  const [floor, ceiling] = [motion.cuts[index - 1], motion.cuts[index]];
  const planes = [
    ...(floor === undefined ? [] : [{ inwards: motion.axis, height: floor }]),
    ...(ceiling === undefined ? [] : [{ inwards: scale(motion.axis, -1), height: -ceiling }]),
  ];
  const parts = whole.map(({ corners, normal, stickers }) => ({
    normal,
    corners: planes.reduce((rest, plane) => clip(rest, plane.inwards, plane.height), corners),
    stickers: stickers.filter(({ centre }) => slabOf(centre, motion) === index),
  }));
  const points = parts.flatMap((part) => part.corners);
  const caps = planes.map(({ inwards, height }) => {
    const onPlane = points.filter((point) => Math.abs(dot(point, inwards) - height) < EPSILON);
    return { corners: inOrderRound(onPlane, inwards), normal: scale(inwards, -1), stickers: [] };
  });
  return [...parts, ...caps].filter((part) => part.corners.length > 2);
}

function inOrderRound(points: Vector[], axis: Vector): Vector[] {
  if (!points[0]) return [];
  const centre = mean(points);
  const first = subtract(points[0], centre);
  const angle = (point: Vector) =>
    Math.atan2(
      dot(cross(first, subtract(point, centre)), axis),
      dot(first, subtract(point, centre)),
    );
  return points.toSorted((a, b) => angle(a) - angle(b));
}

export function prismCells({ prisms, poses }: PrismsView): Cells {
  const pieces = prisms.map(({ sticker: home, faces }) => {
    const centre = mean(faces.flatMap((face) => face.corners));
    const facets = faces.map(({ corners, fill }) =>
      facet(corners, fill ? [sticker(fill, corners, 0.6 * GAP)] : [], centre),
    );
    return { home, centre, facets };
  });
  return (moment) =>
    pieces.map(({ home, centre, facets }) => {
      const { sitting, move } = moment;
      const place = home === null ? -1 : sitting.indexOf(home);
      if (move?.motion) {
        const pose = poses[place] ?? IDENTITY;
        const turn = turnOfSlab(slabOf(apply(pose, centre), move.motion), moment);
        return { facets, pose: compose(pose, turn) };
      }
      const shown = move && move.progress > 0.5 ? (move.targets.get(place) ?? place) : place;
      return { facets, pose: poses[shown] ?? IDENTITY };
    });
}

/**
 * Orders cells for the painter's algorithm by binary space partitioning: of two groups on either
 * side of a plane, the one away from `eye` cannot hide the other. The planes tried are the facets'.
 */
export function backToFront(cells: Cell[], eye: Vector): Cell[] {
  const placed = cells.map((cell) => {
    const posed = (point: Vector) => apply(cell.pose, point);
    const planes = cell.facets.map(({ corners, normal }) => ({
      normal: posed(normal),
      height: dot(normal, mean(corners)),
    }));
    return { cell, planes, points: cell.facets.flatMap((part) => part.corners.map(posed)) };
  });
  const order = (group: typeof placed): Cell[] => {
    for (const { normal, height } of group.length > 1 ? group.flatMap((one) => one.planes) : []) {
      const liesOn = (side: number) =>
        group.filter(({ points }) =>
          points.every((point) => side * (dot(point, normal) - height) > -3 * EPSILON),
        );
      const [far, near] =
        dot(eye, normal) > height ? [liesOn(-1), liesOn(1)] : [liesOn(1), liesOn(-1)];
      if (far.length > 0 && near.length > 0 && far.length + near.length === group.length) {
        return [...order(far), ...order(near)];
      }
    }
    // No plane parts them, so they stand round one axis, and their directions from it decide.
    const remoteness = ({ points }: (typeof placed)[number]) => distance(unit(mean(points)), eye);
    return group.toSorted((a, b) => remoteness(b) - remoteness(a)).map((one) => one.cell);
  };
  return order(placed.filter(({ points }) => points.length > 0));
}
