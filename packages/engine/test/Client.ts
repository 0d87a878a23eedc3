import { loveLetterDialect } from "@croupier/games"
import { connect } from "node:net"
import { createInterface } from "node:readline"

/** A raw connection that a test reads line by line. `heard` keeps every line. */
export class Client {
  heard = []
  closed = false
  #read = 0
  #wake = () => {}

  constructor(port) {
    this.socket = connect({ port, host: "127.0.0.1", noDelay: true })
    const lines = createInterface({ input: this.socket }).on("error", () => {})
    lines.on("line", (line) => (this.heard.push(line), this.#wake()))
    this.socket.on("error", () => {}).on("close", () => ((this.closed = true), this.#wake()))
  }

  send(...lines) {
    this.socket.write(lines.map((line) => `${line}\n`).join(""))
  }

  /** The next line, or `undefined` once the connection is closed. */
  async next() {
    while (this.#read === this.heard.length && !this.closed) await new Promise((resolve) => (this.#wake = resolve))
    return this.#read < this.heard.length ? this.heard[this.#read++] : undefined
  }

  async take(count) {
    const lines = []
    while (lines.length < count) lines.push(await this.next())
    return lines
  }

  async until(start) {
    for (let line = await this.next(); line !== undefined; line = await this.next()) {
      if (typeof start === "string" ? line.startsWith(start) : start.test(line)) return line
    }
    throw new Error(`closed before ${start}, after: ${this.heard.slice(-5).join(" | ")}`)
  }

  async json(verb) {
    return JSON.parse((await this.until(verb)).slice(verb.length))
  }

  /** Sends a command, and gives its answer. */
  ask(line) {
    this.send(line)
    return this.until(/^(OK|ERROR)\b/)
  }

  /** The lines that have come and are not read yet. */
  rest() {
    return this.heard.slice(this.#read, (this.#read = this.heard.length))
  }

  async toEnd() {
    const lines = []
    for (let line = await this.next(); line !== undefined; line = await this.next()) lines.push(line)
    return lines
  }

  /** On the native protocol, makes the first legal move at each prompt. It gives the match's outcome. */
  async playNative() {
    while (true) {
      const line = await this.until(/^(YOUR MOVE|OVER) /)
      if (line.startsWith("OVER")) return JSON.parse(line.slice(5))
      this.send(`MOVE ${JSON.parse(line.slice(10)).legal[0]}`)
    }
  }

  /** The same on the Love Letter port, until the server hangs up. */
  async playLoveLetter() {
    const tracker = loveLetterDialect.client.track()
    for (const line of this.heard.slice(0, this.#read)) tracker.read(line)
    for (let line = await this.next(); line !== undefined; line = await this.next()) {
      if (tracker.read(line).kind !== "prompt") continue
      const move = `CHOOSE ${tracker.sight().legal[0]}`
      tracker.wrote(move)
      this.send(move)
    }
  }
}
