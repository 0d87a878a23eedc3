import * as Effect from "effect/Effect"
import { NoProcess } from "./errors.ts"
import { type Actor, actorOf } from "./internal/actor.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import { type AnyFiber, type Current, type Otp, runtimeOf } from "./internal/context.ts"
import { type Groups, groupsOf, groupScope } from "./internal/groups.ts"
import { sendToAll } from "./internal/send.ts"
import { Start } from "./internal/start.ts"
import type { HasPid, Pid } from "./Pid.ts"

/** Each operation fails with `NoProcess` while the scope is not running. */
type Op<A> = Effect.Effect<A, NoProcess, Otp>

/**
 * An independent set of groups, as in Erlang's `pg`. Put the scope itself among a supervisor's children. A group exists
 * while it has members, and groups compare by value. `Message` is what the members accept.
 */
export interface Scope<in out Group = string, in out Message = never> extends ChildSpec<Pid, Otp | Current> {
  /** Adds any process, once for each join. It is not linked, and leaves every group when it ends. */
  join(group: Group, member: HasPid<Message>): Op<void>
  /** Undoes one join. It answers false if there was none. */
  leave(group: Group, member: HasPid): Op<boolean>
  members(group: Group): Op<ReadonlyArray<Pid<Message>>>
  /** Sends to each member. A full mailbox that waits is waited for; any other full one misses the message. */
  broadcast(group: Group, message: Message, options?: { readonly except?: HasPid | undefined }): Op<void>
  readonly groups: Op<ReadonlyArray<Group>>
}

/** Describes a scope that runs under the local name `name`. */
export const make = <Group = string, Message = never>(name: string, options?: ChildOptions): Scope<Group, Message> => {
  const use = <A>(act: (groups: Groups, fiber: AnyFiber) => Effect.Effect<A>): Op<A> =>
    Effect.withFiber<A, NoProcess>((fiber) => {
      const groups = groupsOf(runtimeOf(fiber), name)
      return groups === undefined ? Effect.fail(new NoProcess({ process: name })) : act(groups, fiber)
    })
  const read = <A>(get: (groups: Groups) => A): Op<A> => use((groups) => Effect.succeed(get(groups)))

  return {
    ...childSpec(name, "worker", new Start(groupScope, undefined, { name }, true), options),
    join: (group, member) => read((groups) => groups.join(group, actorOf(member))),
    leave: (group, member) => read((groups) => groups.leave(group, actorOf(member))),
    members: (group) => read((groups) => groups.members(group)),
    broadcast: (group, message, { except } = {}) =>
      use((groups, fiber) => sendToAll(fiber, groups.members(group, except?.pid as Actor | undefined), message)),
    groups: read((groups) => groups.names() as Array<Group>)
  }
}
