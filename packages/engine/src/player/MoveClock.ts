/** A seat's move clock. One fiber waits for the move, and the runtime's deadline list interrupts it when time is up. */
import { type Pid, Process, Timer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import type { Engine } from "../Engine.ts"

export interface Interrupted {
  readonly _tag: "Interrupted"
}

export class MoveClock {
  /** When the running clock, or the last, runs out. */
  deadline = 0
  readonly #engine: Engine["Service"]
  readonly #self: Pid<Interrupted>
  #state: "stopped" | "starting" | "running" | "suspended" = "stopped"
  #millis = 0
  #outages = 0
  /** With the fiber that it is aimed at, it outlives any number of punctual moves, and is replaced once it has struck. */
  #interrupt: Timer.Interrupter | undefined = undefined

  constructor(engine: Engine["Service"], self: Pid<Interrupted>) {
    this.#engine = engine
    this.#self = self
  }

  /** The time counts from the moment that the lines sent so far, the prompt among them, are written. */
  start(millis: number): void {
    this.stop()
    this.#state = "starting"
    this.#millis = millis
    this.#engine.journal.afterFlush(this.#arm)
  }

  stop(): void {
    if (this.#state === "running" && this.#interrupt) Timer.restartUnsafe(this.#interrupt, Infinity)
    this.#state = "stopped"
  }

  /** Stops it for good. */
  discard(): void {
    if (this.#interrupt) Timer.cancelUnsafe(this.#interrupt)
    this.#interrupt = undefined
    this.#state = "stopped"
  }

  /** For as long as the room is out of reach. */
  suspend(): void {
    if (this.#state === "stopped") return
    if (this.#state === "running") this.#millis = (this.#interrupt && Timer.readUnsafe(this.#interrupt)) || 0
    this.stop()
    this.#state = "suspended"
  }

  /** Suspends a clock that is running or has `runOut` as it stood at an earlier time, if it had any left then. */
  rewind(at: number, runOut: boolean): boolean {
    if ((this.#state !== "running" && !runOut) || at >= this.deadline) return false
    this.stop()
    this.#millis = Math.min(this.#millis, this.deadline - at)
    this.#state = "suspended"
    return true
  }

  resume(): void {
    if (this.#state === "suspended") this.start(this.#millis)
  }

  /** How many milliseconds ago the last prompt was written. */
  get elapsed(): number {
    return this.#state === "starting" ? 0 : this.#millis - (this.deadline - this.#engine.now())
  }

  /** Whether an `Interrupted` message means that the seat's time is up. */
  expired(): boolean {
    // A fiber that is waiting again belongs to a later prompt than the message does.
    if (this.#state !== "running" || this.#interrupt !== undefined) return false
    const { journal, outages } = this.#engine
    this.stop()
    if (!journal.holding && outages === this.#outages) return true
    this.start(this.#millis)
    return false
  }

  readonly #arm = (): void => {
    if (this.#state !== "starting") return
    if (this.#engine.journal.holding) return this.#engine.afterOutage(this.#arm)
    this.#state = "running"
    this.#outages = this.#engine.outages
    this.deadline = this.#engine.now() + this.#millis
    if (this.#interrupt) Timer.restartUnsafe(this.#interrupt, this.#millis)
    else this.#interrupt = this.#wait()
  }

  #wait(): Timer.Interrupter {
    const fiber = Effect.runFork(Effect.never)
    fiber.addObserver(() => {
      this.#interrupt = undefined
      Process.sendUnsafe(this.#self, { _tag: "Interrupted" })
    })
    return Timer.interruptAfterUnsafe(this.#self, fiber, this.#millis)
  }
}
