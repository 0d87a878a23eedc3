import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import * as LineClient from "../src/LineClient.ts"
import { fakeStreams, scriptedServer } from "./support.ts"

const converse = Effect.fnUntraced(function* (piped: string, script: ReadonlyArray<string>) {
  const { address, done } = yield* scriptedServer(script)
  const streams = fakeStreams(piped)
  yield* LineClient.run({ ...address, ...streams })
  yield* done
  return streams.text()
})

const ask = "Ingrese su movimiento (1 - 5)"

it.live("prefixes each RPSLS line once, and prints on after its input ends", () =>
  Effect.gen(function* () {
    const script = [
      "S: servidor: Bienvenido jugador 1",
      `S: ${ask}`,
      "C: 1",
      "S: Empate",
      `S: ${ask}`,
      "C: 6",
      "S: Perdiste"
    ]
    expect(yield* converse("1\r\n\r\n 6 ", script)).toBe(
      ["Bienvenido jugador 1", ask, "Empate", ask, "Perdiste"].map((line) => `servidor: ${line}\n`).join("")
    )
  })
)

it.live("upper-cases Love Letter commands but not the login, and tries the next line after an ERROR", () =>
  Effect.gen(function* () {
    const text = yield* converse("login Zoë\nada\nchoose king 2\nguard 2 baron\n", [
      "S: CONNECT",
      "C: LOGIN Zoë",
      "S: NAME ERROR",
      "C: LOGIN ada",
      "S: OK",
      "S: START 1 GUARD",
      "S: YOUR MOVE BARON",
      "C: CHOOSE KING 2",
      "S: ERROR: no such card",
      "C: CHOOSE GUARD 2 BARON",
      "S: SOMETHING NEW"
    ])
    expect(text).toMatch(/ERROR: no such card\nSOMETHING NEW\n$/)
  })
)

it.live("shows a server's control characters instead of obeying them", () =>
  Effect.gen(function* () {
    expect(yield* converse("", ["S: CONNECT", "S: \x1b[2J\x1b]0;x\x07"])).toBe("CONNECT\n\\x1b[2J\\x1b]0;x\\x07\n")
  })
)

it.live("tells a person why a bare ERROR came", () =>
  Effect.gen(function* () {
    const { address } = yield* scriptedServer([
      "S: CONNECT",
      "S: START 1 GUARD",
      "S: YOUR MOVE BARON",
      "C: CHOOSE KING 2",
      "S: ERROR"
    ])
    const terminal = fakeStreams()
    const client = yield* Effect.forkChild(LineClient.run({ ...address, ...terminal }))
    yield* terminal.sees(/BARON 2\|3\|4\|5/)
    yield* terminal.type("king 2\r")
    yield* Fiber.join(client)
    expect(terminal.text()).toMatch(/ERROR\n.*KING.*\n/)
  })
)

it.live("names a greeting that it does not know", () =>
  Effect.gen(function* () {
    expect((yield* Effect.flip(converse("", ["S: 220 mail ready"]))).message).toContain('said "220 mail ready"')
  })
)
