// Finds the browser for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** `CHROMIUM`, or one on the path. Without either, Playwright looks for its own. */
export const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    )
    .find((path) => existsSync(path));
