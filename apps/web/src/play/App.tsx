import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useState } from "preact/hooks"
import { fetchJson } from "../common/fetchJson.ts"
import { Masthead } from "../common/Masthead.tsx"
import { usePoll } from "../common/usePoll.ts"
import { Invitation } from "./Invitation.tsx"
import { Lobby } from "./Lobby.tsx"
import { forget, guestName, roomSlot, savedName, type Ticket } from "./memory.ts"
import { Room } from "./Room.tsx"
import { type Address, go, linkTo, type Route, useRoute } from "./route.ts"

const loadLobby = (signal: AbortSignal): Promise<WebApi.Lobby> => fetchJson("croupier/lobby", { signal })

interface VisitProps {
  readonly route: Route
  readonly game: WebApi.LobbyGame
  readonly ticket: Ticket | undefined
}

/** A room's address leads to its invitation until the visitor asks for a seat, and again if that is refused. */
const Visit = ({ route, game, ticket: brought }: VisitProps): VNode => {
  const saved = roomSlot<Ticket>(route, "ticket")
  const [ticket, setTicket] = useState(() =>
    route.watch ? { name: savedName.read() ?? guestName(), options: {} } : (brought ?? saved.read())
  )
  const [refusal, setRefusal] = useState<{ readonly message: string; readonly ticket: Ticket }>()

  if (ticket !== undefined) {
    const refused = (message: string): void => {
      forget(route)
      setRefusal({ message, ticket })
      setTicket(undefined)
    }
    return <Room route={route} game={game} ticket={ticket} onRefused={refused} />
  }
  const sit = (name: string): void => {
    const next = { name, options: refusal?.ticket.options ?? {} }
    saved.write(next)
    if (route.watch) go(linkTo(route))
    else setTicket(next)
  }
  return <Invitation address={route} game={game} refusal={refusal?.message} onSit={sit} />
}

const Notice = ({ title, children }: { title: string; children: string }): VNode => (
  <>
    <Masthead home={linkTo()} />
    <main class="notice">
      <h1>{title}</h1>
      <p>{children}</p>
      <a class="button" href={linkTo()}>
        Back to the lobby
      </a>
    </main>
  </>
)

export const App = (): VNode | null => {
  const route = useRoute()
  const [entered, setEntered] = useState<{ readonly link: string; readonly ticket: Ticket }>()
  const [known, setKnown] = useState(false)
  // A room needs the list of games once; only the lobby follows the rooms.
  const live = route === undefined || !known
  const { value: lobby, error } = usePoll(loadLobby, live ? 1000 : "once", [live])
  if (lobby !== undefined && !known) setKnown(true)

  if (lobby === undefined) {
    return error ? <Notice title="The node is not answering">This page will keep trying.</Notice> : null
  }
  if (route === undefined) {
    const enter = (address: Address, ticket: Ticket): void => {
      roomSlot(address, "ticket").write(ticket)
      setEntered({ link: linkTo(address), ticket })
      go(linkTo(address))
    }
    return <Lobby lobby={lobby} offline={error !== undefined} onEnter={enter} />
  }
  const game = lobby.games.find(({ name }) => name === route.game.toLowerCase())
  if (game === undefined) return <Notice title="No such game">{`This node does not host ${route.game}.`}</Notice>
  const link = linkTo(route, route.watch)
  return <Visit key={link} route={route} game={game} ticket={entered?.link === link ? entered.ticket : undefined} />
}
