import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { dialectConversation } from "./client/dialect.ts"
import { nativeConversation } from "./client/native.ts"
import { type Address, openWire } from "./connections.ts"
import * as Screen from "./Screen.ts"
import type { TerminalError } from "./TerminalError.ts"

export interface Options extends Address, Screen.Streams {}

/** Shows a server's own lines and sends the user's, in whichever of the three protocols the greeting names. */
export const run = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<void, TerminalError, Scope.Scope> {
  const wire = yield* openWire(options)
  const screen = yield* Screen.open(options)
  const { protocol } = wire
  const conversation = protocol === "native" ? nativeConversation(screen.style) : dialectConversation(protocol, screen)
  const nothingLeft = yield* Deferred.make<void>()

  const speak = (): void => {
    for (
      let line = screen.peek();
      line !== undefined && (screen.typed || conversation.wants(line));
      line = screen.peek()
    ) {
      screen.take()
      // Redirected output holds the server's lines alone.
      if (options.output.isTTY) screen.echo(line)
      wire.send(conversation.say(line))
    }
    if (screen.exhausted && conversation.idle) Deferred.doneUnsafe(nothingLeft, Effect.void)
  }

  const listen = Effect.gen(function* () {
    for (let line = yield* wire.next; line !== undefined; line = yield* wire.next) {
      screen.print(conversation.hear(line))
      if (screen.typed) for (const advice of conversation.advice()) screen.print(advice)
      speak()
    }
    if (screen.typed) screen.print(screen.style.dim("The server closed the connection."))
  })

  screen.listener = { input: speak, choices: conversation.choices }
  screen.setPrompt("> ")
  yield* Effect.raceAllFirst([listen, screen.interrupted, Deferred.await(nothingLeft)])
}, Effect.scoped)
