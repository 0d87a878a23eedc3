/** The RPSLS load over TCP, for Croupier and for rpsls_server.exs. */
import { once } from "node:events"
import { connect } from "node:net"
import { playRpsls } from "./rpslsLoad.ts"

await playRpsls((port, seat) => {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true }).setEncoding("utf8")
  const say = (move: string): void => void socket.write(`${move}\n`)
  let partial = ""
  socket.on("error", () => {}).on("close", seat.dropped)
  socket.on("data", (chunk: string) => {
    const lines = (partial + chunk).split("\n")
    partial = lines.pop()!
    for (const line of lines) seat.hear(line, say)
  })
  return once(socket, "data")
})
