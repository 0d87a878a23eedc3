/**
 * An entrant that the tournament starts. Each run of it has a port to itself, by which it is known: so it needs no
 * login, and gains nothing by using another's.
 */
import type { Player } from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import type { Conduct } from "../Conduct.ts"
import type { Child, Ended, Start } from "./children.ts"
import { absent, type Arrival, Contender } from "./Contender.ts"
import * as Door from "./Door.ts"

export interface Setting {
  readonly game: Game.Any
  readonly protocol: Player.Protocol
  readonly capacity: number
  readonly connectMillis: number
  readonly start: Start
  readonly node: Context.Context<Door.Node>
  /** Holds every run. */
  readonly scope: Scope.Scope
  /** The runs that are on their way out. */
  readonly retiring: FiberSet.FiberSet<void, never>
  readonly tell: (news: string) => void
}

interface Run {
  readonly login: string
  readonly child: Child
  readonly bench: Door.Bench
  readonly stop: Effect.Effect<void>
}

const host = "127.0.0.1"
const mostFailedStarts = 3
/** For a program in trouble to print why, or to send the move that shows how late it was. */
const lastWordsMillis = 1000
/** For a program that will not exit by itself to save what it has learnt. */
const farewellMillis = 100

export class Program extends Contender {
  readonly capacity: number
  readonly #command: ReadonlyArray<string>
  readonly #setting: Setting
  /** Between games. */
  readonly #idle: Array<Run> = []
  #failedStarts = 0
  /** Whether it has been seen neither to exit nor to come back after a game. */
  #lingers = false

  constructor(name: string, login: string, command: ReadonlyArray<string>, setting: Setting) {
    super(name, login, setting.tell)
    this.capacity = setting.capacity
    this.#command = command
    this.#setting = setting
  }

  /** Starts it once ahead of the games, so that one that cannot connect keeps no table waiting. */
  readonly rollCall: Effect.Effect<void> = Effect.gen({ self: this }, function* () {
    const run = yield* this.#launch(this.login)
    if (run === undefined) this.withdraw(`it ${this.fault}`)
    else this.#idle.push(run)
  })

  call(login: string, conduct: Conduct): Effect.Effect<Arrival> {
    return Effect.gen({ self: this }, function* () {
      const run = (yield* this.#recall(login)) ?? (yield* this.#launch(login))
      if (run === undefined) {
        if (++this.#failedStarts >= mostFailedStarts)
          this.withdraw(`${mostFailedStarts} times in a row it ${this.fault}`)
        return absent
      }
      this.#failedStarts = 0
      const afterGame = Effect.suspend(() => this.#afterGame(run, conduct))
      const caller = run.bench.take()
      const unused = Effect.sync(() => {
        run.bench.offer(caller)
        this.#idle.push(run)
      })
      return { _tag: "Remote", caller, afterGame, unused } satisfies Arrival
    })
  }

  /** A run that has played before, if it asks for another game. */
  #recall(login: string): Effect.Effect<Run | undefined> {
    return Effect.gen({ self: this }, function* () {
      const index = this.#idle.findIndex((run) => run.login === login)
      if (index === -1) return undefined
      const run = this.#idle.splice(index, 1)[0]!
      const heard = yield* this.#listen(run)
      if (heard === "called") return run
      if (heard === "silent" && !this.#lingers) {
        this.#lingers = true
        this.tell("neither exited nor came back after a game, so it is now restarted for each")
      }
      yield* run.stop
      return undefined
    })
  }

  #launch(login: string): Effect.Effect<Run | undefined> {
    return Effect.gen({ self: this }, function* () {
      const { game, protocol, start, node, connectMillis } = this.#setting
      const scope = yield* Scope.fork(this.#setting.scope)
      const bench = new Door.Bench()
      const port = yield* Door.open({ game, protocol, host, port: 0, onCall: (caller) => bench.offer(caller) }).pipe(
        Scope.provide(scope),
        Effect.provideContext(node),
        Effect.orDie
      )
      const fill = (_: string, key: string): string => (key === "host" ? host : key === "name" ? login : String(port))
      const command = this.#command.map((word) => word.replace(/\{(host|port|native-port|name)\}/g, fill))
      const child = yield* Scope.provide(start(command), scope)
      const run = { login, child, bench, stop: Scope.close(scope, Exit.void) }
      const heard = yield* this.#listen(run)
      if (heard === "called") return run
      yield* run.stop
      const knowsPort = this.#command.some((word) => word.includes("port}"))
      const silence = `did not ask for a seat within ${connectMillis / 1000} s`
      const cause = knowsPort ? "" : " (its command has no {port})"
      const fault =
        heard === "silent" ? silence + cause : heard.how.replace(/^exited.*/, `$& before it asked for a seat${cause}`)
      this.#blame(run, fault)
      return undefined
    })
  }

  #listen({ bench, child }: Run): Effect.Effect<"called" | "silent" | Ended> {
    return Effect.raceFirst(Effect.as(bench.awaitCaller, "called" as const), child.ended).pipe(
      Effect.timeoutOption(this.#setting.connectMillis),
      Effect.map(Option.getOrElse(() => "silent" as const))
    )
  }

  #afterGame(run: Run, conduct: Conduct): Effect.Effect<void> {
    const { forfeit, unanswered } = conduct
    const trouble = unanswered > 0 ? "stopped answering" : forfeit && "hung up"
    if (!trouble && !this.#lingers) return Effect.sync(() => void this.#idle.push(run))
    const retire = Effect.gen({ self: this }, function* () {
      const ended = yield* Effect.timeoutOption(run.child.ended, trouble ? lastWordsMillis : farewellMillis)
      yield* run.stop
      if (!trouble) return
      // One that answered, late or wrongly, did not fail as a program, and its timeout says what it did.
      if (unanswered > 0 && conduct.lapse !== undefined) {
        if (this.fault === undefined) this.lastOutput = run.child.output()
      } else this.#blame(run, `${unanswered === 0 && Option.isSome(ended) ? ended.value.how : trouble} mid-game`)
    })
    return Effect.asVoid(FiberSet.run(this.#setting.retiring, retire))
  }

  #blame({ child }: Run, fault: string): void {
    this.fault = fault
    this.lastOutput = child.output()
  }
}
