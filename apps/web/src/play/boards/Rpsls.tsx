import { Rpsls } from "@croupier/games"
import type { VNode } from "preact"
import { useLayoutEffect } from "preact/hooks"
import { classes } from "../../common/text.ts"
import { Hand } from "../art/Hand.tsx"
import { nameAt, PlayerName } from "./PlayerName.tsx"
import type { BoardProps, Stage } from "./Stage.ts"

const victims = (sign: Rpsls.Sign): ReadonlyArray<Rpsls.Sign> => Rpsls.signs.filter((other) => Rpsls.beats(sign, other))

const verdict = ({ choices: [first, second] }: Rpsls.Event): string => {
  if (typeof first !== "number" || typeof second !== "number") {
    return first === "missed" || second === "missed" ? "Out of time" : "No sign was shown"
  }
  return first === second ? `Both chose ${Rpsls.names[first]}` : Rpsls.why(first, second)
}

const Board = ({ view, room, seat, prompt, move }: BoardProps<Rpsls.View, Rpsls.Event>): VNode => {
  // Before the paint, so that a key pressed as soon as the prompt shows is not lost.
  useLayoutEffect(() => {
    const press = ({ key, ctrlKey, metaKey, altKey, repeat }: KeyboardEvent): void => {
      const meant = !(ctrlKey || metaKey || altKey || repeat) && document.querySelector("dialog") === null
      if (meant && prompt?.legal?.includes(key)) move(key)
    }
    addEventListener("keydown", press)
    return () => removeEventListener("keydown", press)
  }, [prompt])

  // The last round stays on the table until the player has chosen again.
  const last = view.choice === null ? view.last : null
  const sides = seat === 1 ? [1, 0] : [0, 1]
  return (
    <div class="duel">
      <div class="duellists">
        {sides.map((side) => {
          const choice = last ? last.choices[side] : side === seat ? view.choice : null
          const standing = last?.winner == null ? undefined : last.winner === side ? "won" : "lost"
          return (
            <div key={side} class="duellist">
              <div key={last?.round} class={classes("throw", standing, typeof choice === "number" && "shown")}>
                {typeof choice === "number" ? (
                  <Hand sign={choice} />
                ) : (
                  <span aria-hidden="true">{last ? "–" : "?"}</span>
                )}
              </div>
              <PlayerName room={room} seat={side} own={seat} />
              <span class="small">{room.phase === "playing" && (view.moved[side] ? "Ready" : "Choosing…")}</span>
            </div>
          )
        })}
        <div class="score">
          <strong aria-label={sides.map((side) => `${nameAt(room, side)} ${view.score[side]}`).join(", ")} role="img">
            {sides.map((side) => view.score[side]).join("–")}
          </strong>
          <span class="small">
            Round {view.round} of {view.rounds}
          </span>
        </div>
      </div>
      <p class="verdict">{last ? verdict(last) : view.choice === null ? "Both choose at once" : "Your sign is in"}</p>
      {seat !== undefined && room.phase === "playing" && (
        <div class="signs" role="group" aria-label="Your sign">
          {Rpsls.signs.map((sign) => (
            <button
              key={sign}
              class={classes("sign", view.choice === sign && "chosen")}
              aria-disabled={!prompt}
              aria-keyshortcuts={String(sign)}
              onClick={() => prompt && move(String(sign))}
            >
              <kbd aria-hidden="true">{sign}</kbd>
              <Hand sign={sign} />
              {Rpsls.names[sign]}
            </button>
          ))}
        </div>
      )}
    </div>
  )
}

export const rpsls: Stage<Rpsls.View, Rpsls.Event> = {
  blurb: "The playground classic with two more hands. Nine rounds to read your rival.",
  Poster: () => (
    <div class="poster-hands">
      <Hand sign={3} />
      <Hand sign={5} />
      <Hand sign={4} />
    </div>
  ),
  Board,
  Rules: () => (
    <>
      <p>Both players show a sign at once. Whoever wins more rounds takes the match.</p>
      <ul class="legend">
        {Rpsls.signs.map((sign) => (
          <li key={sign}>
            <Hand sign={sign} />
            <span>{victims(sign).map((other) => `${Rpsls.why(sign, other)}. `)}</span>
          </li>
        ))}
      </ul>
    </>
  ),
  line: ({ event, text }) => `${event.round}. ${text}`,
  hold: (events) => (events.length > 0 ? 700 : 250)
}
