import react from "@vitejs/plugin-react";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

// The bundle is committed, so its names carry no hashes. The server revalidates by ETag.
const names = {
  entryFileNames: "static/[name].js",
  chunkFileNames: "static/[name].js",
  assetFileNames: "static/[name][extname]",
};

export default defineConfig({
  plugins: [react()],
  // The server replaces it in each page that it sends.
  html: { cspNonce: "STYLE-NONCE" },
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": process.env.CATCHMENT_URL ?? "http://127.0.0.1:8080" },
  },
  worker: { format: "es", rolldownOptions: { output: names } },
  build: {
    cssCodeSplit: false,
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 900,
    rolldownOptions: {
      // Libraries carry directives for React's server and compiler, which mean nothing here.
      onLog: (level, log, report) => {
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
      output: {
        ...names,
        codeSplitting: {
          groups: [
            { name: "vendor", test: /node_modules/, tags: ["$initial"], priority: 5 },
            { name: "shell", tags: ["$initial"], priority: 4 },
            { name: "editor", test: /node_modules.(@codemirror|@lezer)/, priority: 2 },
            { name: "graph", test: /node_modules.(@xyflow|d3-|comlink|zustand)/, priority: 2 },
            { name: "widgets", test: /node_modules.(@mantine|lucide)/, priority: 2 },
            // Those that are left out bring large libraries, which the first page does not need.
            {
              name: "shared",
              test: /src.(api|components).(?!Sql|TextDiff|[Dd]ownload)/,
              priority: 1,
            },
          ],
        },
      },
    },
  },
});
