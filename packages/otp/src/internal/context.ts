import * as Context from "effect/Context"
import type * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import type { Pid } from "../Pid.ts"
import type { Actor } from "./actor.ts"
import type { Runtime } from "./runtime.ts"

export type AnyFiber = Fiber.Fiber<unknown, unknown>

/** The runtime that holds processes, names and timers. */
export class Otp extends Context.Service<Otp, { readonly _tag: "Otp" }>()("@croupier/otp/Otp") {}

/** The process that the code runs in. An Effect that needs it can only run inside one. */
export class Current extends Context.Service<Current, Pid>()("@croupier/otp/Current") {}

/** The services that every process has without asking. */
export type Provided = Otp | Current | Scope.Scope

/** What starting a process needs, given what its code needs. */
export type Needs<R> = Exclude<R, Provided> | Otp

// The same slot as `Current`, for code that also runs outside any process.
const MaybeCurrent = Context.Reference<Actor | undefined>(Current.key, { defaultValue: () => undefined })

export const currentActor = (fiber: AnyFiber): Actor | undefined => fiber.getRef(MaybeCurrent)

export const selfOf = (fiber: AnyFiber): Actor => Context.getUnsafe(fiber.context, Current) as Actor

export const runtimeOf = (fiber: AnyFiber): Runtime =>
  currentActor(fiber)?.runtime ?? (Context.getUnsafe(fiber.context, Otp) as Runtime)
