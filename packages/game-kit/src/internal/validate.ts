import * as Duration from "effect/Duration"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Any } from "../Game.ts"

const roomOptions = ["clock", "bots", "seats", "level"]
const required = ["setup", "turn", "play", "outcome"] as const
const optional = ["legal", "timeout", "leave", "view", "waiting", "render", "narrate", "imagine"] as const
const settings = [
  "name",
  "title",
  "help",
  "version",
  "players",
  "clock",
  "options",
  "move",
  "events",
  "abandonOnLeave",
  "bots"
]
const maxSeats = 100

/** Whether a text can name a game. */
export const isName = (name: string): boolean => name.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)

function expect(holds: boolean, message: string): asserts holds {
  if (!holds) throw new TypeError(`Game.make: ${message}`)
}

/** Game files are run without being type-checked, so a slip is named here and not in the middle of a match. */
export const validate = (rules: Any["rules"]): void => {
  const { name, players, version = 1, clock, options = {} } = rules
  const fields: ReadonlyArray<string> = [...settings, ...required, ...optional]
  for (const key of Object.keys(rules)) expect(fields.includes(key), `${key} is not one of ${fields.join(", ")}`)
  expect(
    typeof name === "string" && isName(name),
    `name must be up to 64 lower-case letters, digits and hyphens, such as "connect-four"`
  )
  const { min, max } = typeof players === "number" ? { min: players, max: players } : { ...players }
  expect(
    Number.isInteger(min) && Number.isInteger(max) && min >= 1 && min <= max && max <= maxSeats,
    `players must be a number from 1 to ${maxSeats}, or a range such as { min: 2, max: 4 }`
  )
  expect(Number.isInteger(version), "version must be a whole number")
  if (clock !== undefined) {
    const millis = Option.match(Duration.fromInput(clock), { onNone: () => 0, onSome: Duration.toMillis })
    expect(millis >= 1 && millis <= 86_400_000, `clock must be a duration of at most a day, such as "30 seconds"`)
  }
  expect(Schema.isSchema(rules.move), "move must be a Schema that reads a string, such as Game.integer(1, 9)")
  for (const key of required) expect(typeof rules[key] === "function", `${key} must be a function`)
  for (const key of optional) expect(["function", "undefined"].includes(typeof rules[key]), `${key} must be a function`)
  for (const [key, option] of Object.entries(options)) {
    expect(/^[a-z][\w-]*$/i.test(key), `the option "${key}" must be named by one word`)
    expect(!roomOptions.includes(key), `every room already has an option ${key}; choose another name`)
    expect(Schema.isSchema(option?.schema), `the option ${key} must be made by Game.option(schema, default)`)
    const spelt = Option.flatMap(
      Schema.encodeUnknownOption(option.schema)(option.default),
      Schema.decodeUnknownOption(option.schema)
    )
    expect(Option.isSome(spelt), `the default of the option ${key} does not fit its schema`)
  }
}
