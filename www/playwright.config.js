import { defineConfig } from "@playwright/test";

// The built site, served under a path as a course's web space would serve it.
const PORT = 4179;
const BASE = "/course/tacflow/";
const baseURL = `http://127.0.0.1:${PORT}${BASE}`;

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    // It would answer the requests that some tests hold back.
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.TACFLOW_CHROMIUM },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${BASE}`,
    url: baseURL,
  },
});
