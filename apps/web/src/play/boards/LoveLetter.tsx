import { LoveLetter } from "@croupier/games"
import type { ComponentChildren, VNode } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import { classes, count } from "../../common/text.ts"
import { CardBack, CardFace, cardName, effectOf, Emblem, MiniCard } from "../art/Card.tsx"
import type { Line } from "../useRoom.ts"
import { nameAt, PlayerName } from "./PlayerName.tsx"
import type { BoardProps, Stage } from "./Stage.ts"

type Props = BoardProps<LoveLetter.View, LoveLetter.Event>

/** A move in the making. `index` is the card's place in the hand, which may hold two alike. */
interface Draft {
  readonly turn: string | undefined
  readonly index: number
  readonly card: LoveLetter.Card
  readonly target?: LoveLetter.Id
}

const cardWords = new RegExp(`\\b(${LoveLetter.cards.join("|")})\\b`)

/** The game's own words, with the cards set off. Ids are for those who type their moves. */
const prose = (text = ""): ComponentChildren =>
  text
    .replace(/ \[[1-5]\]/g, "")
    .split(cardWords)
    .map((part, index) => (index % 2 === 0 ? part : <b key={index}>{cardName(part as LoveLetter.Card)}</b>))

/** The last card played in this round, and what came of it. */
const lastPlay = (history: Props["history"]): ReadonlyArray<Line<LoveLetter.Event>> =>
  history
    .slice(
      Math.max(
        0,
        history.findLastIndex(({ event }) => event.type === "played" || event.type === "round")
      )
    )
    .filter(({ event }) => event.type !== "drew" && event.type !== "dealt")

/** The node's view moves straight on to the next deal, so the end of a round is drawn from its events. */
const settled = (view: LoveLetter.View, events: ReadonlyArray<LoveLetter.Event>): LoveLetter.View => {
  const won = events.find((event) => event.type === "roundWon")
  if (won === undefined || view.turn === null || view.points.join() === won.points.join()) return view
  const played = events.find((event) => event.type === "played" && event.id === view.turn) as Played | undefined
  const players = view.players.map((player) => ({
    ...player,
    played: player.id === played?.id ? [...player.played, played.card] : player.played,
    out: player.out || events.some((event) => event.type === "eliminated" && event.id === player.id)
  }))
  const spent = played?.id === view.id ? view.hand.indexOf(played.card) : -1
  return { ...view, players, points: won.points, turn: null, hand: view.hand.filter((_, index) => index !== spent) }
}

type Played = Extract<LoveLetter.Event, { type: "played" }>

interface SeatProps extends Pick<Props, "view" | "room" | "seat"> {
  readonly player: LoveLetter.Player
  readonly active: boolean
  /** Set while the player can be picked as a target. */
  readonly pick: (() => void) | undefined
}

const Seat = ({ player, view, room, seat, active, pick }: SeatProps): VNode => {
  const points = view.points[player.seat] ?? 0
  const gone = view.removed.includes(player.seat)
  const states = gone ? ["Left"] : player.out ? ["Out"] : [player.protected && "Protected", player.skips && "Skips"]
  return (
    <li class={classes("plaque seat", active && "active", player.out && "out")}>
      <PlayerName room={room} seat={player.seat} own={seat} />
      <span class="points" role="img" aria-label={count(points, "point")}>
        {Array.from({ length: LoveLetter.pointsToWin }, (_, index) => (
          <svg key={index} viewBox="0 0 16 16" class={classes(index < points && "earned")}>
            <path d="M8 14C3 10 1.5 8 1.5 5.5a3.3 3.3 0 0 1 6.5-1 3.3 3.3 0 0 1 6.5 1C14.5 8 13 10 8 14z" />
          </svg>
        ))}
      </span>
      <span class="discards" role="img" aria-label={`Played: ${player.played.map(cardName).join(", ") || "nothing"}`}>
        {player.played.map((card, index) => (
          <MiniCard key={index} card={card} />
        ))}
      </span>
      <span class="states">
        {states.map(
          (state) =>
            state && (
              <span key={state} class={`state ${state.toLowerCase()}`}>
                {state}
              </span>
            )
        )}
      </span>
      {pick && (
        <button
          class="pick"
          data-choice
          aria-label={`Choose ${nameAt(room, player.seat)}${player.protected ? ", who is protected" : ""}`}
          onClick={pick}
        />
      )}
    </li>
  )
}

const questions: Partial<Record<LoveLetter.Card, string>> = {
  GUARD: "Whose card will you guess?",
  PRIEST: "Who skips their next turn?",
  BARON: "Whom do you challenge?",
  PRINCE: "Who discards and draws?",
  KING: "With whom do you trade?",
  PRINCESS: "Playing the Princess puts you out of the round."
}

/** How many copies of a card the player has seen neither in hand nor played. */
const unseen = (card: LoveLetter.Card, { hand, players }: LoveLetter.View): number =>
  LoveLetter.info[card].count -
  [...hand, ...players.flatMap(({ played }) => played)].filter((seen) => seen === card).length

const Board = ({ view: latest, room, seat, prompt, history, move }: Props): VNode => {
  const [started, setDraft] = useState<Draft>()
  const draft = prompt !== undefined && started?.turn === prompt.turn ? started : undefined
  const recent = lastPlay(history)
  const view = settled(
    latest,
    recent.map(({ event }) => event)
  )
  const played = recent[0]?.event.type === "played" ? recent[0].event.card : undefined
  const legal = prompt?.legal?.map(LoveLetter.parse).filter((parsed) => typeof parsed !== "string") ?? []

  const board = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    // Each step takes away the buttons of the one before, and the keyboard's focus would go with them.
    const lost = document.activeElement === document.body
    const next = draft ? "[data-choice]" : lost && prompt ? ".hand [aria-disabled=false]" : undefined
    if (next) board.current?.querySelector<HTMLElement>(next)?.focus({ preventScroll: draft === undefined })
  }, [draft, prompt])

  const play = (chosen: LoveLetter.Move): void => {
    setDraft(undefined)
    move(LoveLetter.spell(chosen))
  }
  const pickCard = (card: LoveLetter.Card, index: number): void => {
    if (draft?.index === index) setDraft(undefined)
    else if (questions[card] === undefined) play({ card })
    else setDraft({ turn: prompt?.turn, index, card })
  }
  const pickerOf = (target: LoveLetter.Id): (() => void) | undefined => {
    if (draft === undefined || draft.target !== undefined) return undefined
    const { card } = draft
    if (!legal.some((option) => option.card === card && option.target === target)) return undefined
    return () => (card === "GUARD" ? setDraft({ ...draft, target }) : play({ card, target }))
  }
  const target = draft?.target === undefined ? undefined : view.players[draft.target - 1]

  return (
    <div class="court" ref={board} onKeyDown={({ key }) => key === "Escape" && setDraft(undefined)}>
      <ol class="seats" aria-label="Players, in order of play">
        {view.players.map((player) => (
          <Seat
            key={player.seat}
            {...{ player, view, room, seat }}
            active={draft ? player === target : view.turn === player.id}
            pick={pickerOf(player.id)}
          />
        ))}
      </ol>

      {draft === undefined ? (
        <div class="centre">
          <div class="deck">
            <CardBack />
            <span class="small">{view.deck} left</span>
          </div>
          <div class="deck">
            {played ? <CardFace key={recent[0]!.id} card={played} brief /> : <span class="card-place" />}
            <span class="small">Round {view.round}</span>
          </div>
          <div class="news">
            {recent.map(({ id, event, text }) => (
              <p key={id} class={event.type}>
                {prose(text)}
              </p>
            ))}
          </div>
        </div>
      ) : (
        <div class="centre asking">
          <p role="status">{target ? `What does ${nameAt(room, target.seat)} hold?` : questions[draft.card]}</p>
          {target && (
            <div class="guesses">
              {LoveLetter.guesses.map((guess) => (
                <button
                  key={guess}
                  class="guess"
                  data-choice
                  onClick={() => play({ card: "GUARD", target: target.id, guess })}
                >
                  <Emblem card={guess} />
                  <b>{cardName(guess)}</b> <span>{unseen(guess, view)} unseen</span>
                </button>
              ))}
            </div>
          )}
          <div class="actions">
            {draft.card === "PRINCESS" && (
              <button class="button gold" data-choice onClick={() => play({ card: "PRINCESS" })}>
                Play her anyway
              </button>
            )}
            <button class="button ghost" onClick={() => setDraft(undefined)}>
              Cancel
            </button>
          </div>
        </div>
      )}

      {seat !== undefined && (
        <div class="hand" role="group" aria-label="Your hand">
          {view.hand.length === 0 && <p>You are out of this round.</p>}
          {view.hand.map((card, index) => {
            const playable = legal.some((option) => option.card === card)
            return (
              <button
                key={`${index} ${card}`}
                class={classes(prompt && !playable && "barred")}
                aria-disabled={!playable}
                aria-pressed={draft?.index === index}
                onClick={() => playable && pickCard(card, index)}
              >
                <CardFace card={card} />
              </button>
            )
          })}
        </div>
      )}
    </div>
  )
}

export const loveLetter: Stage<LoveLetter.View, LoveLetter.Event> = {
  blurb: "One card in hand, four rivals at court. Bluff, deduce, and be the last one in.",
  Poster: () => (
    <div class="poster-fan">
      <CardFace card="GUARD" brief />
      <CardFace card="PRINCESS" brief />
      <CardFace card="KING" brief />
    </div>
  ),
  Board,
  Rules: () => (
    <>
      <p>
        Draw a card and play one of your two. The last player in wins the round, or the highest card when the deck runs
        out. {LoveLetter.pointsToWin} rounds win the game.
      </p>
      <ul class="legend">
        {LoveLetter.cards.map((card) => (
          <li key={card}>
            <MiniCard card={card} />
            <span>
              <b>{cardName(card)}</b> <span class="muted">×{LoveLetter.info[card].count}</span> {effectOf(card)}
            </span>
          </li>
        ))}
      </ul>
    </>
  ),
  mover: ({ turn, players }) => (turn === null ? undefined : players[turn - 1]?.seat),
  line: ({ event, text }) => <span class={event.type}>{prose(text)}</span>,
  clears: (event) => event.type === "round",
  hold: (events) => {
    const has = (type: LoveLetter.Event["type"]): boolean => events.some((event) => event.type === type)
    return has("roundWon") ? 2600 : has("eliminated") ? 1700 : has("played") ? 1200 : has("round") ? 800 : 0
  }
}
