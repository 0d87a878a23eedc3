import { Bot, Match, type Random } from "@croupier/game-kit"
import { play } from "@croupier/game-kit/testing"
import { type TicTacToe, ticTacToe as game } from "@croupier/games"
import { describe, expect, it } from "vitest"

const table = { players: ["Felipe", "Renan"] }

describe("Tic Tac Toe", () => {
  it("has the documented STATE, before play starts too", () => {
    expect(JSON.stringify(play(game, ["1"], table).view(null))).toBe(
      `{"board":[null,"x",null,null,null,null,null,null,null],"x":"Felipe","o":"Renan","first":"x","next":"o","finished":false,"winner":null}`
    )
    expect(Match.waitingView(game, ["Felipe", null])).toEqual({ ...play(game, [], table).view(0), o: null })
  })

  it("ends in a win or a draw", () => {
    const won = play(game, ["1", "8", "0", "7", "2"], table)
    expect(won.view(0)).toMatchObject({ finished: true, winner: "x" })
    expect(won.ending?.winners).toEqual([0])
    const drawn = play(game, "012435768".split(""), table)
    expect([drawn.view(0).winner, drawn.ending?.winners]).toEqual(["draw", []])
  })

  it("refuses a cell that is taken or off the board", () => {
    const { refusal } = play(game, ["4"])
    expect(["4", "9", "5"].map(refusal)).toEqual(["Cell 4 is taken", "Expected a whole number from 0 to 8", undefined])
  })

  it("is lost on the clock, abandoned by leaving, and begun by the other player at a rematch", () => {
    const late = play(game, ["4", Match.timeout(1)], table)
    expect([late.view(1).winner, late.ending?.reason]).toEqual(["x", "Renan ran out of time"])
    expect(play(game, ["4", Match.leave(0)]).ending?.status).toBe("abandoned")
    expect(play(game, [], { rematch: 1 })).toMatchObject({ due: [1], state: { first: "o", next: "o" } })
  })

  it.each([0, 1])("has a strong bot that never loses in seat %i, whatever either side picks", (bot) => {
    const seen = new Set<string>()
    const endings = new Set<string | null>()
    const visit = (match: Match.Match<TicTacToe.View>): void => {
      const key = String(match.state.board)
      if (seen.has(key)) return
      seen.add(key)
      if (match.ending) return void endings.add(match.state.winner)
      const seat = Match.due(match)[0]!
      let cells = Match.legal(game, match, seat)!
      const spy = { pick: (items: ReadonlyArray<number>) => ((cells = items.map(String)), items[0]) } as Random.Random
      if (seat === bot) Bot.decide(game, "strong", Bot.sightOf(game, match, seat, [], spy))
      for (const cell of cells)
        visit((Match.apply(game, match, Match.move(seat, cell)) as Match.Step<TicTacToe.View>).match)
    }
    visit(Match.start(game, { seed: "s", ...table }).match)
    expect(endings).toEqual(new Set(["draw", "xo"[bot]]))
  })
})
