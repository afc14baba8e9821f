import react from "@vitejs/plugin-react";
import type { Rolldown } from "vite";
import { defineConfig } from "vitest/config";

const server = process.env.LANEWAY_DEV_SERVER ?? "http://127.0.0.1:8080";

/**
 * Modules that are fetched together, each with what it imports that no earlier group has.
 * Left to itself, the bundler makes a card's dialog a hundred files.
 */
const chunks: Rolldown.CodeSplittingGroup[] = [
  // The docs page shares this one.
  { name: "theme", test: /\/src\/ui\/theme\.ts$|vite\/preload-helper/ },
  // Following imports would bring in all of React Aria's components that any screen uses.
  {
    name: "app",
    tags: ["$initial"],
    test: (id) => !/swagger-ui-dist|\/src\/docs\/|docs\.html/.test(id),
    includeDependenciesRecursively: false,
  },
  {
    name: "menus",
    test: /\/(MenuList|PopupPopover|Palette|ShortcutSheet|CardMenu|ColumnSettings|ArchiveAllDialog|DuplicateColumn)\.tsx$/,
  },
  { name: "card", test: /\/CardDialog\.tsx$/ },
  { name: "markdown", test: /\/RenderedMarkdown\.tsx$/ },
];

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
    rolldownOptions: { input: ["index.html", "docs.html"], output: { codeSplitting: { groups: chunks } } },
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
