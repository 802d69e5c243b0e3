import { defineConfig } from "@playwright/test";
import { executablePath } from "./scripts/chromium.js";

const port = 8391;

export default defineConfig({
  testDir: "tests",
  timeout: 90_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: "list",
  use: { baseURL: `http://127.0.0.1:${port}/`, launchOptions: { executablePath } },
  webServer: { command: "node scripts/serve.js", port, env: { PORT: String(port) } },
});
