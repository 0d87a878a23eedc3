/** What the browser remembers. A seat belongs to a tab, so that two tabs can play each other. */
import type { RoomOptions } from "@croupier/client"
import { type Slot, slot } from "../common/storage.ts"
import type { Address } from "./route.ts"

/** A decision to sit at a table. With one, a reload goes straight back to it. */
export interface Ticket {
  readonly name: string
  readonly options: RoomOptions
}

export const savedName: Slot<string> = slot("localStorage", "name")

export const roomSlot = <A>({ game, room }: Address, what: "ticket" | "seat" | "history"): Slot<A> =>
  slot("sessionStorage", `${what}/${game}/${room}`)

export const forget = (address: Address): void => {
  for (const what of ["ticket", "seat", "history"] as const) roomSlot(address, what).write(undefined)
}

const pick = (words: string): string => {
  const all = words.split(" ")
  return all[Math.floor(Math.random() * all.length)]!
}

const digits = (): number => 100 + Math.floor(Math.random() * 900)

export const guestName = (): string => `Guest ${digits()}`

export const freshRoomName = (): string =>
  [
    pick("amber brass cedar coral ebony gilded indigo ivory jade maple olive pearl russet silver velvet walnut"),
    pick("badger crane falcon fox hare heron lark lynx magpie marten otter owl raven stag swan wren"),
    digits()
  ].join("-")
