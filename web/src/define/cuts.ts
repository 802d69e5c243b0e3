// Sliders for the cuts of a solid. They only edit the description, so the text stays the one truth.

import { button, element, fill } from "../dom";
import type { CutKind, Cuts } from "../engine/protocol";

/** Each solid, with cuts to start from. */
const SOLIDS = {
  Tetrahedron: "t v 1/3",
  Cube: "c f 1/3",
  Octahedron: "o f 1/3",
  Dodecahedron: "d f 0.7",
  Icosahedron: "i f 0.8",
};
const KINDS: Record<CutKind, string> = { f: "Faces", e: "Edges", v: "Vertices" };
const STEP = 0.01;

/** Cuts often meet at a simple fraction, which a slider's steps would miss. */
function written(distance: number): string {
  const thirds = Math.round(3 * distance);
  const isThirds = thirds % 3 !== 0 && Math.abs(thirds / 3 - distance) < STEP / 2;
  return isThirds ? `${thirds}/3` : String(Number(distance.toFixed(2)));
}

export class CutControls {
  readonly element = element("fieldset", { className: "cuts", hidden: true });
  private readonly describe: (description: string) => void;
  /** The description that the controls show. */
  private shown = "";

  /** `describe` replaces the description in the text. */
  constructor(describe: (description: string) => void) {
    this.describe = describe;
  }

  /** `text` is the text that `found` is about. */
  show(found: Cuts | null, text: string): void {
    this.element.hidden = !found;
    if (!found || text.slice(found.range.from, found.range.to) === this.shown) return;
    const { solid, extents } = found;
    const cuts = found.cuts.map((cut) => ({
      ...cut,
      text: text.slice(cut.range.from, cut.range.to),
    }));
    const description = () => [solid, ...cuts.map((cut) => `${cut.kind} ${cut.text}`)].join(" ");
    // The controls are rebuilt only when more changes than a distance, so a slider can be held.
    const restructure = (to = description()) => {
      this.shown = "";
      this.describe(to);
    };
    const usual = (kind: CutKind) => {
      const distance = 0.7 * extents[kind][1];
      return { kind, distance, text: written(distance), range: found.range };
    };
    const row = (cut: (typeof cuts)[number], index: number) => {
      const [low, high] = extents[cut.kind];
      const name = `cut ${index + 1}`;
      const kinds = Object.entries(KINDS).map(
        ([kind, label]) => new Option(label, kind, false, kind === cut.kind),
      );
      const kind = element("select", { ariaLabel: `Kind of ${name}` }, ...kinds);
      const value = element("output", {}, cut.text);
      const [min, max] = [low < 0 ? low + 2 * STEP : 0, high - 2 * STEP].map((end) =>
        end.toFixed(2),
      );
      const slider = element("input", {
        type: "range",
        min,
        max,
        step: String(STEP),
        ariaLabel: `Distance of ${name}`,
      });
      slider.valueAsNumber = cut.distance;
      slider.oninput = () => {
        value.textContent = cut.text = written(slider.valueAsNumber);
        this.shown = description();
        this.describe(this.shown);
      };
      kind.onchange = () => {
        cuts[index] = usual(kind.value as CutKind);
        restructure();
      };
      const remove = () => {
        cuts.splice(index, 1);
        restructure();
      };
      return element(
        "div",
        {},
        kind,
        slider,
        value,
        button("×", remove, { ariaLabel: `Remove ${name}`, disabled: cuts.length === 1 }),
      );
    };
    const solids = Object.entries(SOLIDS).map(
      ([name, start]) => new Option(name, start, false, start.startsWith(solid)),
    );
    const picker = element(
      "select",
      { ariaLabel: "Solid", onchange: () => restructure(picker.value) },
      ...solids,
    );
    const add = () => {
      const unused = (["v", "e", "f"] as const).find((kind) =>
        cuts.every((cut) => cut.kind !== kind),
      );
      cuts.push(usual(unused ?? "f"));
      restructure();
    };
    const controls = () => [...this.element.querySelectorAll<HTMLElement>("select, input, button")];
    const focused = controls().indexOf(document.activeElement as HTMLElement);
    this.shown = text.slice(found.range.from, found.range.to);
    fill(this.element, element("div", {}, picker, button("Add a cut", add)), ...cuts.map(row));
    if (focused >= 0) (controls()[focused] ?? picker).focus();
  }
}
