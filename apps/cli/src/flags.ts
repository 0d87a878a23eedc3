import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

const millisPer: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

const parseDuration = (text: string): Option.Option<Duration.Duration> => {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?|\.\d+) ?(ms|s|m|h)$/.exec(text.trim().toLowerCase()) ?? []
  const millis = Math.round(Number(amount) * (millisPer[unit] ?? NaN))
  return millis > 0 && millis <= 24 * 3_600_000 ? Option.some(Duration.millis(millis)) : Option.none()
}

const parseInteger = (text: string, min: number, max: number): Option.Option<number> =>
  /^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max ? Option.some(Number(text)) : Option.none()

const parsed = <A>(name: string, metavar: string, parse: (text: string) => Option.Option<A>, expected: string) =>
  Flag.String(name).pipe(
    Flag.withMetavar(metavar),
    Flag.filterMap(parse, () => expected)
  )

/** A switch that is off unless given. */
export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

/** A flag that is `undefined` unless given. */
export const maybe = <A>(flag: Flag.Flag<A>, description: string): Flag.Flag<A | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const json: Flag.Flag<boolean> = toggle("json", "Print JSON")

export const defaultData = ".croupier"

/** `--data` or `CROUPIER_DATA`, with no default. */
export const givenData: Flag.Flag<string> = Flag.String("data").pipe(
  Flag.withMetavar("DIR"),
  Flag.withDescription("The node's data folder"),
  Flag.withFallbackConfig(Config.String("CROUPIER_DATA"))
)

export const data: Flag.Flag<string> = Flag.withDefault(givenData, defaultData)

export const duration = (name: string): Flag.Flag<Duration.Duration> =>
  parsed(name, "DURATION", parseDuration, "a duration from 1ms to 24h with its unit, such as 2s, 500ms or 1m")

export const integer = (name: string, min: number, max: number): Flag.Flag<number> =>
  parsed(name, "N", (text) => parseInteger(text, min, max), `a whole number from ${min} to ${max}`)

const parsePair = (text: string): Option.Option<readonly [string, string]> => {
  const [, name, value] = /^([^=\s]+)\s*=\s*(.+)$/.exec(text.trim()) ?? []
  return name === undefined ? Option.none() : Option.some([name, value!])
}

/** `NAME=VALUE`, any number of times. */
export const pairs = (name: string): Flag.Flag<Record<string, string>> =>
  parsed(name, "NAME=VALUE", parsePair, "NAME=VALUE, such as rounds=3").pipe(
    Flag.atLeast(0),
    Flag.map((given) => Object.fromEntries(given))
  )

/** A port to connect to. */
export const port = (name: string): Flag.Flag<number> =>
  parsed(name, "PORT", (text) => parseInteger(text, 1, 65_535), "a port from 1 to 65535")

/** A port to listen on: 0 takes any free one, and `off` opens none. */
export const listenPort = (name: string): Flag.Flag<number | "off"> =>
  parsed<number | "off">(
    name,
    "PORT",
    (text) => (text.trim().toLowerCase() === "off" ? Option.some("off") : parseInteger(text, 0, 65_535)),
    "a port from 1 to 65535, 0 for any free port, or off"
  )

/** The two arguments of a command that is run as `COMMAND HOST PORT`. */
export const address: { readonly host: Argument.Argument<string>; readonly port: Argument.Argument<number> } = {
  host: Argument.String("HOST").pipe(Argument.withDescription("The server's address, such as 127.0.0.1")),
  port: Argument.String("PORT").pipe(
    Argument.withDescription("The server's port"),
    Argument.filterMap(
      (text) => parseInteger(text, 1, 65_535),
      () => "a port from 1 to 65535"
    )
  )
}
