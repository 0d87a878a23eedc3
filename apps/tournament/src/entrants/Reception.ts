/** Enters the programs that connect by themselves, and knows each again by its login. */
import * as Latch from "effect/Latch"
import { house, originalOf } from "../Roster.ts"
import type { Caller } from "./Door.ts"
import { type Setting, WalkIn } from "./WalkIn.ts"

interface Guest {
  readonly walkIn: WalkIn
  /** What it must show in order to return: its password, or else its address. */
  readonly proof: string
}

/** So that a program which tries name after name cannot flood the organiser's terminal. */
const mostRefusalsTold = 50

export class Reception {
  /** Opens when every place is taken. */
  readonly full: Latch.Latch = Latch.makeUnsafe()
  readonly #guests = new Map<string, Guest>()
  readonly #reserved: ReadonlySet<string>
  readonly #setting: Setting
  readonly #told = new Set<string>()
  #places: number

  constructor(places: number, reserved: ReadonlyArray<string>, setting: Setting) {
    this.#places = places
    this.#reserved = new Set([house, ...reserved].map((name) => name.toLowerCase()))
    this.#setting = setting
  }

  /** Takes no new entrant from now on. They come in the order of their logins, whoever was first to connect. */
  close(): Array<WalkIn> {
    this.#places = this.#guests.size
    return [...this.#guests.keys()].toSorted().map((key) => this.#guests.get(key)!.walkIn)
  }

  readonly receive = (caller: Caller): void => {
    const [given = "", ...password] = caller.login!.split("::")
    const name = given.trim().normalize()
    const address = caller.connection.peer.replace(/:\d+$/, "")
    const proof = password.length > 0 ? `password ${password.join("::")}` : `address ${address}`
    const login = name.replaceAll(" ", "_")
    const known = this.#guests.get(login.toLowerCase())
    const objection = known ? objectionToReturn(known, proof) : this.#objectionToEntry(name, login)
    if (objection !== undefined) return this.#refuse(caller, `Refused ${name} from ${address}`, objection)
    if (known) return known.walkIn.admit(caller)

    const walkIn = new WalkIn(name, login, this.#setting)
    walkIn.admit(caller)
    this.#guests.set(login.toLowerCase(), { walkIn, proof })
    this.#setting.tell(`${name} has entered from ${address} (${this.#guests.size} of ${this.#places}).`)
    if (this.#guests.size === this.#places) Latch.openUnsafe(this.full)
  }

  #objectionToEntry(name: string, login: string): string | undefined {
    if (name === "") return "The login has no name ahead of its password"
    const taken = [name, originalOf(login)].some((word) => this.#reserved.has(word.toLowerCase()))
    if (taken) return "Another entrant has that name"
    return this.#guests.size >= this.#places ? "The tournament is full" : undefined
  }

  #refuse(caller: Caller, who: string, reason: string): void {
    caller.refuse(reason)
    const news = `${who}: ${reason}.`
    if (this.#told.has(news) || this.#told.size >= mostRefusalsTold) return
    this.#told.add(news)
    this.#setting.tell(news)
  }
}

const objectionToReturn = ({ walkIn, proof }: Guest, shown: string): string | undefined => {
  if (shown !== proof) return `That name was entered with another ${proof.split(" ")[0]}`
  if (walkIn.withdrawn !== undefined) return `That entrant is withdrawn, since ${walkIn.withdrawn}`
  return walkIn.connected ? "That name is connected already" : undefined
}
