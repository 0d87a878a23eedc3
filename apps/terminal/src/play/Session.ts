import { type Client, ClientError, type Protocol, type Snapshot } from "@croupier/client"
import { printable, printableLines } from "@croupier/otp/printable"
import type { Screen } from "../Screen.ts"
import { countdown, describeOutcome, highlight, listOf, reflow, sentence, showMoves, showView } from "./wording.ts"

export interface Options {
  readonly game: Protocol.GameInfo
  /** The command line with which a friend joins. */
  readonly invitation: string | undefined
  /** The level of the bots that `/bots` seats. */
  readonly level: string | undefined
}

const commands = ["help", "board", "bots", "quit"] as const

/** Bots answer within this many milliseconds, so their moves are told together and the board is drawn once. */
const settleTime = 80

const hurryTime = 10_000

/** One person in one room: it draws what changes, and turns what they type into moves. */
export class Session {
  /** Resolves when they leave, and rejects if the seat or the node is lost. */
  readonly ended: Promise<void>
  readonly #client: Client
  readonly #screen: Screen
  readonly #options: Options
  readonly #stops: Array<() => void> = []
  #finish!: (error?: unknown) => void
  #drawn: Snapshot = { status: "connected" }
  #drawnText: string | undefined
  #toldRoom: Protocol.RoomInfo | undefined
  #waitingNote: string | undefined
  #settling: NodeJS.Timeout | undefined
  #busy = false
  #stopped = false

  constructor(client: Client, screen: Screen, options: Options) {
    this.#client = client
    this.#screen = screen
    this.#options = options
    this.ended = new Promise((resolve, reject) => {
      this.#finish = (error) => {
        this.stop()
        if (error === undefined) resolve()
        else reject(error)
      }
    })
    const ticker = setInterval(() => this.#showPrompt(), 200)
    this.#stops.push(
      () => clearInterval(ticker),
      client.on("event", (_, text) => {
        this.#tellRoomNews()
        if (text) screen.print(highlight(text, screen.style))
      }),
      client.on("unseated", ({ code, message }) =>
        this.#finish(new ClientError(code, `Your seat is gone. ${sentence(message)}`))
      ),
      client.on("change", (now) => this.#changed(now))
    )
  }

  /** Starts to read input, once there is a seat to read it for. */
  start(): void {
    this.#screen.listener = {
      input: () => void this.#read(),
      choices: () => [
        ...(this.#client.snapshot.prompt?.legal ?? []).map(printable),
        ...commands.map((name) => `/${name}`)
      ]
    }
    this.#changed(this.#client.snapshot)
  }

  stop(): void {
    this.#stopped = true
    clearTimeout(this.#settling)
    for (const stop of this.#stops.splice(0)) stop()
    this.#screen.listener = undefined
  }

  #changed(now: Snapshot): void {
    if (now.status === "closed") return this.#finish(now.error)
    if (now.prompt || now.outcome || now.status !== this.#drawn.status) return this.#draw()
    this.#settling ??= setTimeout(() => this.#draw(), settleTime)
    this.#showPrompt()
  }

  #draw(): void {
    this.#settling = void clearTimeout(this.#settling)
    const { style } = this.#screen
    const say = (text: string): void => this.#screen.print(text)
    const before = this.#drawn
    const now = (this.#drawn = this.#client.snapshot)
    const prompted = now.prompt !== undefined && now.prompt !== before.prompt

    if (now.status !== before.status) {
      say(
        now.status === "connected" ? style.green("Reconnected.") : style.yellow("The connection dropped. Reconnecting…")
      )
    }
    if (now.status !== "connected") {
      // What the node sends on our return is drawn as one picture, once we are back.
      this.#drawn = { ...before, status: now.status }
      this.#showPrompt()
      return void this.#read()
    }
    this.#tellRoomNews()
    if (
      before.prompt &&
      now.prompt?.turn !== before.prompt.turn &&
      !this.#busy &&
      Date.now() > before.prompt.deadline - 200
    ) {
      say(style.red("Your time ran out."))
    }
    this.#noteWaiting(now)
    if (now.room?.phase !== "waiting" && (now.text !== this.#drawnText || prompted)) this.#showBoard(prompted)
    if (now.outcome && now.outcome.match !== before.outcome?.match) {
      const self = now.seating && now.name
      const { winners, match } = now.outcome
      const paint = winners.length === 0 || !self ? style.yellow : winners.includes(self) ? style.green : style.red
      say(
        `${style.bold(paint(printable(describeOutcome(now.outcome, self))))} ${style.dim(`Match ${printable(match)}`)}`
      )
    }
    this.#showPrompt()
    void this.#read()
  }

  #tellRoomNews(): void {
    const { room, seating } = this.#client.snapshot
    for (const note of roomNews(this.#toldRoom, room, seating?.seat))
      this.#screen.print(this.#screen.style.dim(printable(note)))
    this.#toldRoom = room
  }

  #noteWaiting({ room, seating, outcome }: Snapshot): void {
    const waiting = room !== undefined && room.phase !== "playing" && outcome === undefined
    const free = waiting ? room.players.filter((name) => name === null).length : 0
    const note = free === 0 ? undefined : `Waiting for ${free} more ${free === 1 ? "player" : "players"}.`
    if (note !== undefined && note !== this.#waitingNote) {
      const { invitation } = this.#options
      const first = invitation !== undefined && this.#waitingNote === undefined
      this.#screen.print(first ? `${note} A friend can join with:\n  ${invitation}` : note)
      if (first && seating && this.#screen.typed) this.#screen.print("Or type /bots to give the free seats to bots.")
      if (room?.phase === "waiting") this.#drawnText = undefined
    }
    this.#waitingNote = note
  }

  #showBoard(withMoves: boolean): void {
    const { text, prompt } = this.#client.snapshot
    const { style } = this.#screen
    this.#drawnText = text
    if (text) this.#screen.print(`\n${showView(text, this.#screen)}\n`)
    if (withMoves && prompt?.legal) this.#screen.print(showMoves(prompt.legal, style))
  }

  #showPrompt(): void {
    const { status, prompt, outcome, seating, room } = this.#client.snapshot
    const { style } = this.#screen
    const left = (prompt?.deadline ?? 0) - Date.now()
    this.#screen.setPrompt(
      status !== "connected"
        ? style.dim("reconnecting > ")
        : !seating
          ? style.dim("watching > ")
          : prompt
            ? `${style.bold("Your move")} ${(left < hurryTime ? style.red : style.dim)(countdown(left))} > `
            : outcome
              ? `${style.bold("Play again?")} (y/n) > `
              : style.dim(room?.phase === "over" ? "waiting for the others > " : "waiting > ")
    )
  }

  /** A person's lines are answered at once. Piped ones wait for a prompt, or for the question at the end. */
  async #read(): Promise<void> {
    if (this.#busy || this.#stopped || this.#screen.listener === undefined) return
    const { prompt, outcome, seating, room } = this.#client.snapshot
    if (!this.#screen.typed && !prompt && !outcome) return
    if (this.#screen.exhausted) {
      if (seating && room?.phase === "playing") this.#screen.print("The input has ended, so you leave the game.")
      return this.#finish()
    }
    const line = this.#screen.take()
    if (line === undefined) return
    this.#screen.echo(line)
    this.#busy = true
    try {
      await this.#obey(line)
    } catch (error) {
      if (!(error instanceof ClientError)) return this.#finish(error)
      if (!this.#stopped) this.#explain(error)
    }
    this.#busy = false
    if (this.#settling === undefined && !this.#stopped) this.#changed(this.#client.snapshot)
  }

  async #obey(line: string): Promise<void> {
    const { status, prompt, outcome, seating } = this.#client.snapshot
    const { style, columns } = this.#screen
    const words = line.replace(/\s+/g, " ")
    const lower = words.toLowerCase()
    const listed =
      prompt?.legal?.find((move) => move === words) ?? prompt?.legal?.find((move) => move.toLowerCase() === lower)
    // Where any word may be a move, a command needs its slash.
    const bare = listed === undefined && (prompt === undefined || prompt.legal !== undefined)
    const command =
      lower === "?" ? "help" : lower.startsWith("/") && listed === undefined ? lower.slice(1) : bare ? lower : undefined

    if (command === "quit" || command === "exit") return this.#finish()
    if (command === "board") return this.#showBoard(true)
    if (command === "help") {
      const keys = "Tab completes a move, /board draws the game again, and /quit or Ctrl-C leaves."
      return this.#screen.print(
        `\n${highlight(reflow(this.#options.game.help, columns), style)}\n${style.dim(reflow(keys, columns))}\n`
      )
    }
    if (!seating) return this.#screen.print(style.yellow("You are watching. /quit leaves."))
    if (command === "bots") return this.#client.addBots(this.#options.level)
    if (outcome) {
      if (["y", "yes", "again"].includes(lower)) return this.#client.again()
      if (["n", "no"].includes(lower) || !this.#screen.typed) return this.#finish()
      return this.#screen.print(style.yellow("The match is over: type y to play again, or n to leave."))
    }
    if (prompt) return this.#client.move(listed ?? words)
    this.#screen.print(
      style.yellow(status === "connected" ? "It is not your turn." : "The connection is not back yet.")
    )
  }

  #explain(error: ClientError): void {
    const { style } = this.#screen
    const legal = this.#client.snapshot.prompt?.legal
    this.#screen.print(style.red(printableLines(sentence(error.message))))
    if (legal) this.#screen.print(showMoves(legal, style))
  }
}

/** Who came, went, dropped or asked for a rematch between two states of a room. */
const roomNews = (
  before: Protocol.RoomInfo | undefined,
  now: Protocol.RoomInfo | undefined,
  self: number | undefined
): ReadonlyArray<string> => {
  if (before === undefined || now === undefined || before === now) return []
  const tell = (room: Protocol.RoomInfo, news: string, test: (seat: number) => boolean): ReadonlyArray<string> => {
    const names = room.players.filter((name, seat): name is string => name !== null && seat !== self && test(seat))
    return names.length === 0 ? [] : [`${listOf(names)} ${news}.`]
  }
  const changed = (seat: number): boolean => before.players[seat] !== now.players[seat]
  const gained = (list: "away" | "again", from: Protocol.RoomInfo, to: Protocol.RoomInfo) => (seat: number) =>
    to[list].includes(seat) && !from[list].includes(seat) && !changed(seat) && !to.bots.includes(seat)
  return [
    ...tell(before, "left", changed),
    ...tell(now, "joined", changed),
    ...tell(now, "lost the connection", gained("away", before, now)),
    ...tell(now, "came back", gained("away", now, before)),
    ...tell(now, "would like to play again", gained("again", before, now))
  ]
}
