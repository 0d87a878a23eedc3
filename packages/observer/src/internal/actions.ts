import { Inspect, type Pid, Process, Sys } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { ObserverError } from "../ObserverError.ts"
import type * as Report from "../Report.ts"
import { ref, type Runtime, some } from "./processes.ts"
import { sliced } from "./slices.ts"

const pollMillis = 10
const patienceMillis = 2000

const log = (verb: string, pid: Pid): Effect.Effect<void> =>
  Effect.logWarning(`${pid.label} ${pid} was ${verb} through the observer`)

const isSettled = (supervisor: Pid): boolean => {
  const { status, mailbox } = Inspect.summary(supervisor)
  return status === "dead" || status === "suspended" || (status === "idle" && mailbox === 0)
}

export const kill = Effect.fnUntraced(function* (otp: Runtime, pid: Pid) {
  const { parent } = Inspect.summary(pid)
  const record = yield* sliced(() => (parent ? Inspect.children(parent) : [])[Symbol.iterator]()).pipe(
    Stream.filter((child) => child.pid === pid),
    Stream.runHead,
    Effect.map(Option.getOrUndefined)
  )
  yield* log("killed", pid)

  const exited = new Set<Pid>()
  const alsoRestarted: Array<Pid> = []
  let successor: Pid | undefined
  let gaveUp = false
  const stopFollowing = Inspect.subscribe(otp, ["Restarted", "GaveUp"], (event) => {
    if (event._tag === "GaveUp") gaveUp ||= event.supervisor === parent
    else if (event.previous === pid) successor = event.pid
    else if (event.supervisor === parent || exited.has(event.previous!)) alsoRestarted.push(event.pid)
  })
  yield* Effect.addFinalizer(() => Effect.sync(stopFollowing))

  // Links act within the call, so whatever exits during it was brought down by this kill.
  const stopCounting = Inspect.subscribe(otp, ["Exited"], (event) => exited.add(event.pid))
  Process.exitUnsafe(pid, "kill")
  stopCounting()
  exited.delete(pid)

  for (let waited = 0; waited < patienceMillis; waited += pollMillis) {
    yield* Effect.sleep(pollMillis)
    if (record === undefined || isSettled(parent!)) break
  }
  const pending =
    record !== undefined &&
    Process.isAliveUnsafe(parent!) &&
    (record.status === "restarting" || (record.pid === pid && record.restart !== "temporary"))
  return {
    ...ref(pid),
    outcome: successor ? "restarted" : gaveUp ? "supervisorGaveUp" : pending ? "restarting" : "notRestarted",
    newPid: successor?.id ?? null,
    alsoExited: some([...exited]),
    alsoRestarted: some(alsoRestarted)
  } satisfies Report.Killed as Report.Killed
}, Effect.scoped)

/** Fails for a plain process, which has no state and takes no Sys requests. */
export const requireServer = (pid: Pid, word: string): Effect.Effect<void, ObserverError> =>
  Inspect.summary(pid).behaviour === "Process"
    ? Effect.fail(
        new ObserverError({ message: `${pid.label} ${pid} is a plain process, and ${word} needs a server; try info.` })
      )
    : Effect.void

export const steer = Effect.fnUntraced(function* (word: "suspend" | "resume", pid: Pid) {
  yield* requireServer(pid, word)
  yield* log(word === "suspend" ? "suspended" : "resumed", pid)
  yield* Effect.mapError((word === "suspend" ? Sys.suspend : Sys.resume)(pid, patienceMillis), (error) => {
    const queued = `${pid.label} ${pid} is busy; it will ${word} when it reaches the request in its mailbox.`
    return new ObserverError({ message: error.reason === "timeout" ? queued : `${error.message}.` })
  })
})
