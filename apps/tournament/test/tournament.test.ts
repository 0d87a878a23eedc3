import { History, Replay, Room, reduce } from "@croupier/engine"
import { Game } from "@croupier/game-kit"
import { dialects, games, loveLetter, rpsls, ticTacToe } from "@croupier/games"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { quote } from "shlex"
import { describe, expect, test } from "vitest"
import { Standings } from "../src/index.ts"
import { example, hold, isRunning, program } from "./support.ts"
import { limit, skippingTime } from "./time.ts"

const checked = async (data: string) => {
  const all = Stream.runCollect(Replay.checkAll({ games, dialects }))
  const verdicts = await Effect.runPromise(Effect.provide(all, History.layer(data)))
  return verdicts
    .filter(({ verdict }) => verdict.status === "right")
    .map(({ match }) => match.id)
    .toSorted()
}

const idsOf = ({ matches }) => matches.map(({ match }) => match).toSorted()

/** By room, the ids and hands with which each of its first four rounds began. */
const deals = async (data: string) => {
  const history = History.ofFolder(data)
  const withEvents = (match) => Effect.map(Stream.runCollect(history.events(match)), (events) => ({ match, events }))
  const matches = await Effect.runPromise(Stream.runCollect(Stream.mapEffect(history.matches(), withEvents)))
  const dealsOf = ({ events }) => {
    let room: Room.Room | undefined
    const entries = events.filter(({ kind }) => kind === "entry")
    const told = entries.flatMap(({ seq, entry }) => {
      const transition = reduce(loveLetter, room, seq, entry)
      room = transition.room
      return transition.step?.events ?? []
    })
    return told.filter(({ event }) => event.type === "dealt").slice(0, 20)
  }
  return Object.fromEntries(matches.map((recorded) => [recorded.match.room, dealsOf(recorded)]))
}

/** Three seats, no rule for leaving, and the highest number wins. */
const highestRules = {
  name: "highest",
  players: 3,
  move: Game.integer(1, 9),
  setup: () => [],
  turn: (said) => said.length,
  legal: () => [1, 2, 3],
  play: (said, number) => [...said, number],
  outcome: (said) => (said.length < 3 ? undefined : Game.win(said.indexOf(Math.max(...said)), "highest"))
}

const highest = (bots = {}) => Game.make({ ...highestRules, bots: { strong: () => 9, ...bots } })

describe("bundled bots", () => {
  test("the same seed gives the same standings, however many tables play at once", async () => {
    const results = async (options) => {
      const { standings } = await hold(loveLetter, ["strong", "random", "random"], { games: 6, ...options })
      return standings.map(({ name, seats, wins, rating }) => ({ name, seats, wins, rating }))
    }
    const first = await results({ parallel: 1 })
    expect(first[0]).toMatchObject({ name: "strong", seats: 12 })
    expect(first.reduce((sum, { wins }) => sum + wins, 0)).toBe(6)
    expect(await results({ parallel: 6 })).toEqual(first)
    expect(await results({ seed: "8" })).not.toEqual(first)
  })

  test("the same seed deals the same cards in every round, whoever plays", async () => {
    const [one, other, unseeded] = [
      await hold(loveLetter, ["strong"], { games: 2 }),
      await hold(loveLetter, ["random"], { games: 2 }),
      await hold(loveLetter, ["random"], { games: 2, seed: undefined })
    ]
    const dealt = await deals(one.data)
    expect(dealt["game-1"]).toHaveLength(20)
    expect(dealt["game-1"]).not.toEqual(dealt["game-2"])
    expect(await deals(other.data)).toEqual(dealt)
    expect(await deals(unseeded.data)).not.toEqual(dealt)
    expect(unseeded.seed).toMatch(/^[0-9a-f]{32}$/)
  })

  test("draws count half, and equal scores share a rank", async () => {
    const { standings } = await hold(ticTacToe, ["strong", "strong"])
    expect(standings).toMatchObject(Array(2).fill({ rank: 1, wins: 0, draws: 4, score: 0.5 }))
  })

  test("a bot that throws forfeits, and says what it threw", async () => {
    const broken = () => {
      throw new Error("no idea")
    }
    const { of } = await hold(highest({ broken }), ["strong", "random", "broken"], { games: 3 })
    expect(of.broken).toMatchObject({ wins: 0, forfeits: 3 })
    expect(of.broken.incidents[0].detail).toContain("no idea")
  })

  test("a game whose rules fail counts for nobody, and the organiser is told why", async () => {
    const setup = () => {
      throw new Error("no deck")
    }
    const news = []
    const game = Game.make({ ...highestRules, setup })
    const report = await hold(game, ["random", "random"], { onNews: (text) => news.push(text) })
    expect(report.matches).toMatchObject(Array(4).fill({ spoilt: "the game's rules failed" }))
    expect(report.standings).toMatchObject(Array(2).fill({ games: 0, forfeits: 0 }))
    expect(news[0]).toContain("Error: no deck")
  })

  test("the organiser is told when the strong bot is only the random one", async () => {
    const news = []
    const game = Game.make({ ...highestRules, view: () => null })
    await hold(game, ["strong", "random"], { games: 1, onNews: (text) => news.push(text) })
    expect(news).toEqual([expect.stringContaining("plays at random")])
  })

  test("stopping keeps the results so far", async () => {
    let stop
    const stopped = new Promise<string>((resolve) => (stop = resolve))
    const report = await hold(loveLetter, ["strong", "random"], {
      games: 10_000,
      parallel: 3,
      stop: Effect.promise(() => stopped),
      onProgress: (played) => played === 5 && stop("enough")
    })
    expect(report.stopped).toBe("enough")
    expect(report.played).toBeGreaterThanOrEqual(5)
    expect(report.played).toBeLessThan(100)
    expect(report.of.strong.wins + report.of.random.wins).toBe(report.played)
  })

  test("names stay text in CSV", async () => {
    const { standings } = await hold(ticTacToe, ["=1+1: strong", '@a,"b";=c: strong'], { games: 1 })
    const csv = Standings.toCsv(standings)
    expect(csv).toMatch(/^rank,name,games,seats,wins,/)
    expect(csv).toContain("\n1,'=1+1,1,1,0,1,0.5,")
    expect(csv).toContain(`\n1,"'@a,""b"";=c",1,`)
  })
})

describe("started programs", () => {
  test("the example, a bundled bot, one that crashes and one that hangs get the right standings", async () => {
    const time = await skippingTime()
    const hang = program(`hang ${time.stall}`)
    const lines = [`example: ${example}`, "strong", `crash: ${program("crash")}`, `hang: ${hang}`]
    const report = await hold(loveLetter, lines, { games: 6, time })
    const { of, standings } = report
    expect(
      standings
        .slice(2)
        .map(({ name }) => name)
        .toSorted()
    ).toEqual(["crash", "hang"])
    expect(of.example.wins + of.strong.wins).toBe(6)
    expect(of.example).toMatchObject({ games: 6, forfeits: 0, timeouts: 0, illegalMoves: 0, fault: null })
    expect(of.example.meanReplyMs).toBeLessThanOrEqual(of.example.maxReplyMs)
    expect(of.crash).toMatchObject({ wins: 0, forfeits: of.crash.seats, timeouts: 0 })
    expect(of.crash.fault).toBe("exited with status 1 mid-game")
    expect(of.crash.lastOutput).toContain("boom")
    expect(of.hang).toMatchObject({
      wins: 0,
      forfeits: of.hang.seats,
      withdrawn: "it made no move in 3 games in a row"
    })
    expect(of.hang.timeouts).toBeLessThan(of.hang.seats)
    expect(of.hang.lastOutput).toContain("thinking")
    expect(await checked(report.data)).toEqual(idsOf(report))
  })

  test("the usual slips get the protocol's treatment, and show", async () => {
    const time = await skippingTime()
    const [stuck, slow] = ["illegal", "slow"].map((quirk) => program(`${quirk} once ${time.stall}`))
    const lines = [`sloppy: ${program("sloppy once")}`, `stuck: ${stuck}`, `slow: ${slow}`]
    const { of } = await hold(loveLetter, [...lines, "random", "random"], {
      games: 2,
      strikes: 1,
      time
    })
    expect(of.sloppy).toMatchObject({ games: 2, forfeits: 0, timeouts: 0 })
    expect(of.stuck).toMatchObject({ timeouts: 1, illegalMoves: 1, forfeits: 2, fault: null })
    expect(of.stuck.incidents.map(({ detail }) => detail)).toEqual([
      "it did not try again after a refused move",
      expect.stringContaining('"CHOOSE JOKER": A move begins with')
    ])
    expect(of.slow).toMatchObject({
      timeouts: 1,
      illegalMoves: 0,
      withdrawn: expect.stringContaining("missed the clock")
    })
    expect(of.slow.incidents[0].detail).toMatch(/^its move came \d+ ms late$/)
  })

  test("one that never connects forfeits, and leaves no child behind", async () => {
    const time = await skippingTime()
    const script = `sleep 600 & echo $$ $!; ${program(`mute ${time.stall}`)}; wait`
    const { of } = await hold(ticTacToe, ["strong", `idle: sh -c ${quote(script)}`], { connectMillis: limit, time })
    expect(of.strong).toMatchObject({ wins: 4, games: 4 })
    expect(of.idle).toMatchObject({
      wins: 0,
      forfeits: 4,
      withdrawn: expect.stringContaining("did not ask for a seat")
    })
    const pids = /^(\d+) (\d+)\n/.exec(of.idle.lastOutput).slice(1).map(Number)
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  })

  test("one that exits at once, or cannot start, forfeits", async () => {
    const { of } = await hold(ticTacToe, ["strong", "gone: sh -c 'sleep 600 & echo $!'", "strnog"], { games: 300 })
    expect(of.strong).toMatchObject({ wins: 200, games: 200 })
    expect(of.gone.fault).toBe("exited with status 0 before it asked for a seat (its command has no {port})")
    expect(of.strnog.fault).toContain("there is no such program")
    expect(of.gone.lastOutput).toMatch(/^\d+\n$/)
    await expect.poll(() => isRunning(Number(of.gone.lastOutput))).toBe(false)
  })

  test.runIf(process.platform === "linux")("a child in a session of its own is ended too", async () => {
    const time = await skippingTime()
    const script = `setsid sleep 600 & echo $!; ${program(`mute ${time.stall}`)} >/dev/null; wait`
    const { of } = await hold(ticTacToe, ["strong", `idle: sh -c ${quote(script)}`], { connectMillis: limit, time })
    expect(of.idle.lastOutput).toMatch(/^\d+\n/)
    await expect.poll(() => isRunning(Number.parseInt(of.idle.lastOutput))).toBe(false)
  })

  test("the rest go on where a departure would end the game", async () => {
    const { of } = await hold(highest(), ["strong", "random", "false"], { games: 3 })
    expect([of.strong.wins, of.random.wins, of.false.forfeits]).toEqual([3, 0, 3])
  })

  test("on RPSLS's protocol a program is known by its port, and a wrong value is illegal", async () => {
    const lines = [`rock: ${program()}`, `nine: ${program("illegal once")}`]
    const report = await hold(rpsls, lines, { games: 2, options: { rounds: "5" } })
    expect(report.of.rock).toMatchObject({ draws: 2, illegalMoves: 0 })
    expect(report.of.nine).toMatchObject({ draws: 2, illegalMoves: 10 })
    expect(await checked(report.data)).toEqual(idsOf(report))
  })

  test("a silent seat is put out where the rules would wait for it in every round", async () => {
    const lines = ["random", `hang: ${program("hang game=rpsls", "{name}", "{native-port}")}`]
    const { of } = await hold(rpsls, lines, { games: 1, options: { rounds: "1000", clock: "20ms" } })
    expect(of.hang).toMatchObject({ forfeits: 1 })
    expect(of.hang.timeouts).toBeLessThan(100)
    expect(of.random.wins).toBe(1)
  })

  test("on the native protocol it may JOIN, say AGAIN or exit, and another's login gains it nothing", async () => {
    const native = (quirk) => `${quirk}: ${program(`game=tic-tac-toe ${quirk}`, "strong")}`
    const report = await hold(ticTacToe, ["strong", native("join"), native("again"), native("once")], { games: 8 })
    expect(report.standings).toMatchObject(Array(4).fill({ games: 4, forfeits: 0, timeouts: 0, fault: null }))
    const recorded = await Effect.runPromise(Stream.runCollect(History.ofFolder(report.data).matches()))
    expect(recorded.map(({ players }) => players)).toEqual(report.matches.map(({ players }) => players))
    expect(await checked(report.data)).toEqual(idsOf(report))
  })

  test("one that neither exits nor comes back is waited for once", async () => {
    const news = []
    const lines = ["random", `idle: ${program("game=tic-tac-toe linger")}`]
    const time = await skippingTime()
    const { of } = await hold(ticTacToe, lines, {
      connectMillis: limit,
      time,
      onProgress: (played) => (time.hurried = played === 1),
      onNews: (text) => {
        time.hurried = false
        news.push(text)
      }
    })
    expect(of.idle).toMatchObject({ games: 4, forfeits: 0 })
    expect(news).toEqual([expect.stringContaining("now restarted for each")])
  })
})
