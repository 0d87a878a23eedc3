import { fileURLToPath } from "node:url"
import { defineConfig } from "vite"

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

const node = `http://127.0.0.1:${process.env.CROUPIER_WEB_PORT ?? 4000}`

export default defineConfig({
  root: here("."),
  // Relative addresses, so that a proxy may serve the node under a path.
  base: "./",
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/ws": { target: node, ws: true }, "/croupier/lobby": node, "/observer/": node } },
  build: {
    outDir: here("../../dist/web"),
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    // Everything but the two pages is under /croupier/, out of the way of the files of `--static`.
    assetsDir: "croupier/assets",
    rolldownOptions: {
      input: { index: here("index.html"), observer: here("observer.html"), client: here("src/client.ts") },
      preserveEntrySignatures: "exports-only",
      output: {
        entryFileNames: ({ name }) => (name === "client" ? "croupier/client.js" : "croupier/assets/[name]-[hash].js")
      },
      // The pages take a few tables from the games, and must not bring the rules and Effect along with them.
      treeshake: {
        moduleSideEffects: (id) => !/[\\/](packages|effect|@noble)[\\/].*\.[jt]s$/.test(id) || id.includes("preact"),
        manualPureFunctions: ["Game"]
      }
    }
  }
})
