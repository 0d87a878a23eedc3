// A student's program: node entrant.mjs PORT LOGIN [QUIRK...]. It speaks whichever protocol greets it.
import { once } from "node:events"
import { connect } from "node:net"
import { createInterface } from "node:readline"

const [port, login, ...quirks] = process.argv.slice(2)
const has = (quirk) => quirks.includes(quirk)
const valueOf = (name) => quirks.find((quirk) => quirk.startsWith(`${name}=`))?.split("=")[1]
const game = valueOf("game")

/** Has the test skip past the time limit. */
const stall = async () => valueOf("stall") && once(connect(Number(valueOf("stall")), "127.0.0.1").resume(), "close")

const play = async () => {
  const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true }).on("error", () => process.exit())
  const say = (line) => socket.write(line + (has("sloppy") ? " \r\n\n" : "\n"))
  let hand = []
  let untried = []
  let moving = false

  const turn = (move) => {
    if (has("crash")) throw new Error("\x1b[2Jboom")
    if (has("hang")) console.log("thinking")
    if (has("hang") || has("slow")) stall().then(() => has("slow") && move())
    else move()
  }
  // It does not follow who is in the round: it tries each target until one is accepted.
  const tryNext = () => say(`CHOOSE ${(moving = untried.shift())}`)
  const movesOf = (card) =>
    ["HANDMAIDEN", "COUNTESS", "PRINCESS"].includes(card)
      ? [card]
      : [1, 2, 3, 4, 5].map((id) => (card === "GUARD" ? `GUARD ${id} BARON` : `${card} ${id}`))

  for await (const line of createInterface({ input: socket })) {
    const [word, second, third] = line.split(" ")
    if (word === "CONNECT" || word === "HELLO") say(`LOGIN ${login}`)
    if (word === "HELLO") say(`JOIN ${game}`)
    if (word === "Ingrese") turn(() => say(has("illegal") ? "9" : "1"))
    if (word === "START") hand = [third]
    if (word === "NEW") hand = [third]
    if (word === "TRADE") hand = [second]
    if (word === "OK" && moving) hand.splice(hand.indexOf(moving.split(" ")[0]), 1)
    if (word === "OK") moving = false
    if (word === "ERROR" && moving && !has("slow")) tryNext()
    else if (word === "ERROR" && has("illegal")) stall()
    if (word === "YOUR" && game) turn(() => say(`MOVE ${JSON.parse(line.slice(10)).legal[0]}`))
    if (word === "YOUR" && !game) {
      hand.push(third)
      untried = hand.flatMap(movesOf)
      turn(has("illegal") ? () => say("CHOOSE JOKER") : tryNext)
    }
    if (word === "OVER" && has("once")) break
    if (word === "OVER" && !has("linger")) say(has("again") ? "AGAIN" : `JOIN ${game}`)
  }
  socket.destroy()
}

console.log(`pid ${process.pid}`)
if (has("mute")) await stall()
else
  do await play()
  while (!has("once"))
