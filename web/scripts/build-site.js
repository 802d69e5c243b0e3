// Bundles the site into `dist/`, and the player into the Rust crate, which puts it in exported
// pages and must build without Node. With `--check`, it only tests that the crate's copy is current.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { build } from "esbuild";

const EXPORTED_PLAYER = "../src/draw/page/player.js";

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, format: "esm", target: "es2023" };

const bundle = await build({
  ...common,
  entryPoints: ["src/page.ts"],
  banner: { js: "// Generated from web/src/page.ts by `npm run build`." },
  write: false,
});
const player = bundle.outputFiles[0]?.text ?? "";
const isCurrent = readFileSync(EXPORTED_PLAYER, "utf8").replaceAll("\r\n", "\n") === player;

if (process.argv.includes("--check")) {
  if (!isCurrent) console.error(`${EXPORTED_PLAYER} is out of date: run \`npm run build\``);
  process.exit(isCurrent ? 0 : 1);
}
if (!isCurrent) writeFileSync(EXPORTED_PLAYER, player);

rmSync("dist", { recursive: true, force: true });
cpSync("public", "dist", { recursive: true });
await build({
  ...common,
  entryPoints: {
    main: "src/main.ts",
    style: "src/style/index.css",
    interpreter: "src/engine/interpreter.worker.ts",
    checker: "src/engine/checker.worker.ts",
  },
  outdir: "dist",
});
for (const name of ["interpreter", "checker"]) {
  cpSync(`generated/${name}_bg.wasm`, `dist/${name}.wasm`);
}

// A server that knows these endings need not compress anything itself.
await Promise.all(
  readdirSync("dist").map(async (name) => {
    const bytes = readFileSync(`dist/${name}`);
    writeFileSync(`dist/${name}.gz`, await promisify(gzip)(bytes, { level: 9 }));
    // The best quality is slow, and is worth that only for what the first answer waits for.
    const params = { [constants.BROTLI_PARAM_QUALITY]: name === "checker.wasm" ? 9 : 11 };
    writeFileSync(`dist/${name}.br`, await promisify(brotliCompress)(bytes, { params }));
  }),
);
