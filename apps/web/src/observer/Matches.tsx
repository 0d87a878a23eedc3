import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useState } from "preact/hooks"
import { count, list } from "../common/text.ts"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"

export const result = ({ end, players }: WebApi.MatchSummary): string => {
  if (end === undefined) return "in play"
  if (end.status !== "finished") return end.status
  return end.winners.length === 0 ? "a draw" : `${list(end.winners.map((seat) => players[seat]!))} won`
}

export const Matches = ({ api }: { api: Api }): VNode => {
  const [player, setPlayer] = useState("")
  const { value, error } = usePoll(
    (signal) => api.get("matches", { player: player.trim() || undefined }, signal),
    3000,
    [player]
  )
  return (
    <section class="panel">
      <header>
        <h2>Matches</h2>
        <input
          type="search"
          aria-label="Find a player's matches"
          placeholder="A player’s whole name"
          value={player}
          onInput={(event) => setPlayer(event.currentTarget.value)}
        />
      </header>
      {error && <p class="alert">{error.message}</p>}
      {value && (
        <div class="two-lists">
          <div>
            {" "}
            <h3 class="eyebrow">The latest in the journal</h3>
            {value.past.length === 0 && <p class="empty">No match is recorded.</p>}
            <ul class="rows">
              {value.past.map((match) => (
                <li key={match.id}>
                  <p>
                    <b>{`${match.game}/${match.room}`}</b> <span class="muted">{match.players.join(", ")}</span>
                    <br />
                    <span class="muted small">
                      {new Date(match.startedAt).toLocaleString()} · {result(match)}
                    </span>
                  </p>
                  <a class="button" href={`#matches/${match.id}`}>
                    Replay
                  </a>
                </li>
              ))}
            </ul>
          </div>
          <div>
            {" "}
            <h3 class="eyebrow">{count(value.live.count, "open room")}</h3>
            <ul class="rows">
              {value.live.first.map(({ game, room, phase, players, node }) => (
                <li key={`${game}/${room}`}>
                  <p>
                    <b>{`${game}/${room}`}</b>
                    <br />
                    <span class="muted small">{players.filter(Boolean).join(", ")}</span>
                  </p>
                  {node !== undefined && <span class="badge">on {node}</span>}
                  <span class={phase === "playing" ? "badge good" : "badge"}>{phase}</span>
                  <a class="button" target="_blank" href={`play?${new URLSearchParams({ game, room })}&watch`}>
                    Watch
                  </a>
                </li>
              ))}
            </ul>
          </div>
        </div>
      )}
    </section>
  )
}
