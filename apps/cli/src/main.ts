#!/usr/bin/env node
// Loading Effect takes several times as long as starting Node, so the overview and the version do without it.
import manifest from "../../../package.json" with { type: "json" }
import { commands } from "./commands.ts"
import { hint } from "./hint.ts"

const overview = (): string => {
  const width = Math.max(...Object.keys(commands).map((name) => name.length))
  return [
    `Croupier ${manifest.version}: ${manifest.description}`,
    "",
    "Usage: croupier COMMAND [flags]",
    "",
    ...Object.entries(commands).map(([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`),
    "",
    `To see a command's flags: ${hint("start", "--help")}`
  ].join("\n")
}

const [first = "help", ...rest] = process.argv.slice(2)
const asksForHelp = ["help", "--help", "-h"].includes(first)

if (asksForHelp && rest.length === 0) console.log(overview())
else if (["version", "--version", "-v"].includes(first)) console.log(manifest.version)
else {
  const { run } = await import("./run.ts")
  if (asksForHelp) run(rest[0]!, ["--help"])
  else run(first, rest)
}
