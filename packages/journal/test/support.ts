import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Logger from "effect/Logger"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { readFileSync } from "node:fs"
import { onTestFinished } from "vitest"
import { Disk, History, Journal, type JournalOptions, type MatchQuery, type Writer } from "../src/index.ts"
import { Folder } from "../src/internal/Folder.ts"

export const realDisk = Disk.defaultValue()

export const open = async (data: string, options: Partial<JournalOptions> = {}, disk: Partial<Disk> = {}) => {
  const scope = Scope.makeUnsafe()
  const logged: Array<string> = []
  const close = () => Effect.runPromise(Scope.close(scope, Exit.void))
  onTestFinished(close)
  const journal = await Journal.open({ data, reserveBytes: 0, ...options }).pipe(
    Scope.provide(scope),
    Effect.provideService(Disk, { ...realDisk, ...disk }),
    Effect.provide(Logger.layer([Logger.make(({ message }) => logged.push(String(message)))])),
    Effect.runPromise
  )
  return { journal, close, logged }
}

export const flushed = (journal: Writer) => new Promise<void>((resolve) => journal.afterFlush(resolve))

export const client = (journal: Writer, onWrite: (text: string) => void = () => {}) => {
  const heard: Array<string> = []
  const connection = journal.connect(
    { port: 6503, protocol: "native", peer: "127.0.0.1:50000" },
    { write: (text) => (heard.push(text), onWrite(text)), end: () => heard.push("<end>") }
  )
  return { connection, heard }
}

export const segmentText = (data: string, segment = 1) => readFileSync(new Folder(data).plain(segment), "utf8")

/** A match in its own room, in which each player's move is one line in, one entry and one line out. */
export const begin = (journal: Writer, room: string, players = ["ana", "bo"], game = "nim") => {
  const { logs } = journal
  const key = `${game}/${room}`
  const id = journal.newMatchId()
  const epoch = logs.claim(key)
  const seats = players.map((name) => {
    const { connection } = client(journal)
    connection.received(`LOGIN ${name}`)
    return connection
  })
  let seq = 0
  logs.append(key, epoch, seq++, `["begin","${room}"]`)
  logs.startMatch(key, epoch, { id, game, room, players, seq: 0 })
  seats.forEach((connection, seat) => connection.seat(id, seat))
  return {
    id,
    key,
    seats,
    move: (seat: number, move: string) => {
      seats[seat]!.received(move)
      logs.append(key, epoch, seq++, JSON.stringify([seat, move]))
      seats[seat]!.send(`OK ${move}`)
    },
    end: () => {
      logs.endMatch(key, epoch, { status: "finished", winners: [0], reason: "the last stick" })
      logs.close(key, epoch)
      for (const connection of seats) {
        connection.send("OVER")
        connection.close("the match is over")
      }
    }
  }
}

export const collect = <A, E>(stream: Stream.Stream<A, E>) => Effect.runPromise(Stream.runCollect(stream))

export const listed = (data: string, query?: MatchQuery) => collect(History.ofFolder(data).matches(query))

export const eventsOf = async (data: string, id: string) => {
  const history = History.ofFolder(data)
  return collect(history.events(await Effect.runPromise(history.find(id))))
}
