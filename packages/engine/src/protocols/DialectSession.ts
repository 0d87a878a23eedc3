/** A connection that speaks one game's own protocol. */
import type { Dialect } from "@croupier/game-kit"
import * as Result from "effect/Result"
import type { Gone } from "../messages.ts"
import type { Wish } from "../player/Member.ts"
import type { Answered } from "../player/Membership.ts"
import { Session, type Setup } from "../player/Session.ts"
import * as Settings from "../room/Settings.ts"
import type { Update } from "../room/Update.ts"
import { sayInDialect } from "./lines.ts"

/** A player who is put out for missing the clock is listened to for this long, to record how late its move was. */
const lateMoveMillis = 1000

export class DialectSession extends Session {
  readonly #dialect: Dialect.Dialect
  readonly #ahead: Array<string> = []
  #missedClocks = 0
  #dismissed = false
  /** Whether it has been left with no other player in its room. */
  #alone = false

  constructor(setup: Setup, dialect: Dialect.Dialect) {
    super(setup, dialect.name, false)
    this.#dialect = dialect
  }

  protected get lingers(): boolean {
    return false
  }

  greet(): void {
    this.say(this.#dialect.greeting)
    if (this.#dialect.login) this.awaitLogin()
    else this.join(this.#wish(null), this.#placed)
  }

  protected line(text: string): void {
    const command = this.#dialect.decode(text)
    if (command._tag === "Move") this.#move(command.text)
    else if (command._tag === "Login") this.#login(command.name)
    else this.#refuse(command.reason)
    if (this.#dismissed) this.hangUp(this.#dismissal)
  }

  protected override proceed(): void {
    const { stay } = this
    if (stay === undefined) return
    if (this.#dismissed) return stay.ask({ _tag: "Leave" }, () => {})
    if (this.#alone) {
      this.#alone = false
      const wish = this.#wish(this.name ?? null)
      return this.regroup(wish, Settings.queued(this.protocol, wish.game, wish.settings), this.#placed)
    }
    if (stay.due !== undefined && this.#ahead.length > 0) {
      const move = this.#ahead[0]!
      stay.ask({ _tag: "Move", move, turn: stay.due }, this.witnessed(move, this.#movedAhead))
    }
  }

  override updated(update: Update): void {
    if (this.#dismissed) return
    const { missedClocks, afterMatch } = this.#dialect
    if (update.timedOut === this.membership!.seat) this.#missedClocks++
    if (update.room) {
      const company = update.room.players.filter((name) => name !== null).length
      this.#alone = afterMatch === "rematch" && update.departed !== undefined && company === 1
    }
    // In a simultaneous game, the lines of a missed clock come only when the others have moved too.
    this.#dismissed = this.#missedClocks >= missedClocks && (update.events.length > 0 || update.ending !== undefined)
    if (!this.#dismissed) return super.updated(update)
    super.updated({ ...update, prompt: undefined, ending: undefined })
    this.hangUpAfter(Math.min(lateMoveMillis, this.engine.clock), this.#dismissal)
  }

  protected tell(update: Update): void {
    sayInDialect(this.log, this.#dialect, update, this.membership!)
  }

  ended({ why, reason }: Gone): void {
    if (why !== "left" && !this.#dismissed) this.hangUp(reason)
  }

  get #dismissal(): string {
    return this.#missedClocks === 1 ? "missed the clock" : `missed ${this.#missedClocks} clocks in a row`
  }

  #wish(name: string | null): Wish {
    const { game, options, afterMatch } = this.#dialect
    const settings = Result.getOrThrow(Settings.read(game, options, this.engine.clock))
    return {
      name,
      game,
      room: undefined,
      settings: { ...settings, afterMatch, exclusive: true },
      protocol: this.protocol
    }
  }

  #login(name: string): void {
    if (this.name !== undefined) return this.#refuse("Already logged in")
    this.cancelHangUp()
    this.join(this.#wish(name), (refused) => {
      if (refused === undefined) this.name = name
      else this.awaitLogin()
      this.#answer(refused)
    })
  }

  #move(move: string): void {
    const { stay } = this
    const { typeAhead } = this.#dialect
    const late = this.noteIfLate()
    if (typeAhead > 0 && !this.#dismissed) {
      if (this.#ahead.push(move) > typeAhead) this.hangUp(`typed more than ${typeAhead} moves ahead`)
    } else if (late) this.#refuse("The clock had run out")
    else if (stay === undefined) this.#refuse(this.name === undefined ? "Not logged in" : "Out of the game")
    else stay.ask({ _tag: "Move", move, turn: undefined }, this.witnessed(move, this.#moved))
  }

  #refuse(reason: string): void {
    this.refuse(this.#dialect.refused, reason)
  }

  #answer(refused: Settings.Refusal | undefined): void {
    if (refused) this.#refuse(refused.reason)
    else this.accept(this.#dialect.accepted)
  }

  readonly #moved: Answered = (refused) => {
    if (refused === undefined) this.#missedClocks = 0
    this.#answer(refused)
  }

  readonly #movedAhead: Answered = (refused) => {
    // The prompt was taken back as the move went out, so the move waits for the next.
    if (refused?.code === "not-your-turn" || refused?.code === "finished") return
    this.#ahead.shift()
    this.#moved(refused)
  }

  /** With no login there is no command to refuse, so the client gets the reason in words. */
  readonly #placed: Answered = (refused) => {
    if (refused === undefined) return
    this.say([refused.reason])
    this.hangUp(refused.reason)
  }
}
