import { build } from "esbuild"
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import { EventEmitter, once } from "node:events"
import { mkdirSync, mkdtempSync, rmSync } from "node:fs"
import { join } from "node:path"

/** A running Node program, with all that it has printed. */
export class Running {
  output = ""
  readonly child: ChildProcessWithoutNullStreams
  /** Its exit status. */
  readonly ended: Promise<number | null>
  readonly #changes = new EventEmitter()
  #over = false

  constructor(args: ReadonlyArray<string>, env: NodeJS.ProcessEnv) {
    this.child = spawn(process.execPath, args, { env: { ...process.env, ...env } })
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.output += text
        this.#changes.emit("change")
      })
    }
    this.ended = once(this.child, "close").then(([status]) => {
      this.#over = true
      this.#changes.emit("change")
      return status as number | null
    })
  }

  async says(pattern: RegExp): Promise<RegExpExecArray> {
    while (true) {
      const found = pattern.exec(this.output)
      if (found) return found
      if (this.#over) throw new Error(`It ended without saying ${pattern}:\n${this.output}`)
      await once(this.#changes, "change")
    }
  }
}

/** A program compiled as the package is. It is run from the repository's root. */
export class Program {
  readonly folder: string
  readonly #running: Array<Running> = []

  private constructor(folder: string) {
    this.folder = folder
  }

  static async build(source: string): Promise<Program> {
    // Under node_modules, so that its imports are found.
    mkdirSync("node_modules/.cache", { recursive: true })
    const folder = mkdtempSync(join(process.cwd(), "node_modules/.cache/croupier-"))
    await build({
      entryPoints: { main: source },
      outdir: folder,
      outExtension: { ".js": ".mjs" },
      tsconfig: "tsconfig.json",
      bundle: true,
      splitting: true,
      packages: "external",
      format: "esm",
      platform: "node"
    })
    return new Program(folder)
  }

  start(args: ReadonlyArray<string>, env: NodeJS.ProcessEnv = {}): Running {
    this.#running.push(new Running([join(this.folder, "main.mjs"), ...args], env))
    return this.#running.at(-1)!
  }

  async run(...args: Array<string>): Promise<{ readonly status: number | null; readonly output: string }> {
    const running = this.start(args)
    return { status: await running.ended, output: running.output }
  }

  async killAll(): Promise<void> {
    for (const { child } of this.#running) child.kill("SIGKILL")
    await Promise.all(this.#running.splice(0).map(({ ended }) => ended))
  }

  async remove(): Promise<void> {
    await this.killAll()
    rmSync(this.folder, { recursive: true, force: true })
  }
}
