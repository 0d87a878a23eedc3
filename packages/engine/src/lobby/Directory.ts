import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import type { Summary } from "../messages.ts"
import type { Places } from "./Lobby.ts"

export class Summaries {
  readonly #rooms = new Map<string, Summary>()
  /** By queue, then by key, in the order in which they began to wait. */
  readonly #vacancies = new Map<string, Map<string, Summary>>()
  #tables = 0
  /** What the Lobby has promised, for its successor to honour. */
  places: Places | undefined = undefined
  /** Called when the number of a room's spectators changes. */
  onSpectators: ((key: string) => void) | undefined = undefined

  get size(): number {
    return this.#rooms.size
  }

  all(): Iterable<Summary> {
    return this.#rooms.values()
  }

  get(key: string): Summary | undefined {
    return this.#rooms.get(key)
  }

  vacancies(queue: string): Iterable<Summary> {
    return this.#vacancies.get(queue)?.values() ?? []
  }

  /** Records a room as it now is, or with no summary that it is gone. */
  announce(key: string, summary: Summary | undefined): void {
    const was = this.#rooms.get(key)?.vacancy ?? null
    if (was !== null && was !== summary?.vacancy) {
      const queue = this.#vacancies.get(was)!
      queue.delete(key)
      if (queue.size === 0) this.#vacancies.delete(was)
    }
    if (summary === undefined) return void this.#rooms.delete(key)
    if (summary.spectators !== (this.#rooms.get(key)?.spectators ?? 0)) this.onSpectators?.(key)
    this.#rooms.set(key, summary)
    if (summary.vacancy === null) return
    this.#vacancies.set(summary.vacancy, (this.#vacancies.get(summary.vacancy) ?? new Map()).set(key, summary))
  }

  /** A name that no room of the game has, and that has not been given out before. */
  newName(game: string): string {
    do this.#tables++
    while (this.#rooms.has(`${game}/table-${this.#tables}`))
    return `table-${this.#tables}`
  }
}

/** What each GameServer has last said of its room. It lives outside the tree, so a Lobby that restarts forgets no table. */
export class Directory extends Context.Service<Directory, Summaries>()("@croupier/engine/Directory") {
  static readonly layer: Layer.Layer<Directory> = Layer.sync(Directory, () => new Summaries())
}
