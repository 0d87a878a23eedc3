import { existsSync, realpathSync } from "node:fs"
import { delimiter, dirname, join, sep } from "node:path"

const quote = (word: string): string => {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`
}

const ancestors = (folder: string): Array<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))]

const launcher = (): Array<string> => {
  const self = realpathSync(process.argv[1]!)
  const isSelf = (path: string): boolean => existsSync(path) && realpathSync(path) === self
  // npm adds its own folders to PATH for the length of one command; the user's shell will not have them.
  const path = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith(`${sep}.bin`))
  if (path.some((folder) => isSelf(join(folder, "croupier")))) return ["croupier"]
  const nearby = ancestors(process.env.INIT_CWD ?? process.cwd()).some((folder) =>
    ["dist/cli.js", "node_modules/effect-croupier/dist/cli.js"].some((file) => isSelf(join(folder, file)))
  )
  // `croupier` on the npm registry is someone else's package: `--no` forbids npx to fetch it.
  if (nearby) return ["npx", "--no", "croupier"]
  return self.endsWith(".ts") ? ["npx", "tsx", self] : ["node", self]
}

/** A `croupier` command line that works as pasted in the user's folder: `hint("play", "rpsls")`. */
export const hint = (...words: ReadonlyArray<string>): string => [...launcher(), ...words].map(quote).join(" ")
