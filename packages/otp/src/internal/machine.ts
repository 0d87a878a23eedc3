import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import { BadReturnValue, NoHandler } from "../errors.ts"
import type { MailboxOptions } from "../Pid.ts"
import type { Snapshot } from "../StateMachine.ts"
import { messageOf } from "./actor.ts"
import { Agenda } from "./agenda.ts"
import { awaited, effectOf, toEffect } from "./body.ts"
import type { Outcome } from "./call.ts"
import { Letter } from "./mailbox.ts"
import { type Hook, persisting } from "./persistence.ts"
import { reportUnhandled } from "./reports.ts"
import type { Behaviour, Server } from "./server.ts"
import { Deferral, ignored, Step, unchanged } from "./step.ts"
import { type AnyActions, Transition } from "./transition.ts"

type Callback = (state: unknown, data: unknown, ...args: Array<unknown>) => unknown
type AnySnapshot = Snapshot<unknown, unknown>

/** A state machine's callbacks, with their types forgotten. */
export interface MachineCallbacks {
  readonly init: Callback
  readonly calls?: Readonly<Record<string, Callback>>
  readonly casts?: Readonly<Record<string, Callback>>
  readonly info?: Callback
  readonly internal?: Callback
  readonly timeout?: Callback
  readonly enter?: Callback
  readonly terminate?: Callback
  readonly load?: Callback
  readonly save?: Hook
  readonly codeChange?: Behaviour["codeChange"]
  readonly redact?: Callback
  readonly trapExits?: boolean
  readonly mailbox?: MailboxOptions
}

const stay = new Transition(unchanged, unchanged, undefined, false, undefined)

const isEnter = (letter: Letter): boolean => letter.kind === "continue" && letter.name === "enter"

const needsAgenda = (actions: AnyActions | undefined): boolean =>
  actions !== undefined &&
  (actions.postpone ?? actions.insert ?? actions.eventTimeout ?? actions.stateTimeout ?? actions.timeouts) !== undefined

const answerIn = (actions: AnyActions | undefined): Outcome | undefined => {
  if (actions === undefined) return undefined
  if ("fail" in actions) return Effect.fail(actions.fail)
  return "reply" in actions ? Effect.succeed(actions.reply) : undefined
}

/** The first transition, aimed at what `load` gives. A state timeout belongs to the state that `init` chose. */
const loaded = (load: Callback, arg: unknown, first: unknown): unknown =>
  Effect.flatMap(toEffect(first), (initial) => {
    if (!(initial instanceof Transition) || initial.state === unchanged) return Effect.succeed(initial)
    return Effect.map(toEffect(awaited(load({ state: initial.state, data: initial.data }, arg))), (snapshot) => {
      const { state, data } = snapshot as AnySnapshot
      const actions = Equal.equals(state, initial.state)
        ? initial.actions
        : { ...initial.actions, stateTimeout: undefined }
      return new Transition(state, data, actions, false, undefined)
    })
  })

/** The behaviour that turns transitions into the server loop's steps. The server's state is a snapshot. */
export const machine = (name: string, callbacks: MachineCallbacks): Behaviour => {
  const { init, info, enter, terminate, load, save, codeChange, redact, trapExits = false, mailbox } = callbacks
  const calls = new Map(Object.entries(callbacks.calls ?? {}))
  const casts = new Map(Object.entries(callbacks.casts ?? {}))
  // Kept beside the state, which `Sys.replaceState` may swap, and only for a machine that has needed one.
  const agendas = new WeakMap<Server, Agenda>()

  const required = (callback: Callback | undefined, letter: Letter): Callback => {
    if (callback !== undefined) return callback
    throw new NoHandler({ server: name, handler: letter.kind === "timeout" ? "timeout" : letter.name })
  }

  const invalid = (letter: Letter, expected: string): BadReturnValue =>
    new BadReturnValue({ handler: `${letter.name} of ${name}`, expected })

  const dispatch = (server: Server, letter: Letter): unknown => {
    if (letter.kind === "init") {
      const first = init(letter.body, server)
      return load === undefined ? first : loaded(load, letter.body, first)
    }
    const { state, data } = server.state as AnySnapshot
    if (isEnter(letter)) return enter!(state, data, letter.body)
    if (agendas.get(server)?.admit(letter) === false) return stay
    switch (letter.kind) {
      case "call":
        return required(calls.get(letter.name), letter)(state, data, ...(letter.body as Array<unknown>))
      case "cast":
        return required(casts.get(letter.name), letter)(state, data, ...(letter.body as Array<unknown>))
      case "continue":
        return required(callbacks.internal, letter)(state, data, letter.body)
      case "timeout":
        return required(callbacks.timeout, letter)(state, data, letter.body, letter.name)
      default:
        if (info !== undefined) return info(state, data, letter.body)
        reportUnhandled(server, messageOf(letter))
        return stay
    }
  }

  const take = (server: Server, letter: Letter, transition: Transition): Step => {
    const { actions, stop } = transition
    const answer = answerIn(actions)
    if (stop !== undefined || !server.alive) {
      if (answer !== undefined) server.reply(answer)
      return new Step(unchanged, undefined, undefined, stop)
    }
    const first = letter.kind === "init"
    if (first && (transition.state === unchanged || actions?.postpone)) throw invalid(letter, "StateMachine.next")
    const before = (first ? transition : server.state) as AnySnapshot
    const state = transition.state === unchanged ? before.state : transition.state
    const data = transition.data === unchanged ? before.data : transition.data
    const changed = state !== before.state && !Equal.equals(state, before.state)
    const entering = isEnter(letter)
    if (entering && (changed || actions?.postpone || actions?.insert?.length)) {
      throw invalid(letter, "a transition that keeps the state, and neither postpones nor inserts")
    }

    let agenda = agendas.get(server)
    if (agenda === undefined && needsAgenda(actions)) agendas.set(server, (agenda = new Agenda(server)))
    agenda?.plan(letter, actions, changed)
    server.urgent =
      enter !== undefined && (changed || first || transition.repeats)
        ? new Letter("continue", "enter", entering ? letter.body : before.state, undefined, letter.span)
        : agenda?.next()
    const same = !first && !changed && data === before.data
    return new Step(same ? before : { state, data }, answer, undefined, undefined)
  }

  const resolve = (server: Server, letter: Letter, result: unknown): unknown => {
    if (result instanceof Transition) return take(server, letter, result)
    if (result instanceof Deferral) return new Deferral((from) => resolve(server, letter, result.handle(from)))
    if (result === ignored) return result
    const effect = effectOf(result)
    if (effect === undefined) throw invalid(letter, "a transition, such as StateMachine.next or StateMachine.keep")
    return Effect.map(effect, (value) => resolve(server, letter, value))
  }

  const behaviour: Behaviour = {
    name,
    type: "worker",
    trapExits,
    mailbox,
    handle: (server, letter) => resolve(server, letter, dispatch(server, letter)),
    terminate: terminate && (({ state, data }: AnySnapshot, reason) => terminate(state, data, reason)),
    redact: redact && (({ state, data }: AnySnapshot) => ({ state, data: redact(state, data) })),
    codeChange,
    children: undefined
  }
  return save === undefined ? behaviour : persisting(behaviour, undefined, save)
}
