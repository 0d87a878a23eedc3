/**
 * The soak's clients: they play matches over loopback, answer each prompt at once, and print one line of JSON.
 * Arguments: NATIVE_PORT LOVE_LETTER_PORT MATCHES AT_ONCE.
 */
import type { Protocol } from "@croupier/client"
import { type Game, Random } from "@croupier/game-kit"
import { loveLetter, loveLetterDialect, rpsls, ticTacToe } from "@croupier/games"
import { connect } from "node:net"
import { createInterface } from "node:readline"

export interface Played {
  /** Connections that were closed before their match ended. */
  readonly cutShort: number
  readonly errors: number
  readonly moves: number
}

const [nativePort = 0, loveLetterPort = 0, matches = 0, atOnce = 0] = process.argv.slice(2).map(Number)
const random = Random.quick(Random.make("soak"))
const tally = { cutShort: 0, errors: 0, moves: 0 }

/** `hear` answers true for the line that ends the match. */
const play = (port: number, hear: (line: string, say: (line: string) => void) => boolean): Promise<void> =>
  new Promise((resolve) => {
    const socket = connect({ port, host: "127.0.0.1", noDelay: true })
    const say = (line: string): void => void socket.write(`${line}\n`)
    let ended = false
    let last = ""
    const fault = (kind: "errors" | "cutShort", what: string): void => {
      if (tally[kind]++ < 10) console.error(`On port ${port}: ${what}, after ${last.slice(0, 100)}`)
    }
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => {
        if (line.startsWith("ERROR")) fault("errors", line)
        last = line
        if (ended || !hear(line, say)) return
        ended = true
        socket.end()
      })
    socket.on("close", () => {
      if (!ended) fault("cutShort", "the connection closed")
      resolve()
    })
  })

const pick = (legal: ReadonlyArray<string>): string => {
  tally.moves++
  return random.pick(legal)
}

const playNative = (game: Game.Any, name: string): Promise<void> =>
  play(nativePort, (line, say) => {
    if (line.startsWith("HELLO")) say(`LOGIN ${name}\nJOIN ${game.name}`)
    if (line.startsWith("YOUR MOVE")) say(`MOVE ${pick((JSON.parse(line.slice(10)) as Protocol.Prompt).legal!)}`)
    return line.startsWith("OVER")
  })

const playDialect = (name: string): Promise<void> => {
  const { client } = loveLetterDialect
  const tracker = client.track()
  return play(loveLetterPort, (line, say) => {
    const { kind } = tracker.read(line)
    if (kind === "login" || kind === "prompt") {
      const answer = kind === "login" ? client.login!(name) : client.move(pick(tracker.sight().legal))
      tracker.wrote(answer)
      say(answer)
    }
    return line.startsWith("FINAL RESULTS")
  })
}

/** Of every ten matches. `undefined` is Love Letter on its own port. */
const mix = [undefined, undefined, loveLetter, rpsls, rpsls, rpsls, ticTacToe, ticTacToe, ticTacToe, ticTacToe]

let started = 0
const keepOneInPlay = async (): Promise<void> => {
  while (started < matches) {
    const match = started++
    const game: Game.Any | undefined = mix[match % mix.length]
    const names = Array.from({ length: (game ?? loveLetter).seats.min }, (_, seat) => `p${match}-${seat}`)
    await Promise.all(names.map((name) => (game ? playNative(game, name) : playDialect(name))))
  }
}

await Promise.all(Array.from({ length: atOnce }, keepOneInPlay))
console.log(JSON.stringify(tally satisfies Played))
