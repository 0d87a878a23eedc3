import type * as Game from "../Game.ts"
import * as Match from "../Match.ts"
import { difference, notJson } from "./json.ts"

export type FaultKind =
  | "throws"
  | "mutates"
  | "not-deterministic"
  | "not-serialisable"
  | "refuses-legal-move"
  | "no-legal-move"
  | "never-ends"
  | "hangs"
  | "bad-bot"
  | "invariant"

export class Fault extends Error {
  readonly kind: FaultKind

  constructor(kind: FaultKind, message: string, cause?: unknown) {
    super(message, { cause })
    this.kind = kind
  }
}

/** Runs the author's code. What it throws becomes a fault of the kind given. */
export const blame = <A>(kind: FaultKind, culprit: string, run: () => A): A => {
  try {
    return run()
  } catch (error) {
    throw new Fault(kind, `${culprit} threw ${String(error)}`, error)
  }
}

const requireJson = (name: string, value: unknown): void => {
  const flaw = notJson(name, value)
  if (flaw !== undefined) throw new Fault("not-serialisable", `${flaw}, which JSON cannot carry`)
}

/** A result in the terms that the author knows. */
const essence = (result: Match.Step | Match.Rejection): unknown =>
  result._tag === "Rejection"
    ? { refusal: result.reason }
    : { state: result.match.state, events: result.events, turn: result.match.turns, outcome: result.match.ending }

const hookOf = { Move: "play", Timeout: "timeout", Leave: "leave" } as const

/** One match, in which every call to the rules is held to the contract. A breach is thrown as a `Fault`. */
export class Inspection {
  /** The inputs accepted, and then the one being tried. They outlive a fault or a hang. */
  readonly inputs: Array<Match.Input> = []
  readonly config: Match.Config
  sawSimultaneousTurn = false
  readonly #game: Game.Any
  readonly #invariant: ((step: Match.Step) => void) | undefined
  #step!: Match.Step
  #saved = ""

  constructor(game: Game.Any, config: Match.Config, invariant: ((step: Match.Step) => void) | undefined) {
    this.#game = game
    this.config = config
    this.#invariant = invariant
  }

  get step(): Match.Step {
    return this.#step
  }

  start(): void {
    const { players, rematch } = this.config
    const seats = players.map((name, seat) => (seat === 0 ? name : null))
    requireJson(
      "the waiting view",
      blame("throws", "waiting", () => Match.waitingView(this.#game, seats, rematch))
    )
    const start = (): Match.Step => blame("throws", "Setting up", () => Match.start(this.#game, this.config))
    const step = start()
    this.#requireSameResult("setup", step, start)
    this.#accept(step)
  }

  /** The moves that a due seat is offered. */
  legal(seat: Game.Seat): ReadonlyArray<string> | undefined {
    const list = (): ReadonlyArray<string> | undefined =>
      blame("throws", "legal, or spelling its moves,", () => Match.legal(this.#game, this.#step.match, seat))
    const moves = list()
    this.#requireSame("legal", { list: moves }, () => ({ list: list() }))
    if (moves?.length === 0) throw new Fault("no-legal-move", `Seat ${seat} is due, but legal lists no move for it`)
    return moves
  }

  /** Shows the match to a seat or a spectator, as the node would. */
  observe(seat: Game.Seat | null): void {
    const game = this.#game
    const { match } = this.#step
    const viewer = seat === null ? "a spectator" : `seat ${seat}`
    const look = (): unknown => blame("throws", `view, for ${viewer},`, () => Match.view(game, match, seat))
    const view = look()
    if (view !== match.state) {
      requireJson("view", view)
      this.#requireSame("view", { view }, () => ({ view: look() }))
    }
    const texts: Array<unknown> = [
      blame("throws", `render, for ${viewer},`, () => Match.render(game, view, seat, match.players)),
      ...Match.eventsFor(this.#step, seat).map((event) =>
        blame("throws", `narrate, for ${viewer},`, () => Match.narrate(game, event, seat, match.players))
      )
    ]
    if (texts.some((text) => typeof text !== "string")) {
      throw new Fault("not-serialisable", "render and narrate must return strings")
    }
  }

  requireUnchanged(culprit: string): void {
    const { state } = this.#step.match
    if (blame("mutates", `Saving the state after ${culprit}`, () => JSON.stringify(state)) === this.#saved) return
    const where = difference("state", JSON.parse(this.#saved), state)
    throw new Fault("mutates", `${where} was changed in place by ${culprit}; work on a copy`)
  }

  /** Tries an input, and gives the reason if it is refused. */
  attempt(input: Match.Input, isListed: boolean): string | undefined {
    const { match } = this.#step
    const hook = hookOf[input._tag]
    const apply = (from: Match.Match): Match.Step | Match.Rejection =>
      blame("throws", `${hook}, or outcome or turn after it,`, () => Match.apply(this.#game, from, input))

    this.requireUnchanged("legal, view, render, narrate or a bot")
    this.inputs.push(input)
    const result = apply(match)
    this.requireUnchanged(hook)
    if (result._tag === "Rejection" && isListed) {
      throw new Fault("refuses-legal-move", `legal lists this move, but it was refused: ${result.reason}`)
    }
    // After a crash the node goes on from a saved copy, so the second run starts from one.
    this.#requireSameResult(hook, result, () => apply({ ...match, state: JSON.parse(this.#saved) }))
    if (result._tag === "Step") this.#accept(result)
    else this.inputs.pop()
    return result._tag === "Rejection" ? result.reason : undefined
  }

  #requireSameResult(
    hook: string,
    first: Match.Step | Match.Rejection,
    again: () => Match.Step | Match.Rejection
  ): void {
    if (first._tag === "Step") {
      requireJson("state", first.match.state)
      for (const { event } of first.events) requireJson("event", event)
    }
    this.#requireSame(hook, essence(first), () => essence(again()))
  }

  #requireSame(hook: string, first: unknown, again: () => unknown): void {
    const before = JSON.stringify(first)
    const second = again()
    if (before === JSON.stringify(second)) return
    const where = difference("", JSON.parse(before), second).slice(1)
    throw new Fault(
      "not-deterministic",
      `${hook} gave another ${where} when it was run again on an equal state. Draw chance from the random that it is ` +
        "given, and rely on no clock, outer variable or object identity"
    )
  }

  #accept(step: Match.Step): void {
    this.#step = step
    this.sawSimultaneousTurn ||= step.prompted.length > 1
    this.#saved = JSON.stringify(step.match.state)
    if (this.#invariant) blame("invariant", "The invariant", () => this.#invariant!(step))
  }
}
