import { TicTacToe } from "@croupier/games"
import type { VNode } from "preact"
import { classes } from "../../common/text.ts"
import { Mark, Strike } from "../art/Marks.tsx"
import { PlayerName } from "./PlayerName.tsx"
import type { BoardProps, Stage } from "./Stage.ts"

const marks = ["x", "o"] as const

const arrows: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 }

const mover = ({ next, finished }: TicTacToe.View): number | undefined => (finished ? undefined : marks.indexOf(next))

const Board = ({ view, room, seat, prompt, move }: BoardProps<TicTacToe.View>): VNode => {
  const { board, winner } = view
  const line = winner === "x" || winner === "o" ? TicTacToe.lineOf(board, winner) : undefined
  return (
    <div class="noughts">
      <div class="versus">
        {marks.map((mark, index) => (
          <div key={mark} class={classes("plaque", (mover(view) === index || winner === mark) && "active")}>
            <Mark mark={mark} />
            <span class="unseen">{mark}: </span>
            <PlayerName room={room} seat={index} own={seat} />
          </div>
        ))}
      </div>
      <div class="grid" role="group" aria-label="Board">
        {board.map((mark, cell) => {
          const playable = prompt !== undefined && mark === null
          return (
            <button
              key={cell}
              class={classes("cell", winner !== null && !line?.includes(cell) && "faded")}
              aria-label={`Row ${Math.floor(cell / 3) + 1}, column ${(cell % 3) + 1}: ${mark ?? "empty"}`}
              aria-disabled={!playable}
              onClick={() => playable && move(String(cell))}
              onKeyDown={(event) => {
                const step = arrows[event.key]
                if (step === undefined) return
                event.preventDefault()
                event.currentTarget.parentElement?.querySelectorAll("button")[cell + step]?.focus()
              }}
            >
              {mark !== null && <Mark mark={mark} />}
              {playable && <Mark mark={view.next} ghost />}
            </button>
          )
        })}
        {line && <Strike from={line[0]!} to={line[2]!} />}
      </div>
    </div>
  )
}

export const ticTacToe: Stage<TicTacToe.View> = {
  blurb: "Three in a row. The bot never loses, so a draw is a fine result.",
  Poster: () => (
    <div class="grid">
      {(["x", null, "o", "o", "x", null, null, "o", "x"] as const).map((mark, cell) => (
        <span key={cell} class="cell">
          {mark && <Mark mark={mark} />}
        </span>
      ))}
    </div>
  ),
  Board,
  Rules: () => (
    <>
      <p>Take turns to mark a square. Three of your marks in a row, a column or a diagonal win.</p>
      <p>Running out of time loses the round. Each new round, the other player goes first.</p>
      <p class="muted">On a keyboard, the arrows move and Enter marks.</p>
    </>
  ),
  mover,
  hold: () => 400
}
