import { Inspect, Otp, type Pid, Process } from "@croupier/otp"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberMap from "effect/FiberMap"
import type { Socket } from "node:net"
import { onMessage, type Output, type Reply, type Request, send, version } from "../internal/protocol.ts"
import type { Options } from "../Observer.ts"
import { Source } from "../Source.ts"
import { complete } from "./complete.ts"
import { describeError, makeEvaluator } from "./evaluator.ts"
import { showValue, vocabulary } from "./words.ts"

const longestRequest = 1_000_000
/** Notices are dropped while this much waits for a terminal that is not reading. */
const longestBacklog = 1_000_000

const session = Effect.fnUntraced(function* (
  self: Pid,
  socket: Socket,
  options: Options & { readonly folder: string }
) {
  yield* Effect.addFinalizer(() => Effect.sync(() => socket.destroy()))
  // Whatever the user links to may die without ending the session.
  yield* Process.trapExits()
  const otp = yield* Otp.Otp
  const source = yield* Source

  const reply = (message: Reply): Effect.Effect<void> =>
    Effect.callback((resume) => {
      if (send(socket, message)) resume(Effect.void)
      else socket.once("drain", () => resume(Effect.void))
    })
  const evaluator = yield* makeEvaluator(self, options.bindings ?? {}, (text, isError) => {
    if (socket.writableLength < longestBacklog) send(socket, { type: "notice", text, isError })
  })
  const words = vocabulary(source, options.words ?? {}, evaluator.bindings)

  const answer = Effect.fnUntraced(function* (request: Exclude<Request, { type: "cancel" }>) {
    const { id, line } = request
    const emitter = (json: boolean) => (output: Output) => reply({ type: "output", id, json, output })
    if (request.type === "complete") {
      return yield* emitter(false)({
        view: "completions",
        data: yield* complete(line, words, source, evaluator.globals)
      })
    }
    const [, name = "", rest = ""] = /^\s*(\S*)(.*)$/s.exec(line)!
    const word = words.get(name)
    if (word !== undefined) {
      const argument = rest.replace(/\s--json(?=\s|$)/g, "")
      const json = request.json || argument !== rest
      return yield* word.run({ argument: argument.trim(), json, interactive: request.interactive, emit: emitter(json) })
    }
    const result = yield* evaluator.evaluate(line)
    if (result === "unfinished") yield* emitter(false)({ view: "unfinished" })
    else if (result.length === 1) yield* Effect.flatMap(showValue(result[0], request.json), emitter(request.json))
  })

  const run = yield* FiberMap.makeRuntime<never, number>()
  const receive = (request: Request): void => {
    const { id } = request
    // A fiber that takes a key interrupts the one that had it.
    if (request.type === "cancel") return void run(id, Effect.void)
    run(
      id,
      Effect.matchCauseEffect(answer(request), {
        onSuccess: () => reply({ type: "done", id }),
        onFailure: (cause) => reply({ type: "done", id, error: describeError(Cause.squash(cause)) })
      })
    )
  }

  const name = options.name ?? Inspect.applications(otp)[0]?.name ?? "node"
  yield* Effect.callback<void>((resume) => {
    if (socket.destroyed) return resume(Effect.void)
    socket.once("close", () => resume(Effect.void))
    onMessage(socket, longestRequest, (request) => receive(request as Request))
    send(socket, { type: "hello", version, name, folder: options.folder, osPid: process.pid })
  })
})

/**
 * Gives a connection its own process. That is linked to nothing, so that it outlives `kill Observer`, and it always ends
 * normally, so that nothing the user linked to it goes with it.
 */
export const startSession = (
  socket: Socket,
  options: Options & { readonly folder: string }
): Effect.Effect<Pid, never, Otp.Otp | Source> =>
  Process.spawn((self) => Effect.ignoreCause(Effect.scoped(session(self, socket, options)), { log: true }), {
    label: "repl"
  })
