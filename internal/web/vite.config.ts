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
    rolldownOptions: { input: ["index.html", "docs.html"] },
  },
  server: {
    proxy: { "/api": { target: server, ws: true }, "/openapi.json": server },
  },
  // Tests run the libraries as they ship. The Markdown parser's development build asserts on odd but valid text.
  ssr: { resolve: { conditions: ["node", "production"] } },
  test: { include: ["src/**/*.test.ts"], testTimeout: 60_000 },
});
