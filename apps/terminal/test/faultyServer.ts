import { Effect } from "effect"
import { createHash } from "node:crypto"
import { once } from "node:events"
import { createServer, type Socket } from "node:net"
import { createInterface } from "node:readline"

/** A Love Letter server such as a student might write, with one fault or quirk planted by name. */
export const faultyServer = (planted = "", clock = 60_000) =>
  Effect.acquireRelease(
    Effect.promise(async () => {
      const sockets = new Set<Socket>()
      const has = (fault: string) => planted === fault
      let rolls = 0
      const roll = () => createHash("md5").update(`${rolls++}`).digest().readUInt32BE()
      const shuffle = (items) =>
        items
          .map((item) => [roll(), item])
          .sort((a, b) => a[0] - b[0])
          .map(([, item]) => item)
      const crash = () => {
        server.close()
        for (const socket of sockets) socket.destroy()
      }
      let waiting = []

      const server = createServer({ noDelay: true }, (socket) => {
        sockets.add(socket)
        const player = { socket, points: 0, errors: 0, say: (line) => socket.writable && socket.write(`${line}\r\n`) }
        socket.on("close", () => {
          sockets.delete(socket)
          waiting = waiting.filter((other) => other !== player)
          player.table?.remove(player)
        })
        player.say("CONNECT")
        const lines = createInterface(socket).on("error", () => {})
        socket.on("error", () => has("dies on a reset") && crash())
        lines.on("line", (line) => {
          if (player.gone) return
          if (has("dies on a long line") && line.length > 4096) return crash()
          const [verb, ...words] = line.trim().split(" ")
          if (verb === "LOGIN" && words.length === 1 && !player.login && !waiting.some((p) => p.login === words[0])) {
            player.login = words[0]
            player.say("OK")
            if (waiting.push(player) === 5) table(waiting.splice(0), has, shuffle, clock)
          } else if (verb === "CHOOSE" && player.table?.choose(player, words)) player.errors = 0
          else {
            player.say("ERROR")
            if (++player.errors <= (has("short temper") ? 99 : 100) || has("endless patience")) return
            player.table?.remove(player)
            player.gone = true
            socket.end()
          }
        })
      })
      await once(server.listen(0, "127.0.0.1"), "listening")
      return { host: "127.0.0.1", port: server.address().port, crash }
    }),
    ({ crash }) => Effect.sync(crash)
  )

const counts = { GUARD: 10, PRIEST: 3, BARON: 5, HANDMAIDEN: 2, PRINCE: 2, KING: 1, COUNTESS: 1, PRINCESS: 1 }
const value = (card) => Object.keys(counts).indexOf(card) + 1
const arity = { GUARD: 3, PRIEST: 2, BARON: 2, PRINCE: 2, KING: 2 }

const table = (players, has, shuffle, clock) => {
  let deck, spare, order, mover, timer, over
  const alive = () => order.filter((p) => !p.out)
  const tell = (line, to = alive()) => to.forEach((p) => p.say(line))
  const knockOut = (p) => {
    tell(`ELIMINATED ${p.id}`, has("spares the victim") ? alive().filter((other) => other !== p) : alive())
    p.out = true
  }

  const deal = () => {
    deck = shuffle(Object.entries(counts).flatMap(([card, count]) => Array(count).fill(card)))
    if (has("two princesses")) deck[deck.indexOf("GUARD")] = "PRINCESS"
    spare = has("no card set aside") ? "GUARD" : deck.pop()
    order = has("fixed ids") ? players : shuffle(players)
    order.forEach((p, i) =>
      Object.assign(p, { id: i + 1, hand: [deck.pop()], out: false, safe: false, skip: false, spent: 0 })
    )
    for (const p of order) p.say(`START ${p.id} ${p.hand[0]}`)
    for (const p of order) if (p.gone) knockOut(p)
    next(has("player 2 begins") ? 1 : 0)
  }

  const next = (after) => {
    clearTimeout(timer)
    if (alive().length === 1 || deck.length === 0) return endRound()
    mover = order[after % 5]
    if (mover.out) return next(mover.id)
    if (mover.skip) {
      mover.skip = false
      return next(mover.id)
    }
    mover.safe = false
    mover.hand.push(deck.pop())
    mover.say(`YOUR MOVE ${mover.hand[1]}`)
    if (!has("no clock")) timer = setTimeout(() => remove(mover), has("hasty clock") ? clock / 10 : clock + 5).unref()
  }

  const endRound = () => {
    const [winner] = alive().sort((a, b) => value(b.hand[0]) - value(a.hand[0]) || b.spent - a.spent)
    winner.points += has("double points") ? 2 : 1
    const scores = players.map((p) => `${p.login} ${p.points}`).join(" ")
    over = winner.points >= (has("three points win") ? 3 : 4) || players.filter((p) => !p.gone).length === 1
    tell(over ? `GAME WINNER ${winner.login}` : `ROUND WINNER ${winner.id}`, players)
    tell(`${over ? "FINAL" : "ROUND"} RESULTS ${scores}`, players)
    if (over) players.forEach((p) => p.socket.end())
    else deal()
  }

  const remove = (p) => {
    if (over || p.gone) return
    p.gone = true
    if (has("hangs when a player goes")) return clearTimeout(timer)
    if (!p.out) knockOut(p)
    if (p === mover || alive().length === 1) next(p.id)
  }

  const choose = (p, words) => {
    const [card, id, guess] = words
    const target = arity[card] ? order.find((other) => `${other.id}` === id) : p
    const legal =
      !over &&
      (p === mover || has("any turn")) &&
      value(card) > 0 &&
      (p.hand.includes(card) || has("any card")) &&
      words.length === (arity[card] ?? 1) &&
      target !== undefined &&
      (!target.out || has("dead targets")) &&
      (target !== p || card === "PRINCE" || !arity[card]) &&
      (card !== "GUARD" || value(guess) > (has("guard names guard") ? 0 : 1)) &&
      !(p.hand.includes("COUNTESS") && ["KING", "PRINCE"].includes(card) && !has("no countess rule")) &&
      !(target.safe && has("refuses protected targets"))
    if (!legal) return false
    p.say("OK")
    p.hand = [p.hand[0] === card ? p.hand.at(-1) : p.hand[0]]
    p.spent += value(card)
    let losers = []
    if (!target.safe || has("handmaiden does nothing")) {
      const gap = value(has("baron compares itself") ? card : p.hand[0]) - value(target.hand[0])
      if (card === "GUARD" && target.hand[0] === guess) losers = [target]
      if (card === "PRIEST" && !has("priest does nothing")) target.skip = true
      if (card === "BARON") losers = gap > 0 ? [target] : gap < 0 || has("baron tie loses") ? [p] : []
      if (card === "HANDMAIDEN") p.safe = true
      if (card === "PRINCESS" && !has("princess is harmless")) losers = [p]
      if (card === "PRINCE") {
        target.spent += value(target.hand[0])
        if (target.hand[0] === "PRINCESS") losers = [target]
        else target.say(`NEW CARD ${(target.hand[0] = deck.pop() ?? spare)} ${target.id}`)
      }
      if (card === "KING") {
        ;[p.hand, target.hand] = [target.hand, p.hand]
        for (const party of has("one-sided trade") ? [p] : [p, target]) party.say(`TRADE ${party.hand[0]}`)
      }
    }
    tell(`MOVE ${words.join(" ")}`, has("talks to the eliminated") ? players : alive())
    losers.forEach(knockOut)
    next(p.id)
    return true
  }

  for (const p of players) p.table = { choose, remove }
  deal()
}
