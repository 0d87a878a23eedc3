import * as Token from "../Token.ts"
import type { Connection, ConnectionInfo, Sink } from "../Writer.ts"
import type { Batch } from "./Batch.ts"
import { escaped, quote } from "./format.ts"

/** Keeps lines from their sockets, and callers from going on, until what was recorded before them is on file. */
export class Gate {
  readonly batch: Batch
  /** Set while too much is waiting for the disk: a connection that would add to it is dropped instead. */
  overflowing = false
  speaking: Array<GatedConnection> = []
  counting: Array<GatedConnection> = []
  waiting: Array<() => void> = []

  constructor(batch: Batch) {
    this.batch = batch
  }

  connect(info: ConnectionInfo, sink: Sink): Connection {
    return new GatedConnection(this, info, sink)
  }

  /** Turns the tick's counts of blank lines into records. */
  recordBlanks(): void {
    if (this.counting.length === 0) return
    for (const connection of this.counting) connection.recordBlanks()
    this.counting = []
  }

  /** Lets through all that is waiting. What a sink or a callback records meanwhile waits for the next tick. */
  open(onDefect: (defect: unknown) => void): void {
    const { speaking, waiting } = this
    if (speaking.length === 0 && waiting.length === 0) return
    this.speaking = []
    this.waiting = []
    for (const connection of speaking) connection.approve()
    for (const connection of speaking) {
      try {
        connection.speak()
      } catch (defect) {
        onDefect(defect)
      }
    }
    for (const callback of waiting) {
      try {
        callback()
      } catch (defect) {
        onDefect(defect)
      }
    }
  }
}

class GatedConnection implements Connection {
  readonly id: number
  readonly #gate: Gate
  readonly #protocol: string
  readonly #peer: string
  readonly #in: string
  readonly #out: string
  #sink: Sink | undefined
  #closed = false
  #blanks = 0
  /** Lines that are recorded but not on file, and lines that are on file. */
  #held = ""
  #approved = ""
  #closeApproved = false

  constructor(gate: Gate, info: ConnectionInfo, sink: Sink) {
    this.id = gate.batch.nextSubject++
    this.#gate = gate
    this.#protocol = info.protocol
    this.#peer = info.peer
    this.#sink = sink
    this.#in = `[${this.id},"in","`
    this.#out = `[${this.id},"out","`
    if (gate.overflowing) this.#drop()
    else this.#note(`"open",${info.port},${quote(info.protocol)},${quote(info.peer)}`)
  }

  received(line: string): void {
    if (this.#admits()) this.#gate.batch.add(this.#in + escaped(line) + '"]\n')
  }

  send(line: string): void {
    this.#hold(this.#out + escaped(line) + '"]\n', line)
  }

  sendJson(verb: string, json: string): void {
    const line = `${verb} ${json}`
    // Hashing a token inside JSON could break an escape.
    if (json.includes(Token.prefix)) this.send(line)
    else this.#hold(`${this.#out}${escaped(verb)}",${json}]\n`, line)
  }

  blank(count: number): void {
    if (this.#blanks > 0) this.#blanks += count
    else if (count > 0 && this.#admits()) {
      this.#blanks = count
      this.#gate.counting.push(this)
      this.#gate.batch.begin()
    }
  }

  refused(reason: string): void {
    this.#note(`"refused",${quote(reason)}`)
  }

  late(ms: number): void {
    this.#note(`"late",${Math.max(0, Math.ceil(ms))}`)
  }

  removed(reason: string): void {
    this.#note(`"removed",${quote(reason)}`)
  }

  seat(match: string, seat: number): void {
    this.#note(`"seat",${quote(match)},${seat},${quote(this.#protocol)},${quote(this.#peer)}`)
  }

  unseat(): void {
    this.#note(`"unseat"`)
  }

  close(reason: string): void {
    if (this.#closed) return
    this.#recordClose(reason)
    if (this.#held === "") this.#gate.speaking.push(this)
  }

  recordBlanks(): void {
    if (this.#blanks === 0) return
    this.#gate.batch.add(`[${this.id},"blank",${this.#blanks}]\n`)
    this.#blanks = 0
  }

  approve(): void {
    this.#approved += this.#held
    this.#held = ""
    this.#closeApproved = this.#closed
  }

  speak(): void {
    const sink = this.#sink
    const text = this.#approved
    this.#approved = ""
    if (this.#closeApproved) this.#sink = undefined
    if (text !== "") sink?.write(text)
    if (this.#closeApproved) sink?.end()
  }

  #hold(record: string, line: string): void {
    if (!this.#admits()) return
    this.#gate.batch.add(record)
    if (this.#held === "") this.#gate.speaking.push(this)
    this.#held += `${line}\n`
  }

  #note(fields: string): void {
    if (this.#admits()) this.#gate.batch.add(`[${this.id},${fields}]\n`)
  }

  #admits(): boolean {
    if (this.#closed) return false
    if (this.#gate.overflowing) {
      this.#recordClose("dropped, with its latest lines unsent, while the journal could not be written")
      this.#drop()
      return false
    }
    this.recordBlanks()
    return true
  }

  #recordClose(reason: string): void {
    this.recordBlanks()
    this.#gate.batch.add(`[${this.id},"close",${quote(reason)}]\n`)
    this.#closed = true
  }

  #drop(): void {
    const sink = this.#sink
    this.#closed = true
    this.#sink = undefined
    this.#held = ""
    // Not on the caller's stack: the caller may be the very code that `end` tears down.
    setImmediate(() => sink?.end())
  }
}
