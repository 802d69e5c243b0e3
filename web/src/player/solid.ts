// Draws a puzzle in perspective, on a plain canvas, so that it needs no graphics card.

import { type Painter, PLASTIC, trace, writeMark } from "./canvas";
import { backToFront, type Facet, prismCells, type Sticker, solidCells } from "./cells";
import type { Look, Model, PrismsView, SolidView } from "./model";
import { apply, compose, distance, dot, length, subtract, unit, type Vector } from "./space";

/** The eye's distance from the centre, in radii of the puzzle. */
const EYE_DISTANCE = 5;
/** From above, a little to the left of the viewer. */
const LIGHT = unit([-0.35, 0.75, 0.56]);
/** The brightness of a face that is turned away from the light. Less would change its colours. */
const AMBIENT = 0.84;

export function solidPainter(view: SolidView | PrismsView, looks: Model["looks"]): Painter {
  const cells = view.kind === "solid" ? solidCells(view) : prismCells(view);
  const faces = view.kind === "solid" ? view.faces : view.prisms.flatMap((prism) => prism.faces);
  const radius = Math.max(...faces.flatMap((face) => face.corners.map(length)));
  const eye: Vector = [0, 0, EYE_DISTANCE * radius];
  const hasBlocks = looks.some((look) => look && look.block !== null);

  return ({ context, width, height }, moment, camera) => {
    const zoom = (0.475 * Math.min(width, height)) / radius;
    const { sitting, move } = moment;
    // What is no turn of layers is shown by fading from one position to the next.
    const fading = move?.motion === null ? move : undefined;
    const arriving = new Map([...(fading?.targets ?? [])].map(([from, to]) => [to, from]));
    const lookAt = (place: number | undefined) => looks[sitting[place ?? -1] ?? -1];
    const seen = cells(moment).map((cell) => ({ ...cell, pose: compose(cell.pose, camera) }));

    for (const { facets, pose } of backToFront(seen, eye)) {
      const project = (point: Vector): Vector => {
        const [x, y, z] = apply(pose, point);
        const size = (zoom * eye[2]) / (eye[2] - z);
        return [x * size, -y * size, 0];
      };
      for (const facet of facets) {
        const normal = apply(pose, facet.normal);
        const facing = dot(normal, unit(subtract(eye, apply(pose, facet.corners[0] ?? eye))));
        if (facing <= 0) continue;
        const brightness = Math.min(1, AMBIENT + 0.22 * Math.max(0, dot(normal, LIGHT)));
        const paint = (corners: Vector[], fill: string, rounding: number) => {
          trace(context, corners.map(project), rounding * zoom);
          context.fillStyle = shaded(fill, brightness);
          context.fill();
        };
        paint(facet.corners, PLASTIC, 0);
        context.strokeStyle = PLASTIC;
        context.stroke();
        for (const { paint: shown, corners, centre, size } of facet.stickers) {
          const rounding = Math.min(0.15 * size, 0.1) * Math.sqrt(facing);
          if (typeof shown === "string") {
            paint(corners, shown, rounding);
            continue;
          }
          const [look, next] = [lookAt(shown), lookAt(arriving.get(shown))];
          if (look) paint(corners, look.fill, rounding);
          if (fading && next) {
            context.globalAlpha = fading.progress;
            paint(corners, next.fill, rounding);
            context.globalAlpha = 1;
          }
          if (look) writeMark(context, look, project(centre), size * zoom * Math.sqrt(facing));
        }
        for (const { corners, fill } of hasBlocks ? glue(facet, lookAt) : []) {
          paint(corners, fill, 0);
        }
      }
    }
  };
}

function shaded(fill: string, brightness: number): string {
  const channel = (at: number) =>
    Math.round(Number.parseInt(fill.slice(at, at + 2), 16) * brightness);
  return `rgb(${channel(1)} ${channel(3)} ${channel(5)})`;
}

/** Patches that cover the gap between neighbouring stickers of one colour, if they are glued together. */
function glue({ stickers }: Facet, lookAt: (place: number) => Look | null | undefined) {
  const glued = stickers.flatMap((sticker) => {
    const look = typeof sticker.paint === "number" && lookAt(sticker.paint);
    return look && look.block !== null ? [{ sticker, look }] : [];
  });
  return glued.flatMap((one, index) =>
    glued.slice(0, index).flatMap((other) => {
      if (one.look.block !== other.look.block || one.look.fill !== other.look.fill) return [];
      const [first, second] = one.sticker.outline.filter((corner) =>
        other.sticker.outline.some((touching) => distance(corner, touching) < 1e-3),
      );
      if (!first || !second) return [];
      const side = (sticker: Sticker) =>
        [first, second].map((end) =>
          inwardsFrom(end, sticker, other.sticker === sticker ? one.sticker : other.sticker),
        );
      return [
        { corners: [...side(one.sticker), ...side(other.sticker).reverse()], fill: one.look.fill },
      ];
    }),
  );
}

/** The corner of `sticker` that is nearest to `end`, moved away from `neighbour` past its rounding. */
function inwardsFrom(end: Vector, sticker: Sticker, neighbour: Sticker): Vector {
  const corner = sticker.corners.reduce((a, b) => (distance(a, end) <= distance(b, end) ? a : b));
  const [x, y, z] = subtract(sticker.centre, neighbour.centre);
  return [corner[0] + x / 5, corner[1] + y / 5, corner[2] + z / 5];
}
