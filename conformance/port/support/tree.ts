/** Children that trace their start and their stop, and ways to look at their supervisor. */
import { type Address, GenServer, type HasPid, type Pid, Process, type Reason, Supervisor } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { type Act, eventually, nickname, see, type Services } from "./scenario.ts"
import * as Server from "./server.ts"

export type Spec = Supervisor.ChildSpec<HasPid, Services>

type TreeOptions = Partial<Supervisor.Options<[]>>

interface ChildOptions extends Supervisor.ChildOptions {
  /** It is given the number of this attempt to start. */
  readonly init?: Server.Callback<Server.Next>
  readonly terminate?: Act
  readonly trap?: boolean
}

export const ok: Server.Next = GenServer.next(0)

export const broken: Server.Next = GenServer.exit("broken")

/** A child that traps exits. */
export const child = (id: string, { init = () => ok, terminate, trap = true, ...spec }: ChildOptions = {}): Spec => {
  let attempts = 0
  const traced = Effect.suspend(() => Server.after(see("init", Process.self), init(++attempts)))
  return Server.define({ as: id, init: traced, terminate, trap }).child(undefined, { id, ...spec })
}

/** A child that never finishes stopping. */
export const stubborn = (id: string, options?: ChildOptions): Spec => child(id, { terminate: Effect.never, ...options })

/** A supervisor as a child of another. */
export const branch = (id: string, specs: Array<Spec>, options?: TreeOptions & Supervisor.ChildOptions): Spec =>
  Supervisor.make({ strategy: "oneForOne", ...options, id, children: specs })

/** Starts a supervisor linked to the scenario, which traps exits from here on. */
export const supervise = (specs: Array<Spec>, options?: TreeOptions): Act<Pid> =>
  Process.trapExits().pipe(
    Effect.andThen(Supervisor.startLink({ strategy: "oneForOne", ...options, children: specs })),
    Effect.flatMap((pid) => nickname(pid, "supervisor"))
  )

export const children = (supervisor: Address): Act<Array<readonly [string, Pid | string]>> =>
  Effect.map(Supervisor.whichChildren(supervisor), (all) =>
    all.map(({ id, pid, status }) => [id, pid ?? (status === "stopped" ? "undefined" : status)] as const)
  )

/** Waits until a child is running, and returns its pid. */
export const pidOf = Effect.fnUntraced(function* (supervisor: Address, id: string) {
  const find = Effect.map(Supervisor.whichChildren(supervisor), (all) => all.find((it) => it.id === id)?.pid)
  yield* eventually(Effect.map(find, (pid) => pid !== undefined))
  return (yield* find)!
})

export const forgotten = (supervisor: Pid, { pid }: HasPid): Act =>
  eventually(
    Effect.match(Supervisor.whichChildren(supervisor), {
      onSuccess: (all) => all.every((it) => it.pid !== pid),
      onFailure: () => !Process.isAliveUnsafe(supervisor)
    })
  )

/** Ends a child, and waits until its supervisor has dealt with that or has died of it. */
export const endChild = Effect.fnUntraced(function* (
  supervisor: Pid,
  which: HasPid | string,
  reason: Reason.Reason = "boom"
) {
  const process = typeof which === "string" ? yield* pidOf(supervisor, which) : which
  yield* GenServer.stop(process, reason)
  yield* forgotten(supervisor, process)
})
