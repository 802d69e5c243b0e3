// Vectors, rotations and convex polygons. x is to the right, y up and z towards the viewer.

export type Vector = readonly [number, number, number];
/** By columns: where it takes x, y and z. */
export type Matrix = readonly [Vector, Vector, Vector];

export const IDENTITY: Matrix = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const scale = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const distance = (a: Vector, b: Vector): number => length(subtract(a, b));
export const unit = (a: Vector): Vector => scale(a, 1 / length(a));
export const mean = (points: Vector[]): Vector => scale(points.reduce(add), 1 / points.length);

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function between(from: Vector, to: Vector, share: number): Vector {
  return add(from, scale(subtract(to, from), share));
}

export function apply([x, y, z]: Matrix, point: Vector): Vector {
  return add(add(scale(x, point[0]), scale(y, point[1])), scale(z, point[2]));
}

/** `first`, and then `second`. */
export function compose(first: Matrix, second: Matrix): Matrix {
  return [apply(second, first[0]), apply(second, first[1]), apply(second, first[2])];
}

/** Anticlockwise as seen from the tip of the unit vector `axis`, by Rodrigues' formula. */
export function rotation(axis: Vector, angle: number): Matrix {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const turn = (point: Vector) =>
    add(
      add(scale(point, cosine), scale(cross(axis, point), sine)),
      scale(axis, dot(axis, point) * (1 - cosine)),
    );
  return [turn(IDENTITY[0]), turn(IDENTITY[1]), turn(IDENTITY[2])];
}

/** The rotation that brings `eye` round to the viewer, and keeps y upwards. */
export function lookingFrom(eye: Vector): Matrix {
  const [x, y, z] = unit(eye);
  return compose(rotation([0, 1, 0], -Math.atan2(x, z)), rotation([1, 0, 0], Math.asin(y)));
}

export function sides(corners: Vector[]): [Vector, Vector][] {
  return corners.map((corner, index) => [corner, corners[index + 1] ?? corners[0] ?? corner]);
}

/** At right angles to a polygon, and as long as its area is large. */
export function areaVector(corners: Vector[]): Vector {
  const doubled = sides(corners).map(([from, to]) => cross(from, to));
  return scale(doubled.reduce(add, [0, 0, 0]), 0.5);
}

/** The part of a convex polygon that lies at `height` or more along `direction`. */
export function clip(corners: Vector[], direction: Vector, height: number): Vector[] {
  return sides(corners).flatMap(([from, to]) => {
    const [a, b] = [dot(from, direction) - height, dot(to, direction) - height];
    return [...(a >= 0 ? [from] : []), ...(a * b < 0 ? [between(from, to, a / (a - b))] : [])];
  });
}

/** A polygon with each side moved inwards by `gap`. One that is too thin for that only shrinks. */
export function inset(corners: Vector[], gap: number): Vector[] {
  const [normal, centre] = [areaVector(corners), mean(corners)];
  let inner = corners;
  for (const [from, to] of sides(corners).filter(([from, to]) => distance(from, to) > gap / 100)) {
    const inwards = unit(cross(normal, subtract(to, from)));
    inner = clip(inner, inwards, dot(from, inwards) + gap);
  }
  const isFair = length(areaVector(inner)) > 0.35 * length(normal);
  return isFair ? inner : corners.map((corner) => between(centre, corner, 0.8));
}
