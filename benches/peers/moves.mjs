// Times cubing.js on the maneuver in a file, leaving out its own start-up.
// It prints the maneuver's order, and the seconds taken to parse and apply it.
import { readFileSync } from "node:fs";
import { Alg } from "cubing/alg";
import { KTransformation } from "cubing/kpuzzle";
import { cube3x3x3 } from "cubing/puzzles";

const cube = await cube3x3x3.kpuzzle();
const text = readFileSync(process.argv[1], "utf8");

let effect;
const times = [1, 2, 3].map(() => {
  const start = performance.now();
  effect = cube.algToTransformation(new Alg(text));
  return (performance.now() - start) / 1000;
});

// twyst's cube3 does not follow the twists of centres.
const { CENTERS } = cube.identityTransformation().transformationData;
const withoutCentres = new KTransformation(cube, { ...effect.transformationData, CENTERS });
console.log(withoutCentres.repetitionOrder(), times.sort((a, b) => a - b)[1]);
