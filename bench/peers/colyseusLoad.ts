/** The RPSLS load through Colyseus's own client. */
import { Client } from "@colyseus/sdk"
import { playRpsls } from "../rpslsLoad.ts"

await playRpsls(async (port, seat) => {
  const room = await new Client(`http://127.0.0.1:${port}`).joinOrCreate("rpsls")
  const say = (move: string): void => room.send("move", move)
  room.onLeave(seat.dropped)
  room.onMessage("lines", (lines: ReadonlyArray<string>) => lines.forEach((line) => seat.hear(line, say)))
})
