import { GenServer, type Pid, Timer } from "@croupier/otp"
import { Journal } from "./Journal.ts"

type Upkeep = { readonly _tag: "Upkeep" }
const upkeep: Upkeep = { _tag: "Upkeep" }

const view = ({ data, segment, condition, backlogBytes }: Journal["Service"]) => ({
  data,
  segment,
  condition,
  backlogBytes
})

/**
 * The journal's process in the tree: `JournalServer.child()`. It drives the upkeep and holds no record, so a kill
 * loses nothing. Its state is what it last saw, for the REPL.
 */
export const JournalServer = GenServer.make("Journal", {
  *init(_: void, self: Pid<Upkeep>) {
    yield* Timer.sendAfter(self, upkeep, 0)
    yield* Timer.sendInterval(self, upkeep, "1 second")
    return view(yield* Journal)
  },
  *info() {
    const journal = yield* Journal
    // Not awaited: the rounds that pass while a sync hangs are how a slow disk is noticed.
    void journal.upkeep()
    return GenServer.next(view(journal))
  }
})
