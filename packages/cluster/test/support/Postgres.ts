import { execFile } from "node:child_process"
import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { chownSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { tmpdir } from "node:os"
import { delimiter, dirname, join } from "node:path"
import { promisify } from "node:util"
import { globSync } from "tinyglobby"

const execute = promisify(execFile)

const programs = (): string => {
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...globSync("/usr/lib/postgresql/*/bin", { onlyDirectories: true, absolute: true, expandDirectories: false })
  ]
  const found = folders.find((folder) => existsSync(join(folder, "initdb")))
  if (!found) throw new Error("This needs PostgreSQL's initdb on the PATH: on Debian, apt-get install postgresql.")
  return dirname(realpathSync(join(found, "initdb")))
}

/** PostgreSQL will not run as root. */
const owner = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined

export const freePort = async (): Promise<number> => {
  const server = createServer().listen(0, "127.0.0.1")
  await once(server, "listening")
  const { port } = server.address() as AddressInfo
  await once(server.close(), "close")
  return port
}

/** A PostgreSQL server of its own, on loopback and in a temporary folder. */
export class Postgres {
  readonly password: string = `pw${randomBytes(12).toString("hex")}`
  readonly #programs = programs()
  readonly #folder = mkdtempSync(join(tmpdir(), "croupier-postgres-"))
  readonly #data = join(this.#folder, "data")
  #port = 0
  #databases = 0

  static async start(): Promise<Postgres> {
    const server = new Postgres()
    if (owner) chownSync(server.#folder, owner.uid, owner.gid)
    writeFileSync(join(server.#folder, "password"), server.password)
    await server.#run(
      "initdb",
      "-D",
      server.#data,
      "-U",
      "croupier",
      "-A",
      "scram-sha-256",
      "--pwfile=password",
      "-E",
      "UTF8",
      "--no-locale",
      "--no-sync"
    )
    server.#port = await freePort()
    await server.resume()
    return server
  }

  /** The main process's id. */
  get pidFile(): string {
    return join(this.#data, "postmaster.pid")
  }

  url(database: string): string {
    return `postgres://croupier:${this.password}@127.0.0.1:${this.#port}/${database}`
  }

  /** The URL of a new, empty database. */
  async database(encoding: string = "UTF8"): Promise<string> {
    const name = `test${++this.#databases}`
    await this.query(this.url("postgres"), `CREATE DATABASE ${name} TEMPLATE template0 ENCODING '${encoding}'`)
    return this.url(name)
  }

  async query(url: string, statement: string): Promise<string> {
    return (await this.#run("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", statement, url)).trim()
  }

  async resume(): Promise<void> {
    const settings = `-p ${this.#port} -h 127.0.0.1 -k ${this.#folder}`
    await this.#run("pg_ctl", "start", "-w", "-D", this.#data, "-l", "log", "-o", settings)
  }

  /** `immediate` is a crash: the next start recovers from the write-ahead log. */
  async halt(mode: "fast" | "immediate"): Promise<void> {
    await this.#run("pg_ctl", "stop", "-w", "-D", this.#data, "-m", mode)
  }

  async remove(): Promise<void> {
    if (existsSync(this.pidFile)) await this.halt("immediate")
    rmSync(this.#folder, { recursive: true, force: true })
  }

  async #run(program: string, ...args: Array<string>): Promise<string> {
    return (await execute(join(this.#programs, program), args, { cwd: this.#folder, ...owner })).stdout
  }
}
