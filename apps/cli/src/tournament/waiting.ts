/** The flags for programs that connect by themselves, and the choice of protocol. */
import { Protocol } from "@croupier/client"
import type { Player } from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import { loveLetterDialect, rpslsDialect } from "@croupier/games"
import { Tournament } from "@croupier/tournament"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { defaultHost, millis } from "../clientFlags.ts"
import { fail, type Failure } from "../Failure.ts"
import * as Flags from "../flags.ts"
import { portFlag } from "../portFailure.ts"
import type { Progress } from "./Progress.ts"

type Choice = "assignment" | "native" | undefined
type GivenPort = number | "off" | undefined

interface WaitFlags {
  readonly count: number | undefined
  readonly within: number | undefined
  readonly host: string | undefined
  readonly native: GivenPort
  readonly loveLetter: GivenPort
  readonly rpsls: GivenPort
}

export const waitFlags = (most: number): { readonly [Key in keyof WaitFlags]: Flag.Flag<WaitFlags[Key]> } => ({
  count: Flags.maybe(Flags.integer("wait", 1, most), "Also enter this many programs that connect by themselves"),
  within: Flags.maybe(millis("start-within"), "With --wait: after this long, start with those who have come"),
  host: Flags.maybe(
    Flag.withMetavar(Flag.String("host"), "ADDRESS"),
    "With --wait: where to listen; 0.0.0.0 admits other machines (default: 127.0.0.1)"
  ),
  native: Flags.maybe(Flags.listenPort("port"), "With --wait: the port for the native protocol"),
  loveLetter: Flags.maybe(Flags.listenPort("love-letter-port"), "With --wait: the port for Love Letter's own protocol"),
  rpsls: Flags.maybe(Flags.listenPort("rpsls-port"), "Only off: RPSLS's own protocol has no login to know a program by")
})

export const protocolFor = (game: Game.Any, choice: Choice): Effect.Effect<Player.Protocol, Failure> => {
  const dialect = choice === "native" ? undefined : Tournament.dialectOf(game)
  return dialect === undefined && choice === "assignment"
    ? fail(`${game.title} has only the native protocol; leave out --protocol.`)
    : Effect.succeed(dialect ?? "native")
}

const nameOf = (protocol: Player.Protocol): string => (protocol === "native" ? protocol : protocol.name)

const enterKey: Effect.Effect<void> = Effect.callback((resume) => {
  const pressed = (): void => resume(Effect.sync(() => void process.stdin.pause()))
  process.stdin.once("data", pressed)
  return Effect.sync(() => process.stdin.off("data", pressed).pause())
})

/** The ports that are named, or else the usual port of the protocol. */
const openingsFor = Effect.fnUntraced(function* (game: Game.Any, choice: Choice, flags: WaitFlags) {
  const dialect = Tournament.dialectOf(game)
  const own = dialect && { [loveLetterDialect.name]: flags.loveLetter, [rpslsDialect.name]: flags.rpsls }[dialect.name]
  if (dialect?.login === false && (choice === "assignment" || typeof own === "number")) {
    return yield* fail(
      `The ${dialect.name} protocol has no login, so --wait cannot tell its programs apart; start them with --bot, or have them speak the native protocol on --port.`
    )
  }
  const named: Array<Tournament.Opening> = []
  if (dialect && typeof own === "number") named.push({ protocol: dialect, port: own })
  if (typeof flags.native === "number") named.push({ protocol: "native", port: flags.native })
  if (named.length > 0) return named
  const preferred = yield* protocolFor(game, choice)
  if (preferred !== "native" && preferred.login && own !== "off") return [{ protocol: preferred, port: preferred.port }]
  if (flags.native === "off") return yield* fail(`--wait needs a port; give one with ${portFlag("native")}.`)
  return [{ protocol: "native" as const, port: Protocol.defaultPort }]
})

export const waitingFor = Effect.fnUntraced(function* (
  game: Game.Any,
  choice: Choice,
  flags: WaitFlags,
  progress: Progress
): Effect.fn.Return<Tournament.Waiting | undefined, Failure> {
  const { count, within, host = defaultHost } = flags
  if (count === undefined) {
    if (Object.values(flags).every((value) => value === undefined || value === "off")) return undefined
    return yield* fail(
      "--host, --start-within and the port flags go with --wait; a started program is told its own {host} and {port}."
    )
  }
  if (host.trim() === "") return yield* fail("--host needs an address, such as 127.0.0.1.")
  const patience = (opened: ReadonlyArray<Tournament.Opening>): Effect.Effect<void> =>
    Effect.suspend(() => {
      const address = host.includes(":") ? `[${host}]` : host
      const places = opened.map(({ protocol, port }) => `${address}:${port} (${nameOf(protocol)} protocol)`)
      progress.say(`Waiting for ${count} ${count === 1 ? "program" : "programs"}; ready on ${places.join(" and ")}.`)
      if (process.stdin.isTTY) progress.say("Press Enter to start with those who have come.")
      return Effect.raceFirst(process.stdin.isTTY ? enterKey : Effect.never, Effect.sleep(within ?? Infinity))
    })
  return { count, host, ports: yield* openingsFor(game, choice, flags), patience }
})
