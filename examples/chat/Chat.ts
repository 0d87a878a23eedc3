/**
 *     chat (restForOne)
 *     ├─ names      who is here; a name is free again as soon as its process ends
 *     ├─ rooms      who hears each room
 *     └─ listener   one process per connection, so that a crash costs one guest
 */
import { Effect, Predicate } from "effect"
import { Process, ProcessGroup, Registry, Supervisor } from "effect-croupier/otp"
import { Connection, Listener, type Port } from "effect-croupier/tcp"

/** Keyed in lower case, with the name as it was typed. */
const Names = Registry.make<string, string>("names")
const Rooms = ProcessGroup.make<string, string>("rooms")

const word = /^[\p{L}\p{M}\p{N}_-]{1,20}$/u
const wordRule = "up to 20 letters, digits, - or _"
const help = "* /join ROOM, /who, /quit"

/** Without control characters, a guest's text cannot drive the other guests' terminals. */
const readText = (connection: Connection.Connection) =>
  Effect.map(Connection.readLine(connection), (line) =>
    line
      .replaceAll(/\p{Cc}/gu, " ")
      .normalize()
      .trim()
  )

const askName = Effect.fnUntraced(function* (connection: Connection.Connection) {
  yield* Connection.writeLine(connection, "* What is your name?")
  while (true) {
    const name = yield* readText(connection)
    if (!word.test(name)) yield* Connection.writeLine(connection, `* A name is ${wordRule}.`)
    else if (yield* claim(name)) return name
    else yield* Connection.writeLine(connection, `* ${name} is taken.`)
  }
})

const claim = (name: string) =>
  Names.register(name.toLowerCase(), name).pipe(
    Effect.as(true),
    Effect.catchTag("AlreadyRegistered", () => Effect.succeed(false))
  )

const namesIn = Effect.fnUntraced(function* (room: string) {
  const members = new Set<unknown>(yield* Rooms.members(room))
  return (yield* Names.entries).filter(({ pid }) => members.has(pid)).map(({ value }) => value)
})

const chat = Effect.fnUntraced(function* (connection: Connection.Connection, self: Process.Self<string>) {
  const say = (line: string) => Connection.writeLine(connection, line)
  const name = yield* askName(connection)
  yield* Process.setLabel(`guest:${name}`)
  yield* Effect.forkScoped(Effect.forever(Effect.flatMap(self.receive(Predicate.isString), say)))

  let room = "lobby"
  const tellOthers = (line: string) => Rooms.broadcast(room, line, { except: self })
  const enter = Effect.suspend(() =>
    Effect.all([Rooms.join(room, self), tellOthers(`* ${name} has come in.`), say(`* You are in ${room}.`)])
  )
  const leave = Effect.suspend(() => Effect.all([Rooms.leave(room, self), tellOthers(`* ${name} has left.`)]))

  yield* enter
  while (true) {
    const line = yield* readText(connection).pipe(Effect.orElseSucceed(() => "/quit"))
    const [command, argument = ""] = line.toLowerCase().split(/\s+/)
    if (!line.startsWith("/")) yield* tellOthers(`${name}: ${line}`)
    else if (command === "/quit") return yield* leave
    else if (command === "/who") yield* say(`* In ${room}: ${(yield* namesIn(room)).join(", ")}`)
    else if (command !== "/join") yield* say(help)
    else if (!word.test(argument)) yield* say(`* A room's name is ${wordRule}.`)
    else {
      yield* leave
      room = argument
      yield* enter
    }
  }
})

const guest = (connection: Connection.Connection) =>
  Process.child("guest", (self: Process.Self<string>) =>
    Effect.catchTag(chat(connection, self), "Closed", () => Effect.void)
  )

export const tree = (port: Port.Port) =>
  Supervisor.make({ label: "chat", strategy: "restForOne", children: [Names, Rooms, Listener.make(port, guest)] })
