// Times cubing.js on a sheet of scrambles and algorithms, leaving out its own start-up.
// It prints how many rows come out solved, and the seconds taken to parse and apply them.
import { readFileSync } from "node:fs";
import { Alg } from "cubing/alg";
import { cube3x3x3 } from "cubing/puzzles";

const cube = await cube3x3x3.kpuzzle();
const rows = readFileSync(process.argv[1], "utf8").trim().split("\n").slice(1);

const start = performance.now();
const solved = rows.filter((row) => {
  const [scramble, algorithm] = row.split(",").slice(1).map((text) => cube.algToTransformation(new Alg(text)));
  return scramble.applyTransformation(algorithm).isIdentityTransformation();
});
console.log(solved.length, (performance.now() - start) / 1000);
