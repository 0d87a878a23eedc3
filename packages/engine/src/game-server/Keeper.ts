/** What a GameServer does with each message: requests, lapses of time, and finding its room in the store. */
import { type Down, type Pid, Timer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import type { Claim } from "../MatchStore.ts"
import type { Attach, Request } from "../messages.ts"
import type { Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"
import { addressOf, refusal } from "../room/Settings.ts"
import { admit, deny, turnAway } from "./admit.ts"
import type { BotMoved } from "./Bots.ts"
import * as decide from "./decide.ts"
import { describeThrown } from "./describeThrown.ts"
import { Ledger, run, type Surroundings, type Work } from "./Ledger.ts"
import { isCurrent, transitionsOf } from "./log.ts"
import { type Attaching, left, parcel } from "./Subscribers.ts"

/** `Lapse`: a held seat's clock or hold may have run out. `Muster`: members have had time to find a new GameServer. */
export interface Alarm {
  readonly _tag: "Lapse" | "Muster"
}

export type Message = Exclude<Request, Attach> | Attaching | BotMoved | Alarm

const musterMillis = 5000
const outageMillis = 1000

export class Keeper {
  /** Absent until the room is found or opened. */
  ledger: Ledger | undefined = undefined
  readonly around: Surroundings
  readonly #self: Pid<Alarm>
  #alarm: { readonly at: number; readonly timer: Timer.Timer } | undefined = undefined
  #mustering: Timer.Timer | undefined = undefined
  #outages = 0

  constructor(around: Surroundings, self: Pid<Alarm>) {
    this.around = around
    this.#self = self
  }

  /** Carries on from the store, if the room is there. */
  load(): Effect.Effect<void> {
    this.#musterAfter(musterMillis)
    return Effect.flatMap(this.around.store.claim(this.around.key), (claim) =>
      claim ? this.#restore(claim) : Effect.void
    )
  }

  handle(message: Message | Down): Work {
    const { ledger } = this
    const { engine, subscribers } = this.around
    if (message._tag === "Attach") return ledger ? admit(this.around, ledger, message) : this.#open(message)
    if (ledger === undefined) return undefined
    const { room } = ledger
    if (message._tag === "Muster") ledger.mustering = false
    if (engine.mode !== "running" && (engine.mode === "stopped" || Room.isResumable(room))) return undefined
    if (room.closed) return message._tag === "Muster" ? ledger.release() : undefined
    const at = engine.now()

    switch (message._tag) {
      case "Command": {
        const subscriber = subscribers.get(message.member)
        if (subscriber === undefined) return undefined
        const { id, command } = message
        if (subscriber.seat === null) {
          subscribers.send(parcel(subscriber, { id, seat: null }, [], left))
          return this.#spectatorLeft(ledger, at)
        }
        const mayStartMatch = command._tag === "Again" || command._tag === "Bots"
        const entry = (mayStartMatch && engine.closedForPlay) || decide.command(room, subscriber.seat, id, command, at)
        return entry && "t" in entry
          ? ledger.commit(entry, { subscriber, id })
          : ledger.answer({ subscriber, id }, entry)
      }
      case "Timeout": {
        const seat = subscribers.get(message.member)?.seat ?? null
        const stands = seat !== null && room.due[seat]?.turn === message.turn && !Room.isPaused(room)
        return stands ? ledger.commit({ t: "timeout", at, seat }) : undefined
      }
      case "BotMoved": {
        const { seat, turn, move } = message
        if (room.due[seat]?.turn !== turn) return undefined
        return ledger.commit(
          move === undefined ? { t: "timeout", at, seat } : { t: "move", at, seat, command: 0, move }
        )
      }
      case "Down":
        return this.#vanished(ledger, message, at)
      case "Lapse":
        return this.#lapse(ledger, at)
      case "Muster":
        return this.#muster(ledger, at)
    }
  }

  /** Keeps the clocks and holds of the seats that have no Player to do so. Call it after each message. */
  setAlarm(): void {
    const at = this.ledger && decide.nextLapse(this.ledger.room)?.at
    if (at === this.#alarm?.at) return
    if (this.#alarm) Timer.cancelUnsafe(this.#alarm.timer)
    else this.#outages = this.around.engine.outages
    this.#alarm = at === undefined ? undefined : this.#ring(at, at - this.around.engine.now())
  }

  #ring(at: number, millis: number): { readonly at: number; readonly timer: Timer.Timer } {
    return { at, timer: Timer.sendAfterUnsafe(this.#self, { _tag: "Lapse" }, Math.max(0, millis)) }
  }

  #lapse(ledger: Ledger, at: number): Work {
    const { engine } = this.around
    const lapse = decide.nextLapse(ledger.room)
    if (lapse === undefined) return undefined
    if (this.#alarm) Timer.cancelUnsafe(this.#alarm.timer)
    if (engine.journal.holding || lapse.at > at) {
      return void (this.#alarm = this.#ring(lapse.at, lapse.at > at ? lapse.at - at : outageMillis))
    }
    this.#alarm = undefined
    if (this.#outages === engine.outages) return ledger.commit({ ...lapse, at })
    // Nobody could resume while the node was reading nothing.
    return ledger.commit({ t: "strand", at, seats: Room.seatsWhere(ledger.room, ({ hold }) => hold !== null) })
  }

  #musterAfter(millis: number): void {
    if (this.#mustering) Timer.cancelUnsafe(this.#mustering)
    this.#mustering = Timer.sendAfterUnsafe(this.#self, { _tag: "Muster" }, millis)
  }

  #muster(ledger: Ledger, at: number): Work {
    const { room } = ledger
    const { subscribers } = this.around
    const missing = Room.seatsWhere(room, ({ id, bot, hold }) => !bot && !hold && !subscribers.get(id))
    if (missing.length === 0) return this.#closeIfDeserted(ledger, at)
    this.#musterAfter(0)
    return ledger.commit(decide.muster(room, missing, at))
  }

  #vanished(ledger: Ledger, { monitor, reason }: Down, at: number): Work {
    const subscriber = this.around.subscribers.watchedBy(monitor)
    if (subscriber === undefined) return undefined
    this.around.subscribers.remove(subscriber.member)
    if (subscriber.relayed && reason !== "normal") {
      ledger.announce()
      return void this.#musterAfter(musterMillis)
    }
    if (subscriber.seat === null) return this.#spectatorLeft(ledger, at)
    return ledger.commit(decide.drop(ledger.room, subscriber.seat, false, at))
  }

  #spectatorLeft(ledger: Ledger, at: number): Work {
    ledger.announce()
    return this.#closeIfDeserted(ledger, at)
  }

  #closeIfDeserted(ledger: Ledger, at: number): Work {
    if (!Room.isDeserted(ledger.room) || this.around.subscribers.hosted) return undefined
    return ledger.commit(decide.close(at, "abandoned", "everyone left"))
  }

  #open(request: Attaching): Work {
    const { around } = this
    const { key, game, engine, store, directory } = around
    const { intent } = request
    if (request.after !== null || !("settings" in intent)) return deny(around, request)
    if (engine.closedForPlay) return turnAway(around, request, engine.closedForPlay)
    if (directory.size >= engine.maxRooms) {
      return turnAway(around, request, refusal("unavailable", `The node is at its limit of ${engine.maxRooms} rooms`))
    }
    return Effect.flatMap(store.create(key), (epoch) => {
      // Another GameServer got there first. The member finds it when this one ends.
      if (epoch === undefined) return Effect.void
      const ledger = (this.ledger = new Ledger(around, epoch, Room.make(game, addressOf(key).room, intent.settings)))
      return run(() => admit(around, ledger, request))
    })
  }

  #restore(claim: Claim): Effect.Effect<void> {
    const { key, game, engine, store, directory, bots } = this.around
    const giveUp = (
      status: "interrupted" | "failed",
      reason: string,
      ...detail: Array<string>
    ): Effect.Effect<void> => {
      directory.announce(key, undefined)
      const released = store.release(key, claim.epoch, { status, winners: [], reason })
      return Effect.andThen(released, Effect.logWarning(`The room ${key} is closed: ${reason}.`, ...detail))
    }
    if (claim.entries.length === 0) return store.release(key, claim.epoch)
    let transitions: Array<Transition>
    try {
      if (!isCurrent(game, claim)) return giveUp("interrupted", "it was recorded under another version of the rules")
      transitions = transitionsOf(game, claim)
    } catch (defect) {
      return giveUp("failed", "the rules no longer accept its moves", describeThrown(defect))
    }
    const ledger = (this.ledger = new Ledger(this.around, claim.epoch, transitions[0]!.room))
    ledger.mustering = !claim.orphaned
    ledger.restore(transitions)
    const { room } = ledger
    const held = claim.inherited ? Room.seatsWhere(room, ({ hold }) => hold !== null) : []
    // Nobody could resume while the room was between nodes.
    if (held.length > 0 && !room.closed) return run(() => ledger.commit({ t: "strand", at: engine.now(), seats: held }))
    if (!claim.orphaned) return bots.prompt(room)
    return room.closed ? ledger.release() : run(() => ledger.commit(decide.afterRestart(room, engine.now())))
  }
}
