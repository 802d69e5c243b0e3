// Compiles the interpreter to WebAssembly, and writes it with its bindings to `generated/`.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";
// A folder of its own, since this may be another toolchain than the one that builds the command.
const BUILD = "../target/web";

const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
if (!existsSync(libraries.toString().trim())) {
  run("rustup", ["target", "add", TARGET]);
}
const cargo = ["--locked", "--target-dir", BUILD, "--package"];
run("cargo", ["build", ...cargo, "twyst-engine", "--profile", "web", "--target", TARGET]);
const modules = ["interpreter", "checker"].map((name) => `${BUILD}/${TARGET}/web/${name}.wasm`);
run("cargo", ["run", ...cargo, "twyst-bindgen", "--", "generated", ...modules]);

/** @param {string} command @param {string[]} parameters */
function run(command, parameters) {
  if (spawnSync(command, parameters, { stdio: "inherit" }).status !== 0) {
    console.error(`failed: ${command} ${parameters.join(" ")}`);
    process.exit(1);
  }
}
