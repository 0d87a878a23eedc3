import { Game } from "@croupier/game-kit"

/** Two players count to four. Its rules throw on the move `boom`, and on a missed clock. */
export const fragileGame = (version = 1, rules = {}) =>
  Game.make({
    name: "fragile",
    version,
    players: 2,
    move: Game.oneOf("up", "boom"),
    setup: () => ({ count: 0 }),
    turn: ({ count }) => count % 2,
    legal: () => ["up"],
    play: ({ count }, move) => {
      if (move === "boom") throw new Error("a secret detail \u001b[2J")
      return { count: count + 1 }
    },
    timeout: () => {
      throw new Error("a secret detail")
    },
    outcome: ({ count }) => (count === 4 ? Game.draw("counted") : undefined),
    ...rules
  })
