// Draws a net, a ring or a row of numbers. A sticker that moves glides to its new place.

import { type Painter, PLASTIC, trace, writeMark } from "./canvas";
import type { FlatView, Model } from "./model";
import { add, areaVector, between, inset, length, mean, subtract, type Vector } from "./space";

const MARGIN = 16;
const MAX_ZOOM = 1.7;
const CAPTION_SIZE = 12;
/** How far a gliding sticker swings out, as a share of its way. Two that swap then miss each other. */
const BOW = { stickers: 0.1, discs: 0.25, boxes: 0.28 };

export function flatPainter(view: FlatView, looks: Model["looks"]): Painter {
  const tiles = view.tiles.map(({ place, corners }) => {
    const size = Math.sqrt(length(areaVector(corners)));
    const shape = view.style === "stickers" ? inset(corners, 1.5) : corners;
    return { place, shape, size, centre: mean(corners) };
  });
  const tileAt = new Map(tiles.map((tile) => [tile.place, tile]));
  const extent = bounds([
    ...view.tiles.flatMap((tile) => tile.corners),
    ...view.captions.map(({ at, align, text }) =>
      add(at, [align === "right" ? -0.6 * CAPTION_SIZE * text.length : 0, CAPTION_SIZE / 2, 0]),
    ),
  ]);

  return ({ context, width, height, ink }, { sitting, move }) => {
    const [across, down] = subtract(extent.high, extent.low);
    const zoom = Math.min((width - MARGIN) / across, (height - MARGIN) / down, MAX_ZOOM);
    const [x, y] = between(extent.low, extent.high, 0.5);
    context.scale(zoom, zoom);
    context.translate(-x, -y);
    context.fillStyle = context.strokeStyle = PLASTIC;
    context.lineWidth = 3;
    const backing = view.style === "stickers" ? view.tiles.map((tile) => tile.corners) : [];
    for (const shape of view.faces.length > 0 ? view.faces : backing) {
      trace(context, shape);
      context.fill();
      context.stroke();
    }
    context.font = `${CAPTION_SIZE}px system-ui, sans-serif`;
    context.fillStyle = ink;
    for (const { at, align, text } of view.captions) {
      context.textAlign = align;
      context.fillText(text, at[0], at[1]);
    }

    const isMoving = (tile: { place: number }) => move?.targets.has(tile.place);
    for (const tile of [...tiles.filter((tile) => !isMoving(tile)), ...tiles.filter(isMoving)]) {
      const look = looks[sitting[tile.place] ?? -1];
      if (!look) continue;
      const target = tileAt.get(move?.targets.get(tile.place) ?? -1) ?? tile;
      const progress = move?.progress ?? 0;
      const [right, below] = subtract(target.centre, tile.centre);
      const swing = 4 * progress * (1 - progress) * BOW[view.style];
      const straight = between(tile.centre, target.centre, progress);
      const centre = add(straight, [below * swing, -right * swing, 0]);
      const nearer = progress < 0.5 ? tile : target;
      if (view.style === "discs") {
        context.beginPath();
        context.arc(centre[0], centre[1], 0.62 * nearer.size, 0, 2 * Math.PI);
      } else {
        const shift = subtract(centre, nearer.centre);
        const corners = nearer.shape.map((corner) => add(corner, shift));
        trace(context, corners, view.style === "boxes" ? 9 : 4);
      }
      context.fillStyle = look.fill;
      context.fill();
      context.lineWidth = 1.25;
      if (view.style !== "stickers" || target !== tile) context.stroke();
      writeMark(context, look, centre, nearer.size);
    }
  };
}

function bounds(points: Vector[]): { low: Vector; high: Vector } {
  const extreme = (pick: (a: number, b: number) => number) =>
    points.reduce((a, b): Vector => [pick(a[0], b[0]), pick(a[1], b[1]), 0]);
  return { low: extreme(Math.min), high: extreme(Math.max) };
}
