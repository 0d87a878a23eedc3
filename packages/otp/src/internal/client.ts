import type { Address, Pid } from "../Pid.ts"
import { Request } from "./call.ts"
import { Send } from "./send.ts"

const address = Symbol("address")
const timeout = Symbol("timeout")

export interface Clients {
  /** A client that looks its server up at each use. */
  named(name: Address, millis: number): object
  /** The same, with methods that can be taken from it and passed around. */
  bound(name: Address, millis: number): object
  /** A client of one process. */
  at(pid: Pid, millis: number): { readonly pid: Pid }
}

/** Builds a server's client classes: one method per handler, on a prototype that all of its clients share. */
export const makeClients = (server: string, calls: ReadonlyArray<string>, casts: ReadonlyArray<string>): Clients => {
  class Client {
    declare readonly [address]: Address
    declare readonly [timeout]: number

    constructor(to: Address, millis: number) {
      this[address] = to
      this[timeout] = millis
    }
  }

  class PidClient extends Client {
    get pid(): Pid {
      return this[address] as Pid
    }
  }

  const define = (name: string, value: (this: Client, ...args: Array<unknown>) => unknown): void => {
    // A client with a `then` would be taken for a promise.
    if (name === "pid" || name === "then") throw new TypeError(`${server} cannot have a handler named ${name}`)
    if (Object.hasOwn(Client.prototype, name)) throw new TypeError(`${server} has two handlers named ${name}`)
    Object.defineProperty(Client.prototype, name, { value })
  }
  // Binding every client's methods would cost a tenth of a call.
  const detached = (name: string): never => {
    throw new TypeError(`${name} was taken from its client. Call it as client.${name}(...), or use ${server}.client`)
  }
  for (const name of calls) {
    define(name, function (...args) {
      return new Request(this?.[address] ?? detached(name), "call", name, args, this[timeout])
    })
  }
  for (const name of casts) {
    define(name, function (...args) {
      return new Send(this?.[address] ?? detached(name), "cast", name, args)
    })
  }
  return {
    named: (name, millis) => new Client(name, millis),
    bound: (name, millis) => {
      const client = new Client(name, millis)
      return Object.fromEntries(
        [...calls, ...casts].map((method) => [method, Reflect.get(client, method).bind(client)])
      )
    },
    at: (pid, millis) => new PidClient(pid, millis)
  }
}
