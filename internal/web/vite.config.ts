import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const server = process.env.LANEWAY_DEV_SERVER ?? "http://127.0.0.1:8080";

export default defineConfig({
  // Relative URLs resolve against the base element, which the server sets for a sub-path.
  base: "./",
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "dist/app",
    // The content security policy admits no data: fonts.
    assetsInlineLimit: 0,
    // Swagger UI is one large file, and only the docs page loads it.
    chunkSizeWarningLimit: 2000,
    // Every browser that Laneway supports can preload modules.
    modulePreload: { polyfill: false },
    rolldownOptions: { input: ["index.html", "docs.html"] },
  },
  server: {
    proxy: { "/api": { target: server, ws: true }, "/openapi.json": server, "/mcp": server },
  },
  test: {
    include: ["src/**/*.test.ts"],
    // Vitest would leave one core idle.
    maxWorkers: "100%",
    testTimeout: 60_000,
    // Runs the Markdown parser as it ships: its development build asserts on odd but valid text.
    server: { deps: { inline: ["mdast-util-gfm", "mdast-util-gfm-task-list-item"] } },
    alias: { devlop: new URL("node_modules/devlop/lib/default.js", import.meta.url).pathname },
  },
});
