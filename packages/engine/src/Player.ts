/** The process behind one connection, on any protocol and any transport. */
import type { Dialect } from "@croupier/game-kit"
import { GenServer, type HasPid, type Otp, type Pid, type Process, type Signal, type Supervisor } from "@croupier/otp"
import type { Connection } from "@croupier/tcp"
import * as Effect from "effect/Effect"
import { Engine } from "./Engine.ts"
import type { Session, SessionMessage } from "./player/Session.ts"
import type { Usher } from "./player/Usher.ts"
import type { Witness } from "./player/Witness.ts"
import { DialectSession } from "./protocols/DialectSession.ts"
import { errorLine, NativeSession } from "./protocols/NativeSession.ts"
import { keyOf, refusal } from "./room/Settings.ts"
import { Rooms } from "./Rooms.ts"

export type Protocol = "native" | Dialect.Dialect

export interface Options {
  /** Seats the player in place of the lobby and of the room that it names. */
  readonly usher?: Usher | undefined
  readonly witness?: Witness | undefined
}

interface Arrival extends Options {
  readonly connection: Connection.Connection
  readonly protocol: Protocol
}

const carryOn = (session: Session, then?: GenServer.Then): GenServer.Step<Session> => {
  session.pump()
  return session.done ? GenServer.exit("normal") : GenServer.next(session, then)
}

const Player = GenServer.make("Player", {
  *init({ connection, protocol, usher, witness }: Arrival, self: Pid<SessionMessage>) {
    const setup = { self, connection, usher, witness, engine: yield* Engine, rooms: yield* Rooms }
    const session = protocol === "native" ? new NativeSession(setup) : new DialectSession(setup, protocol)
    session.greet()
    return carryOn(session, { hibernate: true })
  },
  info: (session, message: SessionMessage | Signal) => {
    const work = message._tag === "Exit" ? undefined : session.handle(message)
    return work === undefined ? carryOn(session) : Effect.map(work, () => carryOn(session, { hibernate: true }))
  },
  sensitive: true,
  redact: ({ protocol, connection, name, stay, busy }) => ({
    protocol,
    peer: connection.peer,
    name,
    room: stay && keyOf(stay.address),
    seat: stay?.seat,
    due: stay?.due !== undefined,
    awaitsAnswer: busy
  })
})

/** For `Listener.make`: a Player for each connection. */
export const serve =
  (protocol: Protocol, { usher, witness }: Options = {}) =>
  (connection: Connection.Connection): Supervisor.ChildSpec<HasPid, Engine | Rooms | Otp.Otp | Process.Current> =>
    Player.child({ connection, protocol, usher, witness }, { label: `player:${connection.peer}` })

/** For `Port.open`: what a client that a cap turns away is told. */
export const refusalLine =
  (protocol: Protocol) =>
  (reason: string): string =>
    protocol === "native" ? errorLine(refusal("unavailable", reason)) : [...protocol.refused, reason].join(": ")
