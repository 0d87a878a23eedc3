/** The terminal's side of the observer, which `croupier repl` and `croupier top` are made of. */
export { attach, type Connection, type Target } from "./connection.ts"
export { runPrompt } from "./prompt.ts"
export { runLine, runPiped } from "./run.ts"
export * as Text from "./text.ts"
