import { ClientError, hasCode } from "./ClientError.ts"
import { Link, type Push } from "./internal/Link.ts"
import * as Place from "./internal/place.ts"
import type { Listing, Outcome, Prompt, RoomInfo, Seating } from "./Protocol.ts"
import { outside, type Snapshot, type Turn } from "./Snapshot.ts"

export interface ConnectOptions {
  /** Logs in under this name. `login` can do it later. */
  readonly name?: string | undefined
  /** Keeps the seat's token, so that a reload returns to the seat. In a page, pass `sessionStorage`. */
  readonly storage?: Place.SeatStorage | undefined
  /** How long to keep dialling after a drop, in milliseconds. Ten minutes by default; 0 turns resuming off. */
  readonly retryFor?: number | undefined
  /** How long a reply may take before the connection counts as dropped, in milliseconds. 15 s by default. */
  readonly timeout?: number | undefined
  /** Closes the client. */
  readonly signal?: AbortSignal | undefined
}

export interface JoinOptions {
  /** Without one, the lobby seats together those who ask for the same options. */
  readonly room?: string | undefined
  /** Such as `{ clock: "30s", bots: true }`. They count only in the `JOIN` that creates the room. */
  readonly options?: Place.RoomOptions | undefined
}

export interface Listeners<View, Event> {
  /** The snapshot was replaced. */
  change(snapshot: Snapshot<View>): void
  /** Something happened in the game; `text` tells it in words. Events during a drop are not sent again. */
  event(event: Event, text: string | undefined): void
  /** Once for each match. */
  over(outcome: Outcome): void
  /** The node closed the room, or the seat had gone by the time we were connected again. */
  unseated(error: ClientError): void
}

/** The node times a move from writing the prompt and we from reading it, so its verdict can seem a little early. */
const clockSlack = 100

const nothing = (): void => {}

/** A player's or spectator's session with a node, which outlives any one connection. Made by `connect`. */
export class Client<View = unknown, Event = unknown> {
  readonly #address: string
  readonly #options: ConnectOptions
  readonly #listeners: { [Name in keyof Listeners<View, Event>]: Set<Listeners<View, Event>[Name]> } = {
    change: new Set(),
    event: new Set(),
    over: new Set(),
    unseated: new Set()
  }
  #snapshot: Snapshot<View>
  #place: Place.Place | undefined
  #link: Link | undefined
  #redial: ReturnType<typeof setTimeout> | undefined
  #caption: string | undefined
  #lastMatch: string | undefined

  private constructor(address: string, options: ConnectOptions) {
    this.#address = address
    this.#options = options
    this.#place = Place.load(options.storage, this.#storageKey)
    this.#snapshot = { status: "reconnecting", name: options.name ?? this.#place?.name }
  }

  static async open<View, Event>(address: string, options: ConnectOptions): Promise<Client<View, Event>> {
    options.signal?.throwIfAborted()
    const client = new Client<View, Event>(address, options)
    options.signal?.addEventListener("abort", client.close)
    try {
      await client.#dial()
    } catch (error) {
      client.close()
      throw error
    }
    return client
  }

  get snapshot(): Snapshot<View> {
    return this.#snapshot
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Listeners<View, Event>>(name: Name, listener: Listeners<View, Event>[Name]): () => void {
    this.#listeners[name].add(listener)
    return () => void this.#listeners[name].delete(listener)
  }

  /** Calls `listener` now and on each change: a Svelte store, or the first argument of `useSyncExternalStore`. */
  readonly subscribe = (listener: (snapshot: Snapshot<View>) => void): (() => void) => {
    listener(this.#snapshot)
    return this.on("change", listener)
  }

  /** The first snapshot from now on that passes `test`. Rejects if the client closes first. */
  until(test: (snapshot: Snapshot<View>) => unknown): Promise<Snapshot<View>> {
    return new Promise((resolve, reject) => {
      const check = (snapshot: Snapshot<View>): void => {
        if (test(snapshot)) resolve(snapshot)
        else if (snapshot.status === "closed") reject(snapshot.error ?? closedError())
        else return
        stop()
      }
      const stop = this.on("change", check)
      check(this.#snapshot)
    })
  }

  /** Each of our turns with the view at that moment, until the match ends or we are no longer seated. */
  async *turns(): AsyncGenerator<Turn & { readonly view: View }, void> {
    let last: Turn | undefined
    while (true) {
      const { prompt, view } = await this.until(
        (now) => now.outcome || !now.seating || (now.status === "connected" && now.prompt && now.prompt !== last)
      )
      if (prompt === undefined) return
      last = prompt
      yield { ...prompt, view: view as View }
    }
  }

  login(name: string): Promise<void> {
    return this.#retry((link) => link.request(`LOGIN ${name}`, () => this.#update({ name })))
  }

  list(): Promise<Listing> {
    return this.#retry((link) => link.request("LIST", (listing) => listing as Listing))
  }

  /** Rejects with `disconnected` if the connection drops before the reply: asking twice could take two seats. */
  async join(game: string, { room, options }: JoinOptions = {}): Promise<Seating> {
    const command = `JOIN ${Place.roomWords(game, room, options)}`
    return (await this.#enter(await this.#connected(), command)) as Seating
  }

  async watch(game: string, room: string): Promise<void> {
    const command = `WATCH ${Place.roomWords(game, room)}`
    await this.#retry((link) => this.#enter(link, command))
  }

  /** Takes back a seat by the token that `join` gave. */
  async resume(token: string): Promise<Seating> {
    return (await this.#retry((link) => this.#enter(link, `RESUME ${token}`))) as Seating
  }

  /** Resolves once the node has recorded the move. Across drops and restarts it counts once, and in this turn only. */
  async move(move: string | number): Promise<void> {
    const turn = this.#snapshot.prompt?.turn
    if (turn === undefined) return (await this.#connected()).request(`MOVE ${move}`, nothing)
    return this.#retry((link) =>
      link.request(`PLAY ${turn} ${move}`, () => {
        if (this.#snapshot.prompt?.turn === turn) this.#update({ prompt: undefined })
      })
    )
  }

  /** Asks for another match, which begins when every seat has asked. */
  again(): Promise<void> {
    const match = this.#lastMatch
    let sent = false
    return this.#retry(async (link) => {
      if (sent && (this.#lastMatch !== match || this.#snapshot.room?.phase === "playing")) return
      sent = true
      await link.request("AGAIN", () => this.#update({ outcome: undefined }))
    })
  }

  /** Gives the free seats of our named room to bots, which starts the match. */
  async addBots(level?: string): Promise<void> {
    return (await this.#connected()).request(level === undefined ? "BOTS" : `BOTS ${level}`, nothing)
  }

  /** Gives up the seat, or stops watching. */
  async leave(): Promise<void> {
    // Sent even with no seat in sight, since a JOIN may be on its way.
    try {
      await this.#retry((link) => link.request("LEAVE", () => this.#forget()))
    } catch (error) {
      if (!hasCode(error, "not-seated")) throw error
      this.#forget()
    }
  }

  /** Hangs up without leaving, so the node holds the seat for a while. */
  readonly close = (): void => this.#shut(undefined)

  get #storageKey(): string {
    return `croupier ${this.#address}`
  }

  #shut(error: ClientError | undefined): void {
    if (this.#snapshot.status === "closed") return
    clearTimeout(this.#redial)
    this.#options.signal?.removeEventListener("abort", this.close)
    this.#update({ status: "closed", error, prompt: undefined })
    this.#link?.close(error ?? closedError())
  }

  async #connected(): Promise<Link> {
    if (this.#snapshot.status !== "connected") await this.until((now) => now.status === "connected")
    return this.#link as Link
  }

  async #retry<A>(attempt: (link: Link) => Promise<A>): Promise<A> {
    while (true) {
      try {
        return await attempt(await this.#connected())
      } catch (error) {
        if (!hasCode(error, "disconnected") || this.#snapshot.status === "closed") throw error
      }
    }
  }

  async #dial(): Promise<void> {
    const link = new Link(this.#address, this.#options.timeout ?? 15_000, {
      push: (kind, payload) => this.#receive(kind, payload),
      lost: (error) => this.#lost(error)
    })
    this.#link = link
    try {
      await link.ready
      await link.request("DETAILS", nothing)
      if (this.#snapshot.name !== undefined) await link.request(`LOGIN ${this.#snapshot.name}`, nothing)
      if (this.#place !== undefined) await this.#return(link, this.#place)
      if (!link.alive) throw new ClientError("disconnected", "The connection to the node was lost.")
    } catch (error) {
      link.close(error as ClientError)
      throw error
    }
    this.#update({ status: "connected" })
  }

  async #return(link: Link, { token, command }: Place.Place): Promise<void> {
    let refusal: ClientError | undefined
    for (const line of [token && `RESUME ${token}`, command]) {
      if (line === undefined) continue
      try {
        return void (await this.#enter(link, line, command))
      } catch (error) {
        if (!link.alive || hasCode(error, "unavailable")) throw error
        refusal = error as ClientError
      }
    }
    if (refusal !== undefined) this.#emit("unseated", refusal)
    this.#forget()
  }

  #lost(error: ClientError): void {
    if (hasCode(error, "replaced")) return this.#shut(error)
    if (this.#snapshot.status !== "connected") return
    const retryFor = this.#options.retryFor ?? 600_000
    if (retryFor === 0 || hasCode(error, "protocol")) return this.#shut(error)
    this.#redialAfter(50, Date.now() + retryFor)
    this.#update({ status: "reconnecting" })
  }

  #redialAfter(delay: number, giveUpAt: number): void {
    const failed = (error: ClientError): void => {
      if (this.#snapshot.status === "closed") return
      if (Date.now() >= giveUpAt) this.#shut(error)
      else this.#redialAfter(Math.min(delay * 2, 1000), giveUpAt)
    }
    // Jitter keeps a restarted node's clients from all dialling at once.
    this.#redial = setTimeout(() => this.#dial().catch(failed), delay * (0.5 + Math.random()))
  }

  #enter(link: Link, line: string, command?: string): Promise<Seating | undefined> {
    const resuming = line.startsWith("RESUME")
    return link.request(line, (payload) => {
      const seating = payload as Seating | undefined
      const returning = this.#snapshot.status === "reconnecting"
      this.#remember({
        version: 1,
        name: this.#snapshot.name,
        token: seating?.token,
        command: resuming ? command : line
      })
      // On a return the last picture stays up until the node sends the next.
      this.#update(returning ? { seating, prompt: undefined } : { ...outside, seating })
      return seating
    })
  }

  #remember(place: Place.Place | undefined): void {
    this.#place = place
    Place.save(this.#options.storage, this.#storageKey, place)
  }

  #forget(): void {
    this.#remember(undefined)
    this.#update(outside)
  }

  #receive(kind: Push, payload: unknown): void {
    const { prompt, room, seating } = this.#snapshot
    const text = this.#caption
    this.#caption = kind === "TEXT" ? String(payload) : undefined
    switch (kind) {
      case "ROOM":
        return this.#receiveRoom(payload as RoomInfo)
      case "STATE": {
        const missed = prompt !== undefined && Date.now() >= prompt.deadline - clockSlack
        // A game with no waiting view of its own gets a stock one, which is no `View`.
        const stock = room?.phase === "waiting" && (payload as { waiting?: unknown } | null)?.waiting === true
        return this.#update({ view: stock ? undefined : (payload as View), text, prompt: missed ? undefined : prompt })
      }
      case "EVENT":
        return this.#emit("event", payload as Event, text)
      case "YOUR MOVE": {
        const next = payload as Prompt
        return this.#update({ prompt: { ...next, deadline: Date.now() + next.ms }, outcome: undefined })
      }
      case "OVER": {
        const outcome = payload as Outcome
        if (outcome.match === "") {
          this.#emit("unseated", new ClientError("closed", `The node closed the room: ${outcome.reason}`))
          return this.#forget()
        }
        const fresh = outcome.match !== this.#lastMatch
        const askedAgain = !fresh && seating !== undefined && room?.again.includes(seating.seat)
        this.#lastMatch = outcome.match
        this.#update({ prompt: undefined, outcome: askedAgain ? undefined : outcome })
        if (fresh) this.#emit("over", outcome)
      }
    }
  }

  #receiveRoom(room: RoomInfo): void {
    if (room.phase !== "waiting" && this.#place?.token !== undefined && this.#place.command !== undefined) {
      this.#remember({ ...this.#place, command: undefined })
    }
    this.#update(room.phase === "playing" ? { room, outcome: undefined } : { room, prompt: undefined })
  }

  #update(change: Partial<Snapshot<View>>): void {
    this.#snapshot = { ...this.#snapshot, ...change }
    this.#emit("change", this.#snapshot)
  }

  #emit<Name extends keyof Listeners<View, Event>>(
    name: Name,
    ...args: Parameters<Listeners<View, Event>[Name]>
  ): void {
    for (const listener of this.#listeners[name]) {
      try {
        Reflect.apply(listener, undefined, args)
      } catch (error) {
        // As with DOM events: the fault is reported as uncaught, and the lines after it are still read.
        queueMicrotask(() => {
          throw error
        })
      }
    }
  }
}

const closedError = (): ClientError => new ClientError("closed", "The client was closed.")
