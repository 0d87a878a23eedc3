import { join } from "node:path"
import { globSync } from "tinyglobby"
import { expect, it } from "vitest"
import { read, root } from "./support.ts"

const manifestOf = (folder: string) => JSON.parse(read(join(folder, "package.json")))
const declaredBy = (folder: string) => {
  const { dependencies, devDependencies, peerDependencies } = manifestOf(folder)
  return Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies }).sort()
}

const importedBy = (folder: string) => {
  const source = globSync(`${folder}/src/**/*.{ts,tsx}`, { cwd: root }).map(read).join("\n")
  const imports = source.matchAll(
    /(?:^(?:import|export|\}) .*?\bfrom |\bimport\()"(?!\.|node:)((?:@[\w-]+\/)?[\w-]+)/gm
  )
  // The game that `croupier new` writes imports the published package.
  return [...new Set(Array.from(imports, ([, name]) => name))].filter((name) => name !== "effect-croupier").sort()
}

const workspaces = globSync("{packages,apps}/*/package.json", { cwd: root }).map((file) => join(file, ".."))

it.each(workspaces)("%s declares what it imports, and the root pins those from outside", (folder) => {
  const declared = declaredBy(folder)
  expect(declared).toEqual(importedBy(folder))
  const pinned = declaredBy(".")
  expect(declared.filter((name) => !name.startsWith("@croupier/") && !pinned.includes(name))).toEqual([])
})
