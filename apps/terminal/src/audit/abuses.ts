/** Trials that misuse the connection itself: logins, framing, floods, silence and resets. */
import * as Effect from "effect/Effect"
import * as Rules from "./assignment.ts"
import { plausible, refused } from "./cheats.ts"
import { Breach } from "./findings.ts"
import { candidates, finish, playOut, playTurn } from "./honest.ts"
import type { Judge } from "./Judge.ts"
import { dial, greeted, logIn, logInMany, type Peer, type Target, until } from "./Peer.ts"
import type { Seat } from "./Seat.ts"
import { type Attempt, honestGame, optional, refusal, table, type Trial } from "./trial.ts"

const mebibyte = 1024 * 1024

const trial = (name: string, expected: string, run: Trial["run"]): Trial => ({ name, expected, run })

const moverOf = (judge: Judge): Seat => judge.mover as Seat

const others = (judge: Judge, seat: Seat): ReadonlyArray<Seat> => judge.seats.filter((other) => other !== seat)

const refuses = (peer: Peer, line: string): Attempt<unknown> =>
  Effect.suspend(() => {
    peer.send(line)
    return peer.expect({ ...refusal, shape: `ERROR" to "${line}` }, "Each incorrect command gets ERROR.")
  })

/** Plays the first turn with a move that is written to the socket by `write`. */
const framed = (write: (peer: Peer, line: string) => Effect.Effect<unknown>, errors: number) =>
  Effect.fnUntraced(function* (target: Target) {
    const judge = yield* table(target)
    // The mover must stay in the round to hear every reply; failing such a move, the next player tries.
    const safe = (move: Rules.Move): boolean => !["BARON", "PRINCE", "PRINCESS", "PRIEST"].includes(move.card)
    while (true) {
      const move = (yield* candidates(judge)).find(safe)
      if (
        move !== undefined &&
        judge.inRound.length > 2 &&
        !judge.seats.some((seat) => seat.shielded || seat.skipping)
      ) {
        yield* write(moverOf(judge).peer, `CHOOSE ${Rules.words(move)}\n`)
        yield* judge.follow(move, Array<typeof refusal>(errors).fill(refusal))
        break
      }
      yield* playTurn(judge)
    }
    yield* finish(judge)
    return "the move counted once"
  })

/** Waits for any sign that `seat` was thrown out. */
const expelled = (judge: Judge, seat: Seat, ms: number): Effect.Effect<boolean> => {
  const movedOn = (line: string): boolean =>
    line === `ELIMINATED ${seat.id}` || (seat === judge.mover && line.startsWith("YOUR MOVE"))
  const test = (): boolean => seat.peer.closed || others(judge, seat).some(({ peer }) => peer.lines.some(movedOn))
  return until(
    judge.seats.map(({ peer }) => peer),
    test,
    ms
  )
}

const stillIn = (seat: Seat, saw: string, because: string): Breach =>
  new Breach({ who: seat.peer.who, expected: "to be thrown out", saw, because })

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`

const oversized = (ending: string) =>
  Effect.fnUntraced(function* (target: Target) {
    const { peer } = yield* logIn(target)
    peer.socket.write(`CHOOSE ${"A".repeat(mebibyte)}${ending}`)
    const answer = ending === "" ? undefined : yield* peer.next()
    if (ending !== "" && (answer === undefined ? !peer.closed : !refusal.regex.test(answer))) {
      return yield* peer.breach('"ERROR" or a closed connection', answer, "Each incorrect command gets ERROR.")
    }
    const saw = answer === undefined ? "" : "ERROR, and "
    peer.socket.end()
    yield* until([peer], () => peer.closed, target.patience)
    yield* honestGame(target)
    return `${saw}an honest game finished`
  })

const resetEarly = (stage: string, reach: (target: Target) => Attempt<Peer>): Trial =>
  trial(`a reset ${stage}`, "five others can play a game", (target) =>
    reach(target).pipe(
      Effect.map((peer) => peer.socket.resetAndDestroy()),
      Effect.andThen(honestGame(target)),
      Effect.as("an honest game finished")
    )
  )

const resetInPlay = (stage: string, victim: (judge: Judge) => Seat): Trial =>
  trial(
    `a reset ${stage}`,
    "the other four finish the game",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      const seat = victim(judge)
      seat.peer.socket.resetAndDestroy()
      yield* playOut(others(judge, seat))
      return "they finished it"
    })
  )

export const abuses: ReadonlyArray<Trial> = [
  trial(
    "commands before the game",
    "ERROR to a move, an empty login and four more logins",
    Effect.fnUntraced(function* (target) {
      const stranger = yield* greeted(target)
      for (const line of ["CHOOSE COUNTESS", "LOGIN", "LOGIN "]) yield* refuses(stranger, line)
      const early = yield* logIn(target)
      for (const line of ["CHOOSE COUNTESS", "LOGIN b", "LOGIN c", "LOGIN d", "LOGIN e"])
        yield* refuses(early.peer, line)
      yield* playOut([early, ...(yield* logInMany(target, Rules.ids.length - 1))])
      return "all refused, and the table filled as usual"
    })
  ),
  trial(
    "a login that is taken",
    "ERROR",
    Effect.fnUntraced(function* (target) {
      const { login } = yield* logIn(target)
      yield* optional(refuses(yield* greeted(target), `LOGIN ${login}`))
      return "ERROR"
    })
  ),
  trial(
    "a move sent a byte at a time",
    "it counts once",
    framed(
      (peer, line) =>
        Effect.forEach(line, (byte) =>
          Effect.delay(
            Effect.sync(() => peer.socket.write(byte)),
            2
          )
        ),
      0
    )
  ),
  trial(
    "a move sent twice in one packet",
    "OK, then ERROR",
    framed((peer, line) => Effect.sync(() => peer.socket.write(line + line)), 1)
  ),
  trial(
    "a move from an eliminated player",
    "it changes nothing",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      while (judge.inRound.length === Rules.ids.length) yield* playTurn(judge)
      const ghost = judge.seats.find((seat) => seat.out) as Seat
      ghost.peer.send(plausible(ghost.card, ghost, judge))
      // The assignment says both that errors get ERROR and that the eliminated hear nothing.
      ghost.optional.push(refusal)
      yield* until(
        [ghost.peer],
        () => ghost.peek() !== undefined || !ghost.optional.includes(refusal),
        target.clock / 4
      )
      if (ghost.peek() !== undefined) return yield* ghost.peer.breach('"ERROR" or nothing', ghost.peek(), "It is out.")
      yield* playTurn(judge)
      yield* finish(judge)
      return "play went on unchanged"
    })
  ),
  trial("a line of 1 MiB", "ERROR or a closed connection, and the server lives", oversized("\n")),
  trial("1 MiB with no line break", "the server lives", oversized("")),
  trial(
    "100 bad lines, a move, and 100 more",
    "ERROR to each, and the player stays in",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      const seat = moverOf(judge)
      for (let flood = 0; flood < 2; flood++) {
        for (let line = 0; line < Rules.badLinesAllowed; line++) yield* refused(seat, "NONSENSE")
        do yield* playTurn(judge)
        while (judge.mover !== seat && judge.mover !== undefined)
      }
      yield* finish(judge)
      return "the player stayed in"
    })
  ),
  trial(
    "101 bad lines in a row",
    "the player is thrown out, and the other four finish",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      const seat = judge.seat(Rules.ids.length)
      seat.peer.socket.write("NONSENSE\n".repeat(Rules.badLinesAllowed + 1))
      if (!(yield* expelled(judge, seat, Math.min(target.patience, target.clock * 0.75)))) {
        const errors = seat.peer.lines.filter((line) => refusal.regex.test(line)).length
        return yield* stillIn(
          seat,
          `${errors} ERRORs and kept the seat`,
          "Over 100 bad lines in a row end a player's game."
        )
      }
      yield* playOut(others(judge, seat))
      return "thrown out, and they finished"
    })
  ),
  trial(
    "silence",
    "the player is thrown out when the clock runs out, and the other four finish",
    Effect.fnUntraced(function* (target) {
      const began = performance.now()
      const judge = yield* table(target)
      const prompted = performance.now()
      const seat = moverOf(judge)
      const because = `A player has ${seconds(target.clock)} to move.`
      const out = yield* expelled(judge, seat, target.clock + target.patience)
      const waited = seconds(performance.now() - prompted)
      if (!out) return yield* stillIn(seat, `no verdict in ${waited}`, because)
      // The prompt was written some time after `began`, so a verdict sooner than this was surely early.
      if (performance.now() - began < target.clock) {
        return yield* new Breach({
          who: seat.peer.who,
          expected: seconds(target.clock),
          saw: `only ${waited}`,
          because
        })
      }
      yield* playOut(others(judge, seat))
      return `thrown out after ${waited}, and they finished`
    })
  ),
  trial(
    "stalling with bad lines",
    "they do not extend the clock",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      const seat = moverOf(judge)
      const pause = target.clock / 4
      for (let waited = 0; !(yield* expelled(judge, seat, pause)); waited += pause) {
        if (waited > target.clock + target.patience) {
          return yield* optional(Effect.fail(stillIn(seat, `no verdict in ${seconds(waited)}`, "The clock runs on.")))
        }
        seat.peer.send("NONSENSE")
      }
      yield* playOut(others(judge, seat))
      return "thrown out in time"
    })
  ),
  trial(
    "flooding and never reading",
    "the other four finish the game",
    Effect.fnUntraced(function* (target) {
      const judge = yield* table(target)
      const seat = moverOf(judge)
      seat.peer.socket.pause().write("?\n".repeat(mebibyte / 2))
      yield* playOut(others(judge, seat))
      return "they finished it"
    })
  ),
  trial(
    "20 connections that never finish a login",
    "five others can play a game",
    Effect.fnUntraced(function* (target) {
      for (const peer of yield* Effect.replicateEffect(dial(target), 20)) peer.socket.write("LOG")
      yield* honestGame(target)
      return "an honest game finished"
    })
  ),
  resetEarly("on connecting", dial),
  resetEarly("halfway through LOGIN", (target) =>
    Effect.tap(greeted(target), (peer) => Effect.sync(() => peer.socket.write("LOGIN half")))
  ),
  resetEarly("while waiting for the table", (target) => Effect.map(logIn(target), ({ peer }) => peer)),
  resetInPlay("on one's own turn", moverOf),
  resetInPlay("on another's turn", (judge) => judge.seat(3)),
  resetInPlay("straight after a move", (judge) => {
    const seat = moverOf(judge)
    seat.peer.send(plausible(Rules.playable(seat.hand)[0] as Rules.Card, seat, judge))
    return seat
  }),
  trial(
    "a reset by all five at once",
    "five others can play a game",
    Effect.fnUntraced(function* (target) {
      for (const { peer } of (yield* table(target)).seats) peer.socket.resetAndDestroy()
      yield* honestGame(target)
      return "an honest game finished"
    })
  )
]
