/** The files that `croupier new` writes, by name. */
export const scaffold = (name: string): Readonly<Record<string, string>> => ({
  "game.ts": `// A small complete game, to change into your own. Every function is pure: it returns a new state, and draws
// chance only from the \`random\` that it is given. The contract is in effect-croupier's docs/games.md.
import { Game } from "effect-croupier/game-kit"

interface State {
  readonly sticks: number
  readonly next: Game.Seat
}

export default Game.make({
  name: "${name}",
  // Raise it when you change the rules, so that no recorded match is replayed through the new ones.
  version: 1,
  help: "Take turns to take 1, 2 or 3 sticks. Whoever takes the last one wins.",
  players: 2,
  clock: "30 seconds",
  options: { sticks: Game.option(Game.integer(1, 99), 15) },
  move: Game.integer(1, 3),

  setup: ({ options, random }): State => ({ sticks: options.sticks, next: random.int(0, 1) }),

  turn: (state) => state.next,

  legal: (state) => [1, 2, 3].filter((count) => count <= state.sticks),

  play: (state, count, { seat, players, emit }) => {
    if (count > state.sticks) return Game.illegal(\`There are not \${count} sticks left\`)
    emit(\`\${players[seat]} took \${count}.\`)
    return { sticks: state.sticks - count, next: 1 - seat }
  },

  outcome: (state) => (state.sticks === 0 ? Game.win(1 - state.next, "took the last stick") : undefined),

  render: (state) => \`\${"| ".repeat(state.sticks)}(\${state.sticks} left)\`
})
`,
  "game.test.ts": `// \`croupier check\` runs this file when you give it its path.
import { assertSound, play } from "effect-croupier/game-kit/testing"
import assert from "node:assert/strict"
import { test } from "node:test"
import game from "./game.ts"

const options = { sticks: "5" }

test("whoever takes the last stick wins", () => {
  const starter = play(game, [], { options }).due[0]
  const match = play(game, ["1", "3", "1"], { options })
  assert.deepEqual(match.ending?.winners, [starter])
})

test("nobody can take more sticks than are left", () => {
  const match = play(game, ["3"], { options })
  assert.equal(match.state.sticks, 2)
  assert.equal(match.refusal("3"), "There are not 3 sticks left")
})

test("the rules keep to the contract", () => {
  assertSound(game, { games: 200 })
})
`
})
