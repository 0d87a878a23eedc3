import type { Reason } from "../Reason.ts"
import type { Actions } from "../Transition.ts"

export type AnyActions = Actions<unknown, unknown, unknown, unknown>

/** What a state machine's callback returns. `state` and `data` may each be `unchanged`. */
export class Transition {
  declare readonly state: unknown
  declare readonly data: unknown
  declare readonly actions: AnyActions | undefined
  declare readonly repeats: boolean
  declare readonly stop: Reason | undefined

  constructor(
    state: unknown,
    data: unknown,
    actions: AnyActions | undefined,
    repeats: boolean,
    stop: Reason | undefined
  ) {
    this.state = state
    this.data = data
    this.actions = actions
    this.repeats = repeats
    this.stop = stop
  }
}
