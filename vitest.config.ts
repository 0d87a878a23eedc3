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

// Vitest prints failures with Map.groupBy, which Node 20 lacks.
const groupBy = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Array<Item>> => {
  const groups = new Map<Key, Array<Item>>()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  return groups
}
if (!("groupBy" in Map)) Object.assign(Map, { groupBy })

export default defineConfig({ resolve: { alias }, test: { projects, testTimeout: 30_000, isolate: false } })
