import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import projects from "./vitest.workspace.ts"

const paths: Record<string, [string]> = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"))
  .compilerOptions.paths

// Vite applies `paths` only to files that tsconfig.json includes, and it leaves the tests out.
const alias = Object.entries(paths).map(([name, [source]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(source, import.meta.url))
}))

export default defineConfig({ resolve: { alias }, test: { projects, testTimeout: 30_000, isolate: false } })
