import { ClientError } from "../ClientError.ts"

/** `sessionStorage` and `localStorage` fit. */
export interface SeatStorage {
  getItem(key: string): string | null
  setItem(key: string, value: string): void
  removeItem(key: string): void
}

/** How to get back to a room: by token if there is one, or else by repeating the command that led there. */
export interface Place {
  readonly version: 1
  readonly name?: string | undefined
  readonly token?: string | undefined
  /** A `WATCH`, or a `JOIN` whose match has not begun: until then a drop frees the seat and voids its token. */
  readonly command?: string | undefined
}

export const load = (storage: SeatStorage | undefined, key: string): Place | undefined => {
  try {
    const place: Place | null = JSON.parse(storage?.getItem(key) ?? "null")
    return place?.version === 1 ? place : undefined
  } catch {
    return undefined
  }
}

export const save = (storage: SeatStorage | undefined, key: string, place: Place | undefined): void => {
  try {
    if (place === undefined) storage?.removeItem(key)
    else storage?.setItem(key, JSON.stringify(place))
  } catch {
    // A browser's storage may be full or forbidden. That costs the seat on a reload, and must not cost it now.
  }
}

export type RoomOptions = Readonly<Record<string, string | number | boolean | undefined>>

const word = (text: string, code: "unknown-game" | "bad-room" | "bad-option", what: string): string => {
  const trimmed = text.trim()
  if (/^[^\s=]+$/.test(trimmed)) return trimmed
  throw new ClientError(code, `${what} is one word with no "=" in it, unlike ${JSON.stringify(text)}.`)
}

const spell = (value: string | number | boolean): string =>
  value === true ? "yes" : value === false ? "no" : `${value}`

/** The words after `JOIN` or `WATCH`. Each is checked, lest a room's name smuggle in an option. */
export const roomWords = (game: string, room: string | undefined, options: RoomOptions = {}): string =>
  [
    word(game, "unknown-game", "A game's name"),
    ...(room === undefined ? [] : [word(room, "bad-room", "A room's name")]),
    ...Object.entries(options).flatMap(([key, value]) =>
      value === undefined
        ? []
        : `${word(key, "bad-option", "An option's name")}=${word(spell(value), "bad-option", "An option's value")}`
    )
  ].join(" ")
