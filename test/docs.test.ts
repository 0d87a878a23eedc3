import { Option } from "effect"
import { CommandSpec, GlobalFlag } from "effect/cli"
import { existsSync } from "node:fs"
import { join, posix } from "node:path"
import { globSync } from "tinyglobby"
import { expect, it } from "vitest"
import { commands } from "../apps/cli/src/commands.ts"
import { read, root } from "./support.ts"

/** The text of each page, by its path. */
type Manual = Record<string, string>

const manual: Manual = Object.fromEntries(
  globSync(["README.md", "CHANGELOG.md", "docs/**/*.md", "packages/*/README.md"], { cwd: root }).map((page) => [
    page,
    read(page)
  ])
)
const scripts = Object.keys(JSON.parse(read("package.json")).scripts)

const flagsByCommand = new Map<string, Array<string>>()
for (const [name, { load }] of Object.entries(commands)) {
  const builtIns = [GlobalFlag.Help, GlobalFlag.LogLevel]
  const { flags } = Option.getOrThrow(CommandSpec.resolve((await load()).command, [name], { builtIns }))
  flagsByCommand.set(
    name,
    flags.map((flag) => `--${flag.name}`)
  )
}

const matches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0])

const prose = (text: string) => text.replace(/^```.*?^```/gms, "")

/** Each piece of inline code, and each command in a shell block, on one line. */
const snippets = (text: string) => [
  ...matches(prose(text), /`([^`]+)`/g).map((code) => code.replaceAll("\n", " ")),
  ...matches(text, /^```sh\n(.*?)^```/gms).flatMap((block) => block.replace(/\\\n| # .*/g, "").split("\n"))
]

/** As GitHub makes them. */
const anchors = (text: string) =>
  matches(prose(text), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-")
  )

const links = (page: string, text: string) =>
  matches(prose(text), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#")
    return { link, anchor, target: path ? posix.join(posix.dirname(page), path) : page }
  })

const brokenLinks = (pages: Manual) =>
  Object.entries(pages).flatMap(([page, text]) =>
    links(page, text)
      .filter(({ target, anchor }) =>
        anchor === undefined ? !existsSync(join(root, target)) : !anchors(pages[target] ?? "").includes(anchor)
      )
      .map(({ link }) => `${page}: ${link}`)
  )

const unreachable = (pages: Manual) => {
  const reached = new Set(["README.md"])
  for (const page of reached) for (const { target } of links(page, pages[page] ?? "")) reached.add(target)
  return Object.keys(pages).filter((page) => !reached.has(page) && !page.startsWith("packages/"))
}

const flagsIn = (text: string) => matches(text.replace(/'[^']*'|"[^"]*"/g, ""), /(?<![\w-])--[a-z][\w-]*/g)

const unknownIn = (snippet: string): Array<string> => {
  const line = snippet.replace(/\bnpm start --(?= )/, "croupier start")
  const script = /\bnpm run (?:-s )?([a-z][\w:-]*)/.exec(line)?.[1]
  if (script !== undefined) return scripts.includes(script) ? [] : [`npm run ${script}`]

  // Prose leaves out the program, as in `start --game`, and often the command too.
  const [, name, rest] =
    /(?:^|--no |=\S+ |\| )croupier ([a-z]+)([^|&;]*)/.exec(line) ?? /^([a-z]+)( --.*)/.exec(line) ?? []
  const own = flagsByCommand.get(name)
  if (own) return flagsIn(rest).flatMap((flag) => (own.includes(flag) ? [] : [`${name} ${flag}`]))
  if (name && name !== "help" && line.includes(`croupier ${name}`)) return [`croupier ${name}`]
  return line.startsWith("--") ? flagsIn(line).filter((flag) => !anyFlag.has(flag)) : []
}

// The last is npx's.
const anyFlag = new Set([...[...flagsByCommand.values()].flat(), "--version", "--completions", "--no"])

const unknownCommands = (pages: Manual) =>
  Object.entries(pages).flatMap(([page, text]) =>
    snippets(text)
      .flatMap(unknownIn)
      .map((unknown) => `${page}: ${unknown}`)
  )

it("every link and anchor resolves", () => expect(brokenLinks(manual)).toEqual([]))

it("every page can be reached from the README", () => expect(unreachable(manual)).toEqual([]))

it("every command, flag and npm script exists", () => {
  // The REPL's words have flags of their own.
  const withoutWords = manual["docs/repl.md"].replace(/^## Words.*?(?=^## )/ms, "")
  expect(unknownCommands({ ...manual, "docs/repl.md": withoutWords })).toEqual([])
})

it("every flag of every command is documented", () => {
  const mentioned = new Set(Object.values(manual).flatMap(snippets).flatMap(flagsIn))
  const missing = [...flagsByCommand].flatMap(([name, flags]) =>
    flags.filter((flag) => !mentioned.has(flag)).map((flag) => `${name} ${flag}`)
  )
  expect(missing).toEqual([])
})

it("finds each kind of mistake in a manual that has them", () => {
  const pages = {
    "README.md": "[a](docs/web.md#the-top-view) [b](docs/web.md#gone) [c](docs/gone.md) [d](LICENSE)",
    "docs/web.md": "## The `top` view\n`npm run lint`, `npm run gone`, `play --demo`, `--demo`, `--gone`",
    "docs/orphan.md": "```sh\nnpx --no croupier start --demo \\\n  --gone # --comment\ncroupier gone\n```"
  }
  expect(brokenLinks(pages)).toEqual(["README.md: docs/web.md#gone", "README.md: docs/gone.md"])
  expect(unreachable(pages)).toEqual(["docs/orphan.md"])
  expect(unknownCommands(pages)).toEqual([
    "docs/web.md: npm run gone",
    "docs/web.md: play --demo",
    "docs/web.md: --gone",
    "docs/orphan.md: start --gone",
    "docs/orphan.md: croupier gone"
  ])
})
