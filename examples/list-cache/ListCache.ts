import { GenServer } from "effect-croupier/otp"

type Items = ReadonlyArray<string>

const becomes = (items: Items) => GenServer.reply(items, items)

/** A list that lives in a process. Its client, with these three methods, is inferred. */
export const ListCache = GenServer.make("ListCache", {
  init: (items: Items) => items,
  calls: {
    show: becomes,
    add: (items, item: string) => becomes([...items, item]),
    /** Removes the first that is equal, if any is. */
    remove: (items, item: string) => becomes(items.includes(item) ? items.toSpliced(items.indexOf(item), 1) : items)
  }
})
