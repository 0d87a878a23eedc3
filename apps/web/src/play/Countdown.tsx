import type { Turn } from "@croupier/client"
import type { VNode } from "preact"
import { useEffect, useState } from "preact/hooks"
import { classes } from "../common/text.ts"

const spell = (seconds: number): string =>
  seconds < 100 ? `${seconds}` : seconds < 6000 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`

/** The time left for a move, out of the room's `clock`. */
export const Countdown = ({ turn, clock }: { turn: Turn; clock: number }): VNode => {
  const [, setTick] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 200)
    return () => clearInterval(timer)
  }, [])
  const left = Math.max(0, turn.deadline - Date.now())
  const seconds = Math.ceil(left / 1000)
  const urgent = left < Math.min(10_000, clock / 3)
  return (
    <div class={classes("countdown", urgent && "urgent")}>
      <svg viewBox="0 0 44 44" aria-hidden="true">
        <circle cx="22" cy="22" r="19" />
        <circle cx="22" cy="22" r="19" pathLength={1} stroke-dasharray={`${left / clock} 1`} />
      </svg>
      <span role="timer" aria-label={`${seconds} seconds left`}>
        {spell(seconds)}
      </span>
      <span class="unseen" role="alert">
        {urgent && "Your time is nearly up."}
      </span>
    </div>
  )
}
