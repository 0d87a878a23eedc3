import { join } from "node:path"
import { format } from "node:util"
import { globSync } from "tinyglobby"
import { afterAll, afterEach, expect, it, vi } from "vitest"
import { read, root, temporaryFolder, typecheck, writeProject } from "./support.ts"

// The tutorial's blocks are parts of one file, which examples/games.test.ts compares them with.
const pages = globSync(["README.md", "docs/**/*.md", "packages/otp/README.md"], {
  cwd: root,
  ignore: ["docs/tutorial.md"]
})

const examples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
    page,
    name: `${page.replaceAll("/", "-")}-${index + 1}.mts`,
    code
  }))
)

/** The other pages' programs open ports, write to a data folder or need a node, so they are only compiled. */
const runnable = examples.filter(({ page }) => page === "README.md" || page.includes("/otp/"))
const wholePrograms = examples.filter((example) => runnable.includes(example) || /^import /m.test(example.code))

const folder = temporaryFolder(afterAll)
writeProject(folder, Object.fromEntries(wholePrograms.map(({ name, code }) => [name, code])))
afterEach(() => vi.restoreAllMocks())

it("the examples compile, and the behaviours have the types that they promise", () => {
  const files = [...wholePrograms.map(({ name }) => name), join(root, "packages/otp/test/fixtures/behaviours.ts")]
  expect(typecheck(folder, files)).toEqual({ stdout: "", status: 0 })
}, 90_000)

it.each(runnable)("$name prints what it says", async ({ name, code }) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  await import(join(folder, name))
  // Effect's logger starts each entry with the time.
  const printed = log.mock.calls
    .map((parts) => format(...parts))
    .filter((line) => !/\[\d\d:\d\d:\d\d\.\d+\]/.test(line))
  expect(printed).toEqual([...code.matchAll(/\/\/ => (.*)/g)].map(([, text]) => text))
})
