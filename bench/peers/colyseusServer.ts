/**
 * RPSLS on Colyseus, with a 2 s deadline per round. Arguments: PORT LOG_FILE.
 * It has no gate between its log and its sockets, so it logs each line afterwards, which is the cheaper order.
 */
import { type Client, Room, Server } from "@colyseus/core"
import { WebSocketTransport } from "@colyseus/ws-transport"
import { createWriteStream } from "node:fs"

const [port, logFile] = process.argv.slice(2)
const log = createWriteStream(logFile!, { flags: "a" })
const prompt = "Ingrese su movimiento (1 - 5)"
const beats: Readonly<Record<string, string>> = { 1: "34", 2: "15", 3: "24", 4: "25", 5: "13" }

const verdict = (mine: string, theirs: string): string =>
  beats[mine]?.includes(theirs) ? "Haz ganado." : beats[theirs]?.includes(mine) ? "Perdiste" : "Empate"

const record = (client: Client, dir: "in" | "out", line: string): void =>
  void log.write(`${JSON.stringify({ at: Date.now(), conn: client.sessionId, dir, line })}\n`)

const say = (client: Client, lines: ReadonlyArray<string>): void => {
  client.send("lines", lines)
  for (const line of lines) record(client, "out", line)
}

class Match extends Room {
  override maxClients = 2
  private moves: Array<string | undefined> = []
  private deadline: NodeJS.Timeout | undefined

  override onCreate(): void {
    // There is no shared state to patch.
    this.patchRate = null
    this.onMessage("move", (client, move: string) => {
      record(client, "in", move)
      this.moves[this.clients.indexOf(client)] = move
      const [first, second] = this.moves
      if (first === undefined || second === undefined) return
      this.openRound([verdict(first, second), verdict(second, first)])
    })
  }

  override onJoin(): void {
    if (this.clients.length === 2) this.openRound(["Jugador 2 conectado", "Bienvenido jugador 2"])
  }

  private openRound(news: ReadonlyArray<string>): void {
    this.clients.forEach((client, seat) => say(client, [news[seat]!, prompt]))
    this.moves = []
    clearTimeout(this.deadline)
    this.deadline = setTimeout(() => void this.disconnect(), 2000)
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false })
server.define("rpsls", Match)
await server.listen(Number(port), "127.0.0.1")
console.log("ready")
