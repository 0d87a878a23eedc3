import { Inspect, type Otp, type Pid } from "@croupier/otp"
import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { ObserverError } from "../ObserverError.ts"
import type * as Report from "../Report.ts"
import { sliced, type Walk } from "./slices.ts"

export type Runtime = Otp.Otp["Service"]

const listed = 50

export const ref = (pid: Pid): Report.Ref => ({ pid: pid.id, label: pid.label })

export const some = (pids: ReadonlyArray<Pid>): Report.Some<Report.Ref> => ({
  count: pids.length,
  first: pids.slice(0, listed).map(ref)
})

export const row = (pid: Pid): Report.Process => {
  const { label, behaviour, type, status, mailbox, handled, parent } = Inspect.summary(pid)
  return { pid: pid.id, label, behaviour, type, status, mailbox, handled, parent: parent?.id ?? null }
}

export const info = (pid: Pid): Report.Info => {
  const { name, trapsExits, links, monitors, monitoredBy, handling, waitingOn } = Inspect.info(pid)
  return {
    ...row(pid),
    name: name ?? null,
    trapsExits,
    links: some(links),
    monitors: some(monitors),
    monitoredBy: some(monitoredBy),
    handling: handling ? Inspect.formatMessage(handling) : null,
    waitingOn: waitingOn ? { ...ref(waitingOn.pid), request: waitingOn.request } : null
  }
}

/** The processes alive now, oldest first. Later ones are left out, so a walk ends however fast they are spawned. */
export function* living(otp: Runtime): Generator<Pid, void> {
  const newest = Inspect.stats(otp).spawned
  for (const pid of Inspect.processes(otp)) {
    if (pid.id > newest) return
    yield pid
  }
}

/** A label as someone would type it from the screen. */
const asTyped = (label: string): string => (/^[ -~]*$/.test(label) ? label : printable(label).normalize()).toLowerCase()

export function* matching(otp: Runtime, filter: string): Walk<Report.Process> {
  const wanted = asTyped(filter)
  for (const pid of living(otp)) {
    const process = row(pid)
    const matches =
      wanted === "" || asTyped(`${pid} ${process.label} ${process.behaviour} ${process.status}`).includes(wanted)
    yield matches ? process : undefined
  }
}

const named = (pids: ReadonlyArray<Pid>): string =>
  pids
    .slice(0, 5)
    .map((pid) => `${pid.label} ${pid}`)
    .join(", ") + (pids.length > 5 ? " and more" : "")

/** The one process with this pid, label or name. Letter case only matters where it tells two apart. */
export const find = Effect.fnUntraced(function* (otp: Runtime, target: string): Effect.fn.Return<Pid, ObserverError> {
  const id = /^(?:<(\d+)>|(\d+))$/.exec(target)
  const byId = id && Inspect.find(otp, Number(id[1] ?? id[2]))
  if (byId) return byId

  const wanted = asTyped(target)
  const exact: Array<Pid> = []
  const alike: Array<Pid> = []
  const near: Array<Pid> = []
  yield* Stream.runForEachArray(
    sliced(() => living(otp)),
    (pids) =>
      Effect.sync(() => {
        for (const pid of pids) {
          const { label, name } = Inspect.summary(pid)
          const typed = asTyped(label)
          const group =
            label === target || name === target ? exact : typed === wanted ? alike : typed.includes(wanted) && near
          if (group && group.length <= 5) group.push(pid)
        }
      })
  )
  const found = exact.length > 0 ? exact : alike
  if (found.length === 1) return found[0]!
  const cure = near.length > 0 && !id ? `did you mean ${named(near)}?` : "ps lists those there are."
  return yield* new ObserverError({
    message:
      found.length > 1
        ? `Several processes are called "${target}"; name one by its pid: ${named(found)}.`
        : `There is no process "${target}"; ${cure}`
  })
})
