import { connect, type Socket } from "node:net"
import { createInterface } from "node:readline"

export interface Habits {
  /** The port to go to when a connection is lost. */
  readonly fallback: () => number
  readonly thinkMillis: () => number
}

/** A player on the native protocol who plays match after match, resumes when cut off, and repeats what went unanswered. */
export class Seat {
  /** The moves that were answered with OK, in order. */
  readonly acknowledged: Array<string> = []
  /** Whatever a player should never be told. */
  readonly complaints: Array<string> = []
  /** When each answer that took over a tenth of a second came, and how long it took. */
  readonly slowAnswers: Array<{ readonly at: number; readonly millis: number }> = []
  readonly room: string
  port: number
  seat: number | undefined = undefined
  resumes = 0
  over = false
  wantsMore = true
  readonly #habits: Habits
  #socket!: Socket
  #token = ""
  #turn = ""
  #left = false
  #askedAt = 0
  /** The commands of this connection that wait for an answer. */
  #unanswered: Array<string> = []

  constructor(port: number, name: string, game: string, room: string, habits: Habits) {
    this.room = room
    this.port = port
    this.#habits = habits
    this.#open([`LOGIN ${name}`, `JOIN ${game} ${room}`])
  }

  get idle(): boolean {
    return this.over && this.#unanswered.length === 0
  }

  leave(): void {
    this.#left = true
    this.#socket.end("LEAVE\n")
  }

  #open(commands: ReadonlyArray<string>): void {
    this.#socket = connect({ port: this.port, host: "127.0.0.1", noDelay: true }).on("error", () => {})
    this.#socket.on("close", () => this.#resume())
    createInterface({ input: this.#socket })
      .on("error", () => {})
      .on("line", (line) => this.#left || this.#hear(line))
    for (const command of ["DETAILS", ...commands]) this.#send(command)
  }

  #resume(): void {
    if (this.#left) return
    this.port = this.#habits.fallback()
    this.resumes++
    this.#open([`RESUME ${this.#token}`, ...this.#unanswered.splice(0).filter((command) => command.startsWith("PLAY"))])
  }

  #send(command: string): void {
    if (this.#left) return
    if (this.#unanswered.push(command) === 1) this.#askedAt = performance.now()
    this.#socket.write(`${command}\n`)
  }

  #hear(line: string): void {
    const value = () => JSON.parse(line.slice(line.indexOf("{")))
    if (/^(OK|ERROR)\b/.test(line)) {
      const command = this.#unanswered.shift()!
      const at = performance.now()
      if (at - this.#askedAt > 100) this.slowAnswers.push({ at, millis: at - this.#askedAt })
      // An AGAIN that is repeated after a RESUME may find the next match begun.
      const repeated = command === "AGAIN" && this.resumes > 0 && line.startsWith("ERROR not-finished")
      if (line.startsWith("ERROR") && !repeated) this.complaints.push(`${this.room}: ${command}: ${line}`)
      else if (command.startsWith("PLAY")) this.acknowledged.push(command.replace(/^PLAY \d+ /, ""))
      else if (command.startsWith("JOIN")) ({ seat: this.seat, token: this.#token } = value())
    } else if (line.startsWith("ROOM ")) this.over = value().phase === "over"
    else if (line.startsWith("OVER ")) {
      if (this.wantsMore) this.#send("AGAIN")
    } else if (line.startsWith("YOUR MOVE ")) this.#prompted(value())
  }

  #prompted({ turn, legal, ms }: { turn: string; legal: Array<string>; ms: number }): void {
    if (ms !== 60_000) this.complaints.push(`${this.room}: prompted with ${ms} ms`)
    if (turn === this.#turn) return
    this.#turn = turn
    const move = legal[Number(turn) % legal.length]!
    setTimeout(() => this.#send(`PLAY ${turn} ${move}`), this.#habits.thinkMillis())
  }
}

export const movesAt = (table: ReadonlyArray<Seat>): number =>
  table.reduce((sum, { acknowledged }) => sum + acknowledged.length, 0)
