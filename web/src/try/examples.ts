// The examples on the first screen, and the puzzles in the menus.

import { button, element } from "../dom";

export interface Example {
  title: string;
  puzzle: string;
  entries: string[];
  /** The line that stands for it on its button, if not the last entry. */
  sample?: string;
}

const EXAMPLES: Record<string, Example[]> = {
  "For cubers": [
    {
      title: "Name an algorithm",
      puzzle: "cube3",
      entries: ["R U R' U' R' F R2 U' R' U' R U R' F'"],
    },
    {
      title: "Solve a scramble",
      puzzle: "cube3",
      entries: ["let mixed = scramble()", "solve(mixed)"],
    },
    {
      title: "Shift a Square-1",
      puzzle: "square1",
      entries: ["(1,0) / (-1,2) / (3,0) / (-2,0) /"],
    },
  ],
  "For designers": [
    {
      title: "Cut a solid",
      puzzle: 'geometry("o f 1/3")',
      entries: ["positions(up_to: rotations())", "[U, R]"],
      sample: 'use geometry("o f 1/3")',
    },
    {
      title: "Count a cuboid",
      puzzle: "cuboid(2, 2, 3)",
      entries: ["U R2 D' F2", "positions(up_to: rotations())"],
    },
    { title: "Find God's number", puzzle: "cube2", entries: ["distances(<R, U, F>)"] },
  ],
  "For students": [
    { title: "See a commutator", puzzle: "cube3", entries: ["[R' D R, U]"] },
    { title: "Ask about a group", puzzle: "cube3", entries: ["why((+urf))", "order(<R, U>)"] },
    { title: "Play M12", puzzle: "m12", entries: [":scramble"], sample: ":play m12" },
  ],
};

/** Each as `use` takes it, with its usual name. */
export const PUZZLES: Record<string, string> = {
  cube3: "3x3x3",
  cube2: "2x2x2",
  "cube(4)": "4x4x4",
  "cube(5)": "5x5x5",
  "cube(7)": "7x7x7",
  megaminx: "Megaminx",
  pyraminx: "Pyraminx",
  skewb: "Skewb",
  square1: "Square-1",
  fto: "Face-turning octahedron",
  helicopter: "Helicopter Cube",
  dino: "Dino Cube",
  bicube: "Bicube",
  "cuboid(2, 2, 3)": "2x2x3",
  "cuboid(3, 3, 2)": "Domino",
  m12: "M12",
  m24: "M24",
  "topspin(20, 4)": "Top Spin",
  "hungarian_rings(20, 5)": "Hungarian Rings",
};

export function puzzleOptions(): HTMLOptionElement[] {
  return Object.entries(PUZZLES).map(([value, name]) => new Option(name, value));
}

export function exampleButtons(run: (example: Example) => void): HTMLElement[] {
  const choice = (example: Example) => {
    const sample = element("code", {}, example.sample ?? example.entries.at(-1));
    return button(element("span", {}, element("b", {}, example.title), sample), () => run(example));
  };
  return Object.entries(EXAMPLES).map(([audience, examples]) =>
    element("section", {}, element("h2", {}, audience), ...examples.map(choice)),
  );
}
