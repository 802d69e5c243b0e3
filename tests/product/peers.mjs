// Prints, for each maneuver, the cycle type of the stickers in cubing.js, longest first.
// The puzzle is the KPuzzle file named, or else cubing.js's own, less the twists of its centres.
import { existsSync, readFileSync } from "node:fs";
import { KPuzzle } from "cubing/kpuzzle";
import { puzzles } from "cubing/puzzles";

const [name, ...maneuvers] = process.argv.slice(1);
const isFile = existsSync(name);
const puzzle = isFile ? new KPuzzle(JSON.parse(readFileSync(name))) : await puzzles[name].kpuzzle();

for (const maneuver of maneuvers) {
  const lengths = [];
  const data = puzzle.algToTransformation(maneuver).transformationData;
  for (const { orbitName, numOrientations } of puzzle.definition.orbits) {
    const twists = !isFile && orbitName.startsWith("CENTERS") ? 1 : numOrientations;
    const { permutation, orientationDelta } = data[orbitName];
    const seen = new Set();
    for (let start = 0; start < permutation.length * twists; start++) {
      let length = 0;
      for (let at = start; !seen.has(at); length++) {
        seen.add(at);
        const slot = Math.floor(at / twists);
        at = permutation[slot] * twists + ((at + orientationDelta[slot]) % twists);
      }
      if (length > 1) lengths.push(length);
    }
  }
  console.log(`{${lengths.sort((a, b) => b - a).join(", ")}}`);
}
