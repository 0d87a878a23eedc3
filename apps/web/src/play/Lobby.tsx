import type { Protocol, RoomOptions } from "@croupier/client"
import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useEffect, useState } from "preact/hooks"
import { Masthead } from "../common/Masthead.tsx"
import { count, list } from "../common/text.ts"
import { stageOf } from "./boards/index.ts"
import { freshRoomName, type Ticket } from "./memory.ts"
import { useNameField } from "./NameField.tsx"
import { type Address, linkTo } from "./route.ts"

type Enter = (address: Address, options?: RoomOptions) => void

const GameTile = ({ game, enter }: { game: WebApi.LobbyGame; enter: Enter }): VNode => {
  const { Poster, blurb = game.help.split(/(?<=\.)\s/)[0] } = stageOf(game.name)
  const { min, max } = game.seats
  const open = (options?: RoomOptions): void => enter({ game: game.name, room: freshRoomName() }, options)
  return (
    <article class="tile" aria-label={game.title}>
      <div class="poster felt" aria-hidden="true">
        <Poster title={game.title} />
      </div>
      <div class="tile-body">
        <p class="eyebrow">{min === max ? count(min, "player") : `${min} to ${max} players`}</p>
        <h2>{game.title}</h2>
        <p class="muted blurb">{blurb}</p>
        <div class="actions">
          {game.bots && (
            <button class="button primary" onClick={() => open({ bots: true })}>
              {min > 2 ? "Play bots" : "Play a bot"}
            </button>
          )}
          <button class="button" onClick={() => open()}>
            Invite friends
          </button>
        </div>
      </div>
    </article>
  )
}

const RoomRow = ({ room, title, enter }: { room: Protocol.RoomSummary; title: string; enter: Enter }): VNode => {
  const seated = room.players.filter((name) => name !== null)
  const free = room.players.length - seated.length
  const open = free > 0 && room.phase !== "playing"
  return (
    <li>
      <div class="room-about">
        <p>
          <bdi class="room-name">{room.room}</bdi> <span class="muted">{title}</span>
        </p>
        <p class="muted small">
          {list(seated.map((name) => `\u2068${name}\u2069`))}
          {room.spectators > 0 && ` · ${room.spectators} watching`}
        </p>
      </div>
      <span class={open ? "badge good" : "badge"}>
        {open ? `${count(free, "seat")} free` : room.phase === "over" ? "Finished" : "In play"}
      </span>
      <div class="actions">
        {open && (
          <button class="button primary" aria-label={`Join ${room.room}`} onClick={() => enter(room)}>
            Join
          </button>
        )}
        <a class="button" aria-label={`Watch ${room.room}`} href={linkTo(room, true)}>
          Watch
        </a>
      </div>
    </li>
  )
}

const ByName = ({ games, enter }: { games: ReadonlyArray<WebApi.LobbyGame>; enter: Enter }): VNode => {
  const [game, setGame] = useState(games[0]!)
  const { min, max } = game.seats
  const submit = (form: HTMLFormElement): void => {
    const fields = new FormData(form)
    const room = String(fields.get("room")).trim().replace(/\s+/g, "-")
    enter({ game: game.name, room }, { seats: fields.get("seats")?.toString() })
  }
  return (
    <form
      class="panel by-name"
      onSubmit={(event) => {
        event.preventDefault()
        submit(event.currentTarget)
      }}
    >
      <h2>Meet in a room</h2>
      <p class="muted small">Agree on a name. The first to arrive opens the room, from a browser or a terminal.</p>
      <label class="field">
        <span>Game</span>
        <select onChange={(event) => setGame(games[event.currentTarget.selectedIndex]!)}>
          {games.map(({ name, title }) => (
            <option key={name}>{title}</option>
          ))}
        </select>
      </label>
      <label class="field">
        <span>Room name</span>
        <input
          name="room"
          required
          maxLength={64}
          pattern="\s*[^=\s][^=]*"
          title="Any name without ="
          autocapitalize="off"
          placeholder="friday-night"
        />
      </label>
      {min < max && (
        <label class="field" key={game.name}>
          <span>Seats</span>
          <input name="seats" type="number" required min={min} max={max} defaultValue={min} />
        </label>
      )}
      <button class="button primary">Open or join</button>
    </form>
  )
}

interface Props {
  readonly lobby: WebApi.Lobby
  readonly offline: boolean
  readonly onEnter: (address: Address, ticket: Ticket) => void
}

export const Lobby = ({ lobby: { games, rooms, total }, offline, onEnter }: Props): VNode => {
  const { name, field } = useNameField()
  const enter: Enter = (address, options = {}) => onEnter(address, { name, options })
  const titleOf = (game: string): string => games.find((known) => known.name === game)?.title ?? game
  useEffect(() => void (document.title = "Croupier"), [])
  return (
    <>
      <Masthead home={linkTo()} />
      <main class="lobby">
        <section class="welcome">
          <div>
            <h1>Pull up a chair.</h1>
            <p class="muted">Play the bots, or send a friend a link.</p>
          </div>
          {field}
        </section>
        {offline && (
          <p class="alert" role="alert">
            The node is not answering. This page will keep trying.
          </p>
        )}
        <section class="tiles" aria-label="Games">
          {games.map((game) => (
            <GameTile key={game.name} game={game} enter={enter} />
          ))}
        </section>
        <div class="floor">
          <section class="panel rooms" aria-labelledby="rooms">
            <h2 id="rooms">Rooms</h2>
            {total === 0 && <p class="empty">Nobody is playing yet. Rooms appear here as they open.</p>}
            <ul>
              {rooms.map((room) => (
                <RoomRow key={`${room.game}/${room.room}`} room={room} title={titleOf(room.game)} enter={enter} />
              ))}
            </ul>
            {total > rooms.length && <p class="muted small">And {count(total - rooms.length, "more room")}.</p>}
          </section>
          <ByName games={games} enter={enter} />
        </div>
      </main>
    </>
  )
}
