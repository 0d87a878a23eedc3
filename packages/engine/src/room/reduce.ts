/** The one function that changes a room. Live play, recovery and replay all run it. */
import { type Game, Match } from "@croupier/game-kit"
import type * as Entry from "./Entry.ts"
import * as Room from "./Room.ts"

export interface Ending {
  readonly match: string
  readonly status: "finished" | "abandoned" | "interrupted" | "failed"
  /** Seats. A draw has none. */
  readonly winners: ReadonlyArray<number>
  readonly reason: string
}

/** An entry, and what it did. */
export interface Transition {
  readonly _tag: "Transition"
  readonly seq: number
  readonly entry: Entry.Entry
  readonly before: Room.Room
  readonly room: Room.Room
  /** What the rules did, if the entry reached them. */
  readonly step: Match.Step | undefined
  /** Set if the entry ended a match. */
  readonly ending: Ending | undefined
}

/** Whether a new member has resumed the seat, as opposed to its own member coming back within reach. */
export const changesHands = ({ entry, before }: Transition, seat: number | null): boolean =>
  entry.t === "resume" && entry.seat === seat && before.seats[seat]?.id !== entry.member

const shortestHold = 30_000
const clocksPerHold = 5

const withMembers = (
  room: Room.Room,
  change: (member: Room.Member, seat: number) => Room.Member | null
): Room.Room => ({
  ...room,
  seats: room.seats.map((member, seat) => member && change(member, seat))
})

const withMember = (room: Room.Room, seat: number, change: Partial<Room.Member>): Room.Room => ({
  ...room,
  seats: room.seats.with(seat, { ...room.seats[seat]!, ...change })
})

const hold = (room: Room.Room, at: number, stopsClocks: boolean): Room.Member["hold"] => ({
  until: at + Math.max(shortestHold, clocksPerHold * room.settings.clock),
  stopsClocks
})

const cleared = (room: Room.Room): Room.Room => ({ ...room, matchId: null, match: null, rematch: 0 })

const newcomer = (id: string, name: string, token: string | null, bot: boolean): Room.Member => ({
  id,
  name,
  bot,
  token,
  ready: true,
  command: 0,
  moved: null,
  hold: null
})

/** Letters, since games give the players numbers of their own. */
const botName = (seats: Room.Room["seats"]): string => {
  for (let count = 1; ; count++) {
    const name = `Bot ${count <= 26 ? String.fromCharCode(64 + count) : count}`
    if (!seats.some((member) => member?.name === name)) return name
  }
}

/** The company has changed. All count as ready, and in a room with bots they take the free seats. */
const reseated = (room: Room.Room): Room.Room => {
  const seats: Array<Room.Member | null> = room.seats.map((member) => member && { ...member, ready: true })
  for (const seat of room.settings.bots === null ? [] : seats.keys()) {
    seats[seat] ??= newcomer(`bot-${seat}`, botName(seats), null, true)
  }
  return cleared({ ...room, seats })
}

// Every move copies its room and its mover, and V8 builds a literal several times faster than it spreads an object.
const withMove = ({ id, name, bot, token, ready, hold }: Room.Member, command: number, moved: number): Room.Member => ({
  id,
  name,
  bot,
  token,
  ready,
  command,
  moved,
  hold
})

const withMatch = (
  room: Room.Room,
  seats: Room.Room["seats"],
  match: Match.Match,
  due: Room.Room["due"]
): Room.Room => {
  const { format, game, version, name, settings, played, rematch, matchId, closed } = room
  return { format, game, version, name, settings, seats, played, rematch, matchId, match, due, closed }
}

/** Takes in what the rules did: the clocks, and the end of the match. */
const advance = (room: Room.Room, seats: Room.Room["seats"], step: Match.Step, seq: number, at: number): Room.Room => {
  const { match, prompted } = step
  const due = room.due.slice()
  for (let seat = 0; seat < due.length; seat++) if (!Match.isDue(match, seat)) due[seat] = null
  for (const seat of prompted) due[seat] = { turn: seq, deadline: at + room.settings.clock }
  const next = withMatch(room, seats, match, due)
  if (match.ending === null) return next
  const abandoned = match.ending.status === "abandoned"
  const ready = abandoned || room.settings.afterMatch === "rematch"
  const over = withMembers({ ...next, rematch: room.rematch + 1 }, (member) => ({
    ...member,
    ready: ready || member.bot
  }))
  return abandoned ? cleared(over) : over
}

/** When the last stranded seat is back or given up, those who are due get a whole clock. */
const restartClocks = (before: Room.Room, room: Room.Room, at: number): Room.Room =>
  Room.isPaused(before) && !Room.isPaused(room)
    ? { ...room, due: room.due.map((due) => due && { turn: due.turn, deadline: at + room.settings.clock }) }
    : room

const inputOf = (room: Room.Room, entry: Entry.Entry): Match.Input | undefined => {
  if (entry.t === "move") return Match.move(entry.seat, entry.move)
  if (entry.t === "timeout") return Match.timeout(entry.seat)
  return entry.t === "leave" && Room.phase(room) === "playing" ? Match.leave(entry.seat) : undefined
}

const runRules = (game: Game.Any, room: Room.Room, entry: Entry.Entry): Match.Step | Match.Rejection | undefined => {
  if (entry.t === "start") {
    const players = room.seats.map((member) => member!.name)
    return Match.start(game, { seed: entry.seed, players, options: room.settings.options, rematch: room.rematch })
  }
  const input = inputOf(room, entry)
  if (input === undefined) return undefined
  if (room.match === null) return { _tag: "Rejection", code: "not-your-turn", reason: "The match has not started" }
  return Match.apply(game, room.match, input)
}

const change = (room: Room.Room, seq: number, entry: Entry.Entry, step: Match.Step | undefined): Room.Room => {
  const { at } = entry
  switch (entry.t) {
    case "move": {
      const seats = room.seats.slice()
      seats[entry.seat] = withMove(seats[entry.seat]!, entry.command, room.due[entry.seat]!.turn)
      return advance(room, seats, step!, seq, at)
    }
    case "timeout":
      return advance(room, room.seats, step!, seq, at)
    case "open":
      return room
    case "join":
      return reseated({
        ...room,
        seats: room.seats.with(entry.seat, newcomer(entry.member, entry.name, entry.token, false))
      })
    case "bots":
      return reseated({
        ...withMember(room, entry.seat, { command: entry.command }),
        settings: { ...room.settings, bots: entry.level }
      })
    case "start":
      return advance({ ...room, matchId: entry.match, played: room.played + 1 }, room.seats, step!, seq, at)
    case "again":
      return withMember(room, entry.seat, { ready: true, command: entry.command })
    case "drop":
      return withMember(room, entry.seat, { hold: hold(room, at, false) })
    case "strand":
      return withMembers(room, (member, seat) =>
        entry.seats.includes(seat) ? { ...member, hold: hold(room, at, true) } : member
      )
    case "resume": {
      const { id, command } = room.seats[entry.seat]!
      const back = { id: entry.member, command: id === entry.member ? command : 0, hold: null }
      return restartClocks(room, withMember(room, entry.seat, back), at)
    }
    case "leave": {
      const seats = room.seats.with(entry.seat, null)
      return restartClocks(room, step ? advance(room, seats, step, seq, at) : cleared({ ...room, seats }), at)
    }
    case "close":
      return { ...room, due: room.due.map(() => null), closed: true }
  }
}

const endingOf = (before: Room.Room, entry: Entry.Entry, step: Match.Step | undefined): Ending | undefined => {
  if (step?.match.ending) return { match: entry.t === "start" ? entry.match : before.matchId!, ...step.match.ending }
  if (entry.t !== "close" || Room.phase(before) !== "playing") return undefined
  return { match: before.matchId!, status: entry.status, winners: [], reason: entry.reason }
}

/**
 * Applies entry number `seq`. An `open` or a `start` needs no room. A move may be rejected, and what the game's rules
 * throw is passed on; neither changes anything.
 */
export const reduce = (
  game: Game.Any,
  room: Room.Room | undefined,
  seq: number,
  entry: Entry.Entry
): Transition | Match.Rejection => {
  const before = entry.t === "open" || entry.t === "start" ? entry.room : room
  if (before === undefined) throw new Error(`Entry ${seq} (${entry.t}) comes before its room was opened`)
  const step = runRules(game, before, entry)
  if (step?._tag === "Rejection") return step
  const ending = endingOf(before, entry, step)
  return { _tag: "Transition", seq, entry, before, room: change(before, seq, entry, step), step, ending }
}
