import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type { Work } from "./operation.ts"

export type Done = (exit: Exit.Exit<unknown, unknown>) => void

/** The body of a server's root fiber: it runs one piece of work at a time, and sleeps in between. */
export class RootLoop {
  readonly effect: Work
  private work: Work | undefined = undefined
  private done: Done | undefined = undefined
  private ending: Work | undefined = undefined
  private wake: ((work: Work) => void) | undefined = undefined

  constructor(report: (exit: Exit.Exit<unknown, unknown>, done: Done | undefined) => void) {
    const turn = Effect.exit(
      Effect.callback<unknown, unknown>((resume) => {
        this.wake = resume
        this.dispatch()
      })
    )
    const turns = Effect.whileLoop({
      while: () => this.ending === undefined,
      body: () => turn,
      step: (exit) => {
        if (this.ending === undefined) report(exit, this.done)
      }
    })
    this.effect = Effect.flatMap(turns, () => this.ending!)
  }

  submit(work: Work, done: Done | undefined): void {
    this.work = work
    this.done = done
    this.dispatch()
  }

  /** Leaves the loop, so that the fiber ends as `ending` does. */
  end(ending: Work): void {
    this.ending = ending
    this.submit(Effect.void, undefined)
  }

  private dispatch(): void {
    const { work, wake } = this
    if (work === undefined || wake === undefined) return
    this.work = this.wake = undefined
    wake(work)
  }
}
