/** A game with no board of its own: its text, and its legal moves as buttons. */
import type { VNode } from "preact"
import { useState } from "preact/hooks"
import { count } from "../../common/text.ts"
import { Die } from "../art/Marks.tsx"
import { PlayerName } from "./PlayerName.tsx"
import type { BoardProps, Stage } from "./Stage.ts"

/** Past this many, the player types to narrow them down. */
const maxButtons = 100

const Board = ({ text, room, seat, prompt, move }: BoardProps<unknown>): VNode => {
  const [typed, setTyped] = useState("")
  // The last moves stay, disabled, between turns, so that the keyboard's focus is not lost.
  const [offered, setOffered] = useState(prompt)
  if (prompt !== undefined && prompt !== offered) {
    setOffered(prompt)
    if (offered?.turn !== prompt.turn) setTyped("")
  }
  const legal = offered?.legal
  const fitting = legal?.filter((choice) => choice.toLowerCase().includes(typed.trim().toLowerCase())) ?? []
  const play = (choice: string): void => prompt && move(choice)
  return (
    <div class="any-game">
      <ul class="roster">
        {room.players.map((_, index) => (
          <li key={index} class="plaque">
            <PlayerName room={room} seat={index} own={seat} />
          </li>
        ))}
      </ul>
      <pre class="sheet" tabIndex={0}>
        {text}
      </pre>
      {room.phase === "playing" && offered !== undefined && (
        <>
          {(legal === undefined || legal.length > maxButtons) && (
            <form
              class="share"
              onSubmit={(event) => {
                event.preventDefault()
                play(typed)
              }}
            >
              <input
                aria-label="Your move"
                placeholder="Type your move"
                required
                autocapitalize="off"
                value={typed}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
              <button class="button gold" aria-disabled={!prompt}>
                Play
              </button>
            </form>
          )}
          <div class="moves" role="group" aria-label="Legal moves">
            {fitting.slice(0, maxButtons).map((choice) => (
              <button key={choice} class="button ivory" aria-disabled={!prompt} onClick={() => play(choice)}>
                {choice}
              </button>
            ))}
          </div>
          {fitting.length > maxButtons && <p>Type to find one of {count(fitting.length - maxButtons, "more move")}.</p>}
        </>
      )}
    </div>
  )
}

export const anyGame: Stage = {
  Poster: ({ title }) => (
    <div class="poster-dice">
      <Die pips={5} />
      <span class="chip">{Array.from(title)[0]}</span>
      <Die pips={3} />
    </div>
  ),
  Board,
  hold: () => 400
}
