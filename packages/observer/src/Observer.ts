/** The process that `croupier repl` and `croupier top` attach to, over a socket that only its user can reach. */
import { Application, GenServer, type Otp, type Process, type StartError, Supervisor, type HasPid } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Socket } from "node:net"
import { realPath } from "./internal/address.ts"
import { listen } from "./internal/listen.ts"
// Not on first use: that may be when descriptors have run out, and Node never tries a failed import again.
import { startSession } from "./repl/session.ts"
import * as Source from "./Source.ts"

/** A word of the application's own. */
export interface Word<out R = never> {
  /** What follows the word, for `help`: `ROOM`, say. */
  readonly takes?: string | undefined
  readonly summary: string
  /** Gets the rest of the line. A string is printed as it is, and an array of objects as a table. */
  readonly run: (argument: string) => Effect.Effect<unknown, unknown, R>
}

export interface Options<out R = never> {
  /** The REPL's prompt. The default is the name of the first application. */
  readonly name?: string | undefined
  /** What `--data` finds this node by. The default is the working folder. */
  readonly folder?: string | undefined
  /** Variables for the REPL's JavaScript. */
  readonly bindings?: Readonly<Record<string, unknown>> | undefined
  readonly words?: Readonly<Record<string, Word<R>>> | undefined
  /** Figures for `stats` and `top`, read only when someone asks. */
  readonly gauges?: Effect.Effect<Readonly<Record<string, number>>, unknown, R> | undefined
}

const spec = <R>(
  options: Options<R>,
  sockets: Set<Socket>
): Supervisor.ChildSpec<HasPid, Source.Source | Otp.Otp | Process.Current | R> => {
  const init = Effect.gen(function* () {
    const context = yield* Effect.context<Source.Source | Otp.Otp | R>()
    const source = yield* Source.Source
    const folder = realPath(options.folder ?? ".")
    if (options.gauges)
      yield* source.addGauges("application", Effect.orDie(Effect.provideContext(options.gauges, context)))

    const accept = (socket: Socket): void => {
      sockets.add(socket)
      socket.on("error", () => {}).on("close", () => sockets.delete(socket))
      Effect.suspend(() => startSession(socket, { ...(options as Options), folder })).pipe(
        Effect.catchCause((cause) =>
          Effect.map(Effect.logError("A REPL could not attach", cause), () => socket.destroy())
        ),
        Effect.runForkWith(context)
      )
    }
    // An application matters more than the means to look at it.
    const socket = yield* Effect.catch(listen(folder, accept), ({ message }) =>
      Effect.as(Effect.logWarning(`This node has no REPL. ${message}`), undefined)
    )
    return { folder, socket }
  })
  return GenServer.make("Observer", { init: () => init }).child() as never
}

/** The observer as a child in your own tree. Provide `Source.layer` to the application. */
export const child = <R = never>(
  options: Options<R> = {}
): Supervisor.ChildSpec<HasPid, Source.Source | Otp.Otp | Process.Current | R> => spec(options, new Set())

/** Attaches the observer to the applications that it is given: `Layer.provideMerge(Observer.layer(), App)`. */
export const layer = <R = never>(options: Options<R> = {}): Layer.Layer<Source.Source, StartError, Otp.Otp | R> =>
  Layer.effectDiscard(
    Effect.gen(function* () {
      const sockets = new Set<Socket>()
      yield* Effect.addFinalizer(() => Effect.sync(() => sockets.forEach((socket) => socket.destroy())))
      const children = [spec(options, sockets)]
      yield* Application.start(Supervisor.make({ label: "observing", strategy: "oneForOne", children }), {
        type: "temporary"
      })
    })
  ).pipe(Layer.provideMerge(Source.layer)) as Layer.Layer<Source.Source, StartError, Otp.Otp | R>
