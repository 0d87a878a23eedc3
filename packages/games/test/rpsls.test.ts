import { Bot, Dialect, Match, Random } from "@croupier/game-kit"
import { play } from "@croupier/game-kit/testing"
import { rpsls as game, rpslsDialect as dialect } from "@croupier/games"
import { describe, expect, it } from "vitest"

const prompt = "Ingrese su movimiento (1 - 5)"

/** What each seat is sent for one round on the assignment's port. `null` misses the clock. */
const round = (...values: Array<string | null>) => {
  const inputs = values.map((value, seat) => (value === null ? Match.timeout(seat) : Match.move(seat, value)))
  const steps = play(game, inputs, { options: dialect.options }).steps.slice(1)
  return [0, 1].map((seat) => steps.flatMap((step) => Dialect.lines(dialect, step, seat)))
}

describe("RPSLS", () => {
  it("knows which sign beats which", () => {
    const wins = ["13", "14", "21", "25", "32", "34", "42", "45", "51", "53"]
    for (const first of "12345") {
      for (const second of "12345") {
        const winner = first === second ? null : wins.includes(first + second) ? 0 : 1
        expect(play(game, [first, second]).view(null).last?.winner, first + second).toBe(winner)
      }
    }
  })

  it("is won by most rounds", () => {
    const options = { rounds: "3" }
    expect(play(game, "131121".split(""), { options }).ending).toMatchObject({ winners: [0] })
    expect(play(game, "131112".split(""), { options }).ending).toMatchObject({ winners: [] })
    expect(play(game, "1313".split(""), { options }).ending).toBeNull()
  })

  it("refuses a wrong value on the native protocol, and a second move in one round", () => {
    expect(play(game, []).refusal("6")).toBe("Expected a number from 1 to 5")
    expect(play(game, ["1"]).refusal(Match.move(0, "2"))).toBe("It is not your turn")
  })

  it("shows a waiting move to nobody else", () => {
    const [rock, paper] = [play(game, ["1"]), play(game, ["2"])]
    for (const seat of [1, null])
      expect([rock.view(seat), rock.events(seat)]).toEqual([paper.view(seat), paper.events(seat)])
    expect(rock.view(0).choice).toBe(1)
  })
})

describe("the RPSLS dialect", () => {
  it.each([
    ["1", "3", ["Haz ganado."], ["Perdiste"]],
    ["2", "2", ["Empate"], ["Empate"]],
    ["6", "2", ["Empate"], ["Empate"]],
    ["1", "piedra", ["Empate"], ["Empate"]],
    ["1", null, ["Haz ganado."], ["Tiempo agotado", "Perdiste"]],
    [null, "6", ["Tiempo agotado", "Perdiste"], ["Haz ganado."]],
    [null, null, ["Tiempo agotado", "Empate"], ["Tiempo agotado", "Empate"]]
  ])("answers %s against %s", (first, second, toFirst, toSecond) => {
    expect(round(first, second)).toEqual([
      [...toFirst, prompt],
      [...toSecond, prompt]
    ])
  })

  it("greets, and tells who came and went", () => {
    expect(dialect.seated(0, ["a", null])).toEqual(["Bienvenido jugador 1", "Esperando a jugador 2"])
    expect(dialect.seated(1, ["a", "b"])).toEqual(["Bienvenido jugador 2"])
    expect(dialect.joined(1)).toEqual(["Jugador 2 conectado"])
    expect(dialect.left(0)).toEqual(["Jugador 1 desconectado", "Esperando a jugador 1"])
  })
})

describe("the strong RPSLS bot, told only who won", () => {
  it.each<[string, (round: number) => number]>([
    ["a favourite sign", () => 4],
    ["a cycle", (round) => (round % 5) + 1]
  ])("beats %s", (_, habit) => {
    const tracker = dialect.client.track()
    const random = Random.make("bot")
    tracker.read("servidor: Bienvenido jugador 2")
    for (let index = 0; index < 200; index++) {
      const move = Bot.decide(game, "strong", { ...tracker.sight(), random })
      tracker.wrote(move)
      expect(round(String(habit(index)), move)[1]!.map((line) => tracker.read(line).kind)).toEqual(["news", "prompt"])
    }
    const [theirs, mine] = tracker.sight().view.score
    expect(mine).toBeGreaterThan(2 * theirs)
  })
})
