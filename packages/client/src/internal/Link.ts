import { ClientError } from "../ClientError.ts"
import type { ErrorCode } from "../Protocol.ts"
import { greeting, maxLineBytes } from "../Protocol.ts"
import * as Transport from "../Transport.ts"

const pushes = ["ROOM", "TEXT", "STATE", "EVENT", "YOUR MOVE", "OVER"] as const

export type Push = (typeof pushes)[number]

export interface LinkListener {
  push(kind: Push, payload: unknown): void
  lost(error: ClientError): void
}

interface Waiter {
  accept(payload: unknown): void
  reject(error: ClientError): void
}

const refusal = (line: string): ClientError => {
  const [, code, ...sentence] = line.split(" ")
  return new ClientError(code as ErrorCode, sentence.join(" "))
}

/** One connection to a node: it checks the greeting, pairs each reply with its command, and hands on the rest. */
export class Link {
  /** Settles with the greeting. */
  readonly ready: Promise<void>
  readonly #address: string
  readonly #timeout: number
  readonly #listener: LinkListener
  readonly #transport: Transport.Transport
  readonly #waiters: Array<Waiter> = []
  #greeted = false
  #failure: ClientError | undefined
  #watchdog: ReturnType<typeof setTimeout> | undefined

  constructor(address: string, timeout: number, listener: LinkListener) {
    this.#address = address
    this.#timeout = timeout
    this.#listener = listener
    this.#transport = Transport.open(address, {
      line: (line) => this.#receive(line),
      closed: (cause) => this.#drop(cause)
    })
    this.ready = this.#expect(() => void (this.#greeted = true))
  }

  get alive(): boolean {
    return this.#failure === undefined
  }

  /** `accept` runs as the `OK` is read, so ahead of the lines that the command caused; a promise would run after them. */
  request<A>(line: string, accept: (payload: unknown) => A): Promise<A> {
    if (this.#failure !== undefined) return Promise.reject(this.#failure)
    if (/[\r\n]/.test(line) || new TextEncoder().encode(line).length > maxLineBytes) {
      return Promise.reject(new ClientError("bad-command", `A command is one line of at most ${maxLineBytes} bytes.`))
    }
    this.#transport.send(line)
    return this.#expect(accept)
  }

  close(error: ClientError): void {
    if (this.#failure !== undefined) return
    this.#failure = error
    clearTimeout(this.#watchdog)
    this.#transport.close()
    this.#listener.lost(error)
    for (const waiter of this.#waiters.splice(0)) waiter.reject(error)
  }

  #expect<A>(accept: (payload: unknown) => A): Promise<A> {
    return new Promise((resolve, reject) => {
      this.#waiters.push({ accept: (payload) => resolve(accept(payload)), reject })
      if (this.#waiters.length === 1) this.#watch()
    })
  }

  /** A dead network gives no sign, so an overdue reply counts as a drop. */
  #watch(): void {
    clearTimeout(this.#watchdog)
    if (this.#waiters.length === 0) return
    this.#watchdog = setTimeout(() => this.#drop(new Error(`no answer in ${this.#timeout / 1000} s`)), this.#timeout)
  }

  #drop(cause: Error | undefined): void {
    this.close(
      this.#greeted
        ? new ClientError("disconnected", "The connection to the node was lost.", { cause })
        : Transport.unreachable(this.#address, cause)
    )
  }

  #nextWaiter(): Waiter | undefined {
    const waiter = this.#waiters.shift()
    this.#watch()
    return waiter
  }

  #receive(line: string): void {
    if (line.startsWith("ERROR ")) {
      const error = refusal(line)
      const unasked = !this.#greeted || error.code === "replaced" || this.#waiters.length === 0
      return unasked ? this.close(error) : this.#nextWaiter()?.reject(error)
    }
    if (!this.#greeted) {
      if (line === greeting) return this.#nextWaiter()?.accept(undefined)
      return this.#misspoke(`it greets with ${JSON.stringify(line.slice(0, 60))}`)
    }
    const kind = line === "OK" || line.startsWith("OK ") ? "OK" : pushes.find((push) => line.startsWith(`${push} `))
    if (kind === undefined) return
    let payload: unknown
    try {
      payload = line === "OK" ? undefined : JSON.parse(line.slice(kind.length))
    } catch {
      return this.#misspoke(`its ${kind} is not JSON`)
    }
    if (kind === "OK") this.#nextWaiter()?.accept(payload)
    else this.#listener.push(kind, payload)
  }

  #misspoke(how: string): void {
    const place = this.#address.replace("tcp://", "")
    this.close(new ClientError("protocol", `${place} does not speak Croupier's native protocol: ${how}.`))
  }
}
