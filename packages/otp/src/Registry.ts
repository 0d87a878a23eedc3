import * as Effect from "effect/Effect"
import { AlreadyRegistered, NoProcess } from "./errors.ts"
import { actorOf } from "./internal/actor.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import { type AnyFiber, type Current, type Otp, runtimeOf, selfOf } from "./internal/context.ts"
import { type Registrar, registrarOf, registry, RegistryName, showKey } from "./internal/registry.ts"
import { Start } from "./internal/start.ts"
import type { Row } from "./internal/table.ts"
import type { HasPid, Name, Pid, Via } from "./Pid.ts"

export interface Options extends ChildOptions {
  readonly keys?: "unique" | "duplicate" | undefined
  /** Named processes that get a `Change` for each `register` and `unregister`, but not when an owner ends. */
  readonly listeners?: ReadonlyArray<Name> | undefined
}

export interface Entry<out Key, out Value, in Message = never> {
  readonly key: Key
  readonly pid: Pid<Message, never>
  readonly value: Value
}

export interface Change<out Key = unknown, out Value = unknown> extends Entry<Key, Value> {
  readonly _tag: "Register" | "Unregister"
  readonly registry: string
}

/** Each operation fails with `NoProcess` while the registry is not running. */
type Op<A, E = never, R = never> = Effect.Effect<A, E | NoProcess, R | Otp>

/**
 * Keys that processes hold for as long as they live. Put the registry itself among a supervisor's children. Keys compare
 * by value, so arrays and plain objects work. `Message` is what the registered processes accept.
 */
export interface Registry<in out Key, in out Value, in Message, out Taken> extends ChildSpec<Pid, Otp | Current> {
  /** Registers the current process, and links it to the registry until its last key goes. */
  register(key: Key, value: Value): Op<void, Taken, Current>
  /** Removes all of the current process's entries under `key`. */
  unregister(key: Key): Op<void, never, Current>
  lookup(key: Key): Op<ReadonlyArray<Entry<Key, Value, Message>>>
  /** Runs `use` in the caller with the entries under `key`, unless there are none. */
  dispatch<E, R>(
    key: Key,
    use: (entries: ReadonlyArray<Entry<Key, Value, Message>>) => Effect.Effect<unknown, E, R>
  ): Op<void, E, R>
  keys(owner: HasPid): Op<ReadonlyArray<Key>>
  readonly entries: Op<ReadonlyArray<Entry<Key, Value, Message>>>
  readonly count: Op<number>
}

export interface UniqueRegistry<in out Key, in out Value = void, in Message = never> extends Registry<
  Key,
  Value,
  Message,
  AlreadyRegistered
> {
  /** A name under which to start or reach a server. `value` is what starting registers. */
  via(key: Key, value?: Value): Via
  /** Changes the current process's value under `key`, and gives the new one; nothing if it does not hold the key. */
  updateValue(key: Key, update: (value: Value) => Value): Op<Value | undefined, never, Current>
}

export interface DuplicateRegistry<in out Key, in out Value = void, in Message = never> extends Registry<
  Key,
  Value,
  Message,
  never
> {}

type AnyEntry = Entry<unknown, unknown, unknown>

const living = (rows: Iterable<Row>): Array<AnyEntry> => {
  const entries: Array<AnyEntry> = []
  for (const { key, pid, value } of rows) if (pid.alive) entries.push({ key, pid, value })
  return entries
}

/** Describes a registry that runs under the local name `name`. Keys are unique by default. */
export const make: {
  <Key = string, Value = void, Message = never>(
    name: string,
    options?: Options & { readonly keys?: "unique" }
  ): UniqueRegistry<Key, Value, Message>
  <Key = string, Value = void, Message = never>(
    name: string,
    options: Options & { readonly keys: "duplicate" }
  ): DuplicateRegistry<Key, Value, Message>
} = (name: string, options: Options = {}) => {
  const use = <A, E, R>(act: (registrar: Registrar, fiber: AnyFiber) => Effect.Effect<A, E, R>): Op<A, E, R> =>
    Effect.withFiber<A, E | NoProcess, R>((fiber) => {
      const registrar = registrarOf(runtimeOf(fiber), name)
      return registrar === undefined ? Effect.fail(new NoProcess({ process: name })) : act(registrar, fiber)
    })
  const read = <A>(get: (registrar: Registrar, fiber: AnyFiber) => A): Op<A> =>
    use((registrar, fiber) => Effect.succeed(get(registrar, fiber)))
  const lookup = (key: unknown): Op<Array<AnyEntry>> => read(({ table }) => living(table.rowsAt(key)))
  const entries = read(({ table }) => living(table.rows()))

  const common: Registry<unknown, unknown, unknown, AlreadyRegistered> = {
    ...childSpec(name, "worker", new Start(registry, options, { name }, true), options),
    register: (key, value) =>
      use((registrar, fiber) => {
        const self = selfOf(fiber)
        const holder = self.alive ? registrar.register(self, key, value) : undefined
        return holder === undefined ? Effect.void : Effect.fail(new AlreadyRegistered({ key: showKey(key), holder }))
      }),
    unregister: (key) => read((registrar, fiber) => registrar.unregister(selfOf(fiber), key)),
    lookup,
    dispatch: (key, act) =>
      Effect.flatMap(lookup(key), (rows) => (rows.length > 0 ? Effect.asVoid(act(rows)) : Effect.void)),
    keys: (owner) => read(({ table }) => living(table.rowsOf(actorOf(owner))).map((row) => row.key)),
    entries,
    count: read(({ table }) => table.size)
  }
  if (options.keys === "duplicate") return common as never

  const unique: UniqueRegistry<unknown, unknown, unknown> = {
    ...common,
    via: (key, value) => new RegistryName(name, key, value),
    updateValue: (key, update) =>
      read(({ table, isUnique }, fiber) => {
        if (!isUnique) throw new TypeError(`${name} has duplicate keys, so a key has no one value to update`)
        const [row] = table.owned(selfOf(fiber), key)
        return row && (row.value = update(row.value))
      })
  }
  return unique as never
}
