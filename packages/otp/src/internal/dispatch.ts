import { NoHandler } from "../errors.ts"
import type { MailboxOptions } from "../Pid.ts"
import { messageOf } from "./actor.ts"
import type { Letter } from "./mailbox.ts"
import { reportUnhandled } from "./reports.ts"
import type { Behaviour, Server } from "./server.ts"
import { Step, unchanged } from "./step.ts"

type Handler = (state: unknown, ...args: Array<unknown>) => unknown
type Callback = (state: never, ...args: Array<never>) => unknown

/** A GenServer's callbacks, with their types forgotten. */
export interface AnyCallbacks extends Pick<Behaviour, "terminate" | "redact" | "sensitive" | "codeChange"> {
  readonly init: Callback
  readonly calls?: Readonly<Record<string, Callback>> | undefined
  readonly casts?: Readonly<Record<string, Callback>> | undefined
  readonly info?: Callback | undefined
  /** Which plain messages `info` takes, if not all. Anyone may send anything to a name. */
  readonly expects?: ((letter: Letter) => boolean) | undefined
  readonly continue?: Callback | undefined
  readonly timeout?: Callback | undefined
  readonly trapExits?: boolean | undefined
  readonly mailbox?: MailboxOptions | undefined
}

const carryOn = new Step(unchanged, undefined, undefined, undefined)

const tableOf = (handlers: AnyCallbacks["calls"]): Readonly<Record<string, Handler | undefined>> =>
  Object.setPrototypeOf({ ...handlers }, null)

// Spreading the arguments costs a tenth of a whole cast.
const invoke = (handler: Handler, state: unknown, args: Array<unknown>): unknown =>
  args.length === 0 ? handler(state) : args.length === 1 ? handler(state, args[0]) : handler(state, ...args)

/** The behaviour that hands each letter to its callback. */
export const dispatching = (name: string, callbacks: AnyCallbacks): Behaviour => {
  const calls = tableOf(callbacks.calls)
  const casts = tableOf(callbacks.casts)
  const { init, info, timeout, continue: proceed } = callbacks as unknown as Record<string, Handler | undefined>

  const required = (handler: Handler | undefined, letter: Letter): Handler => {
    if (handler === undefined) throw new NoHandler({ server: name, handler: letter.name })
    return handler
  }

  const unhandled = (server: Server, letter: Letter): Step => {
    reportUnhandled(server, messageOf(letter))
    return carryOn
  }

  const handle = (server: Server, letter: Letter): unknown => {
    switch (letter.kind) {
      case "call":
        return invoke(required(calls[letter.name], letter), server.state, letter.body as Array<unknown>)
      case "cast":
        return invoke(required(casts[letter.name], letter), server.state, letter.body as Array<unknown>)
      case "init":
        return required(init, letter)(letter.body, server)
      case "continue":
        return required(proceed, letter)(server.state, letter.body)
      case "timeout":
        return timeout === undefined ? unhandled(server, letter) : timeout(server.state)
      default:
        return info === undefined || expects?.(letter) === false
          ? unhandled(server, letter)
          : info(server.state, letter.body)
    }
  }

  const { expects, terminate, redact, sensitive, codeChange, trapExits = false, mailbox } = callbacks
  return {
    name,
    type: "worker",
    trapExits,
    mailbox,
    handle,
    terminate,
    redact,
    sensitive,
    codeChange,
    children: undefined
  }
}
