/** A recorded match, one input at a time, on the board that its players saw. */
import type { VNode } from "preact"
import { useState } from "preact/hooks"
import { stageOf } from "../play/boards/index.ts"
import { sentence } from "../common/text.ts"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"
import { result } from "./Matches.tsx"

/** A page of steps begins at a multiple of this. The node sends twice as many, so that each step has a past. */
const stride = 100

export const Replay = ({ api, id }: { api: Api; id: string }): VNode => {
  const [position, setPosition] = useState(0)
  const [seat, setSeat] = useState<number | undefined>(0)
  const offset = Math.max(0, Math.floor(position / stride) - 1) * stride
  const { value, error } = usePoll(
    async (signal) => ({ ...(await api.get("replay", { id, seat, offset }, signal)), seat }),
    "once",
    [seat, offset]
  )
  if (value === undefined) return <p class={error ? "alert" : "empty"}>{error?.message ?? "Reading the journal…"}</p>

  const { match, count, steps, problem } = value
  const index = Math.max(0, Math.min(position - value.offset, steps.length - 1))
  const step = steps[index]!
  const history = steps
    .slice(0, index + 1)
    .flatMap(({ told }) => told)
    .map((told, line) => ({ ...told, id: line }))
  const stage = stageOf(match.game)
  const go = (to: number): void => setPosition(Math.max(0, Math.min(count - 1, to)))
  return (
    <section class="replay">
      <div class="panel controls">
        <h2>{`${match.game}/${match.room}`}</h2>
        <p class="muted small">
          <code>{match.id}</code> · {result(match)}
        </p>
        {(error ?? problem) !== undefined && <p class="alert">{error?.message ?? problem}</p>}
        <label class="field">
          <span>As seen by</span>
          <select
            value={seat ?? ""}
            onChange={({ currentTarget }) => setSeat(currentTarget.value ? Number(currentTarget.value) : undefined)}
          >
            {match.players.map((name, at) => (
              <option key={at} value={at}>
                {name}
              </option>
            ))}
            <option value="">A spectator</option>
          </select>
        </label>
        <label class="field">
          <span>
            Step {position + 1} of {count}
          </span>
          <input
            type="range"
            min={0}
            max={count - 1}
            value={position}
            onInput={(event) => go(event.currentTarget.valueAsNumber)}
          />
        </label>
        <div class="actions">
          <button class="button" aria-disabled={position === 0} onClick={() => go(position - 1)}>
            Back
          </button>
          <button class="button primary" aria-disabled={position === count - 1} onClick={() => go(position + 1)}>
            Next
          </button>
        </div>
        <div role="status" class="small">
          <p>
            <span class="muted">{((step.at - match.startedAt) / 1000).toFixed(1)} s</span> <b>{sentence(step.input)}</b>
          </p>
          {step.told.map((told, line) => (
            <p key={line}>{stage.line?.({ ...told, id: line }) ?? told.text}</p>
          ))}
        </div>
      </div>
      <div class="felt table">
        <stage.Board {...step} seat={value.seat} prompt={undefined} history={history} move={() => {}} />
      </div>
    </section>
  )
}
