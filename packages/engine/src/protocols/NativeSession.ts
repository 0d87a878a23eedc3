/** A connection that speaks the native protocol, which every game has for nothing. */
import { Protocol } from "@croupier/client"
import type { Game } from "@croupier/game-kit"
import { printable } from "@croupier/otp/printable"
import * as Result from "effect/Result"
import { listing } from "../listing.ts"
import type { Command, Gone } from "../messages.ts"
import type { Answered } from "../player/Membership.ts"
import { Session, type Setup } from "../player/Session.ts"
import { read, readLevel, type Refusal, refusal } from "../room/Settings.ts"
import type { Update } from "../room/Update.ts"
import { type NativeCommand, parseCommand } from "./commands.ts"
import { sayNative } from "./lines.ts"

const ok = ["OK"]
const notSeated = refusal("not-seated", "JOIN a room first")

export const errorLine = ({ code, reason }: Refusal): string => `ERROR ${code} ${printable(reason)}`

export class NativeSession extends Session {
  #details = false
  /** Whether the last thing that it heard of its room was the end of a match. */
  #toldOver = false
  /** Whether its room was closed around it. It cannot know, so it may still say `LEAVE`. */
  #evicted = false
  #joined: Extract<NativeCommand, { verb: "JOIN" }> | undefined = undefined

  constructor(setup: Setup) {
    super(setup, "native", true)
  }

  /** A front end that asks for details also resumes by itself, as after a reload on the page of results. */
  protected get lingers(): boolean {
    return this.#details
  }

  greet(): void {
    this.say([Protocol.greeting])
    this.awaitLogin()
  }

  protected line(text: string, wellFormed: boolean): void {
    if (!wellFormed) return this.#answer(refusal("bad-command", "The line is not UTF-8"))
    const command = parseCommand(text)
    const refused = Result.isFailure(command) ? command.failure : this.#obey(command.success)
    if (refused) this.#answer(refused)
  }

  override updated(update: Update): void {
    const { seat } = this.membership!
    if (seat !== null) this.name ??= update.room?.players[seat] ?? undefined
    if (update.began !== undefined) this.#toldOver = false
    if (update.ending) this.#toldOver = true
    if (update.prompt) this.forgetMissedClock()
    super.updated(update)
  }

  protected tell(update: Update): void {
    sayNative(this.log, this.game!, update, this.membership!, this.#details)
  }

  ended({ why, reason }: Gone): void {
    if (why === "replaced") {
      if (this.#details) this.say([errorLine(refusal("replaced", "The seat was resumed on another connection"))])
      return this.hangUp(reason)
    }
    this.#evicted = why === "closed"
    if (this.membership!.seat === null) return
    if (why === "closed" && !this.#toldOver) {
      this.say([`OVER ${JSON.stringify({ match: "", winners: [], reason } satisfies Protocol.Outcome)}`])
    }
    this.leaveMatch()
  }

  /** Gives the refusal, if it is known without asking a room. */
  #obey(command: NativeCommand): Refusal | void {
    switch (command.verb) {
      case "MOVE":
        this.noteIfLate()
        return this.#askAsSeat({ _tag: "Move", move: command.move, turn: command.turn })
      case "AGAIN":
        // An usher's room closes after its match, and the usher has the next.
        if (this.#joined && this.#evicted && !this.stay) return this.#goToRoom(this.#joined)
        return this.#askAsSeat({ _tag: "Again" })
      case "BOTS": {
        if (this.game === undefined) return notSeated
        const level = readLevel(this.game, command.level)
        return Result.isFailure(level) ? level.failure : this.#askAsSeat({ _tag: "Bots", level: level.success })
      }
      case "LEAVE":
        return this.#leave()
      case "DETAILS":
        this.#details = true
        return this.accept(ok)
      case "LIST":
        return this.errand(this.rooms.list, (rooms) => {
          this.accept([`OK ${JSON.stringify(listing(this.engine.games.values(), Result.getOrThrow(rooms)))}`])
          if (!this.membership?.overdue) this.connection.throttle()
        })
      case "LOGIN":
        if (this.name !== undefined) return refusal("already-logged-in", `You are logged in as ${this.name}`)
        this.name = command.name
        this.cancelHangUp()
        return this.accept(ok)
      default:
        return this.stay ? refusal("already-seated", "LEAVE your room first") : this.#goToRoom(command)
    }
  }

  #goToRoom(command: Extract<NativeCommand, { verb: "JOIN" | "WATCH" | "RESUME" }>): Refusal | void {
    const seated: Answered = (refused) => this.#seated(refused)
    this.#toldOver = false
    if (command.verb === "RESUME") return this.resume(command.token, seated)
    const { name, engine } = this
    if (name === undefined && command.verb === "JOIN") return refusal("not-logged-in", "LOGIN first")
    const game: Game.Any | undefined = engine.games.get(command.game)
    if (game === undefined) return refusal("unknown-game", `The games are ${[...engine.games.keys()].join(", ")}`)
    if (command.verb === "WATCH")
      return this.enter(game, command.room, { _tag: "Watch" }, (refused) => this.#watching(refused))
    const settings = read(game, command.options, engine.clock)
    if (Result.isFailure(settings)) return settings.failure
    if (this.ushered) this.#joined = command
    this.join({ name: name!, game, room: command.room, settings: settings.success, protocol: this.protocol }, seated)
  }

  #leave(): Refusal | void {
    if (this.stay) return this.stay.ask({ _tag: "Leave" }, this.#answer)
    if (!this.#evicted) return refusal("not-seated", "You are in no room")
    this.#evicted = false
    this.accept(ok)
  }

  #askAsSeat(command: Command): Refusal | void {
    const { stay } = this
    if (stay === undefined && this.#evicted) return refusal("finished", "The room is closed")
    if (stay === undefined || stay.seat === null) return notSeated
    stay.ask(command, command._tag === "Move" ? this.witnessed(command.move, this.#answer) : this.#answer)
  }

  readonly #answer: Answered = (refused) => {
    if (refused) this.refuse([errorLine(refused)], refused.reason)
    else this.accept(ok)
  }

  #watching(refused: Refusal | undefined): void {
    if (refused === undefined) this.cancelHangUp()
    this.#answer(refused)
  }

  #seated(refused: Refusal | undefined): void {
    if (refused) return this.#answer(refused)
    const { address, seat } = this.membership!
    this.cancelHangUp()
    this.accept([
      `OK ${JSON.stringify({ room: address.room, seat: seat!, token: this.token! } satisfies Protocol.Seating)}`
    ])
  }
}
