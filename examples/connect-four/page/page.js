// A front end of one's own, with no build step:
//   croupier start --game examples/connect-four/game.ts --static examples/connect-four/page
// With a bundler, import from "effect-croupier/client" instead.
import { connect } from "./croupier/client.js"

const colours = ["red", "yellow"]
const [status, board, again] = ["status", "board", "again"].map((id) => document.getElementById(id))
const complain = (error) => (status.textContent = error.message)

const headline = ({ status: connection, error, room, seating, prompt, outcome, name }) => {
  if (connection !== "connected") return error?.message ?? "Reconnecting…"
  if (outcome?.winners.length === 0) return "A draw."
  if (outcome) return outcome.winners.includes(name) ? "You win!" : `${outcome.winners[0]} wins.`
  if (prompt) return `Your move. You are ${colours[seating.seat]}.`
  return room?.phase === "playing" ? "Their move." : "Waiting for the other player."
}

const play = async () => {
  const room = new URLSearchParams(location.search).get("room") ?? undefined
  const name = (sessionStorage.name ??= `Player ${Math.floor(Math.random() * 10_000)}`)
  // With the seat in sessionStorage, a reload comes back to it.
  const client = await connect("ws", { name, storage: sessionStorage })

  const columns = ["1", "2", "3", "4", "5", "6", "7"].map((move) => {
    const button = board.appendChild(document.createElement("button"))
    button.value = move
    button.append(...Array.from({ length: 6 }, () => document.createElement("span")))
    button.onclick = () => button.ariaDisabled === "false" && client.move(move).catch(complain)
    return button
  })
  again.onclick = () => client.again().catch(complain)

  client.subscribe((snapshot) => {
    status.textContent = headline(snapshot)
    again.hidden = !snapshot.outcome
    columns.forEach((button, x) => {
      const discs = snapshot.view?.stacks[x].map((seat) => colours[seat]) ?? []
      button.ariaLabel = `Column ${button.value}: ${discs.join(", ") || "empty"}`
      button.ariaDisabled = String(!snapshot.prompt?.legal.includes(button.value))
      for (const [y, hole] of [...button.children].entries()) hole.className = discs[y] ?? ""
    })
  })
  client.on("unseated", complain)

  if (client.snapshot.seating && room && client.snapshot.seating.room !== room) await client.leave()
  if (!client.snapshot.seating) await client.join("connect-four", { room, options: { bots: !room } })
}

play().catch(complain)
