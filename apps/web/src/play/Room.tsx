import type { Snapshot } from "@croupier/client"
import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import { Confirm } from "../common/Confirm.tsx"
import { Masthead } from "../common/Masthead.tsx"
import { capitalised, classes, count, list, sentence } from "../common/text.ts"
import { stageOf } from "./boards/index.ts"
import type { Stage } from "./boards/Stage.ts"
import { Countdown } from "./Countdown.tsx"
import { forget, type Ticket } from "./memory.ts"
import { go, linkTo, type Route } from "./route.ts"
import { type Line, useRoom } from "./useRoom.ts"
import { Waiting } from "./Waiting.tsx"

/** Also true for one who wants another match after a player has left the last. */
const lacksPlayers = ({ room, outcome }: Snapshot): boolean =>
  room?.phase === "waiting" || (room?.phase === "over" && outcome === undefined && room.players.includes(null))

const headline = (shown: Snapshot, stage: Stage): string => {
  const { room, seating, outcome, prompt, view } = shown
  if (room === undefined) return "Finding the room…"
  if (lacksPlayers(shown)) {
    return `Waiting for ${count(room.players.filter((name) => name === null).length, "more player")}`
  }
  const me = seating && room.players[seating.seat]
  if (outcome !== undefined) {
    const { winners } = outcome
    if (winners.length === 0) return "A draw"
    return me && winners.includes(me) ? "You win!" : `${list(winners)} ${winners.length === 1 ? "wins" : "win"}`
  }
  if (room.phase === "over") {
    const undecided = room.players.flatMap((name, seat) => (room.again.includes(seat) ? [] : (name ?? "a player")))
    return undecided.length === 0 ? "Dealing…" : `Waiting for ${list(undecided)}`
  }
  if (prompt !== undefined) return "Your move"
  const mover = view === undefined ? undefined : stage.mover?.(view)
  if (mover === undefined) return seating ? "Waiting for the others" : "In play"
  return mover === seating?.seat ? "Your move" : `${room.players[mover] ?? "Another player"} to move`
}

/** A reason may begin with a name, which keeps its spelling. */
const explain = (reason: string, players: ReadonlyArray<string | null>): string =>
  sentence(players.some((name) => reason.startsWith(`${name} `)) ? reason : capitalised(reason))

const History = ({ lines, stage }: { lines: ReadonlyArray<Line>; stage: Stage }): VNode => {
  const box = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight)
  }, [lines])
  return (
    <section class="panel history">
      <h2>History</h2>
      <div
        ref={box}
        role="log"
        aria-label="History"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
          following.current = scrollTop + clientHeight > scrollHeight - 30
        }}
      >
        {lines.map((line) => (
          <p key={line.id}>{stage.line?.(line) ?? line.text}</p>
        ))}
      </div>
    </section>
  )
}

interface Props {
  readonly route: Route
  readonly game: WebApi.LobbyGame
  readonly ticket: Ticket
  readonly onRefused: (message: string) => void
}

export const Room = ({ route, game, ticket, onRefused }: Props): VNode => {
  const stage = stageOf(game.name)
  const {
    client,
    shown = { status: "connected" },
    live,
    behind,
    history,
    skip
  } = useRoom(route, ticket, stage, onRefused)
  const [problem, setProblem] = useState<string>()
  const [leaving, setLeaving] = useState(false)
  const { room, seating, view } = shown
  const outcome = room?.phase === "waiting" ? undefined : shown.outcome
  // A picture from an earlier turn must not invite a move in this one.
  const prompt = shown.prompt?.turn === live?.prompt?.turn ? shown.prompt : undefined
  const title = headline({ ...shown, prompt }, stage)
  useEffect(() => {
    document.title = `${live?.prompt ? "Your move · " : ""}${game.title} · Croupier`
  }, [live?.prompt])

  const attempt = (action: Promise<void> | undefined): void => {
    setProblem(undefined)
    action?.catch((error: Error) => setProblem(error.message))
  }
  const leave = async (): Promise<void> => {
    // With no connection there is nobody to tell, and the node frees the seat when its hold ends.
    if (live?.status === "connected") await client?.leave().catch(() => {})
    if (!route.watch) forget(route)
    go(linkTo())
  }
  const forfeits = seating !== undefined && live?.room?.phase === "playing"
  const away = room?.away.flatMap((seat) => room.players[seat] ?? []) ?? []
  const lines = history.filter(({ text }) => text)

  return (
    <>
      <Masthead home={linkTo()}>
        <div class="room-title">
          <h1>{game.title}</h1>
          <p class="muted small">
            {route.watch && "Watching "}
            <bdi>{route.room}</bdi>
          </p>
        </div>
        <button class="button" onClick={() => (forfeits ? setLeaving(true) : leave())}>
          Leave
        </button>
      </Masthead>
      <main class="room">
        <section class={classes("felt table", game.name)} aria-label="The table">
          <div class={classes("call", outcome && "over", prompt && "yours")}>
            <div role="status">
              <h2>{title}</h2>
              {outcome && <p>{explain(outcome.reason, room?.players ?? [])}</p>}
              {away.length > 0 && <p>Holding a seat for {list(away)} to reconnect.</p>}
            </div>
            {behind && (
              <button class="button ghost" onClick={skip}>
                Skip ahead
              </button>
            )}
            {live?.prompt && live.room && <Countdown turn={live.prompt} clock={live.room.clock} />}
            {outcome && seating && (
              <button class="button gold" ref={takeFocus} onClick={() => attempt(client?.again())}>
                Play again
              </button>
            )}
          </div>
          <div role="alert" class="table-alerts">
            {live?.status === "reconnecting" && <p class="alert">The connection dropped. Reconnecting…</p>}
            {live?.error && <p class="alert">{sentence(live.error.message)} Reload to come back.</p>}
            {problem !== undefined && <p class="alert">{sentence(problem)}</p>}
          </div>
          {room !== undefined && lacksPlayers(shown) && (
            <Waiting
              room={room}
              seat={seating?.seat}
              onBots={seating && game.bots ? () => attempt(client?.addBots()) : undefined}
            />
          )}
          {room !== undefined && !lacksPlayers(shown) && view !== undefined && (
            <stage.Board
              view={view}
              text={shown.text}
              room={room}
              seat={seating?.seat}
              prompt={prompt}
              history={history}
              move={(move) => attempt(client?.move(move))}
            />
          )}
        </section>
        <aside>
          {lines.length > 0 && <History lines={lines} stage={stage} />}
          <section class="panel rules">
            <h2>How to play</h2>
            {stage.Rules ? <stage.Rules /> : <p class="help">{game.help}</p>}
          </section>
        </aside>
      </main>
      {leaving && (
        <Confirm
          title="Leave this game?"
          action="Leave the game"
          onAnswer={(yes) => (yes ? leave() : setLeaving(false))}
        >
          You give up your seat, and cannot come back to this match.
        </Confirm>
      )}
    </>
  )
}

const takeFocus = (element: HTMLElement | null): void => element?.focus()
