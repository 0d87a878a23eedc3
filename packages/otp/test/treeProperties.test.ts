import {
  DynamicSupervisor,
  GenServer,
  Inspect,
  Otp,
  Process,
  Reason,
  Registry,
  Supervisor,
  Sys,
  Timer
} from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import { Clock, Effect, Exit, Fiber, Schedule } from "effect"
import { TestClock } from "effect/testing"
import { diceFrom, seeds } from "./dice.ts"
import { inProcess, settled, stats } from "./support.ts"

const callTimeout = 200
const registry = Registry.make("registry")

/** What the workers of one trial did, by their own account. */
const makeLedger = () => ({ handled: [], repliedAt: new Map(), resources: 0 })

const defineWorker = (dice, ledger) => {
  const pause = () => (dice.oneIn(2) ? Effect.void : Effect.sleep(dice.below(150)))
  const noteReply = (token) => Effect.map(Clock.currentTimeMillis, (now) => ledger.repliedAt.set(token, now))
  return GenServer.make("Worker", {
    trapExits: dice.oneIn(2),
    mailbox: dice.oneIn(4) ? { capacity: 2, whenFull: "wait" } : undefined,
    *init(mayFail, self) {
      yield* Effect.acquireRelease(
        Effect.sync(() => ledger.resources++),
        () =>
          Effect.andThen(
            pause(),
            Effect.sync(() => ledger.resources--)
          )
      )
      yield* Timer.sendAfter(self, "much later", "1 day")
      yield* Timer.sendInterval(self, "tick", "1 hour")
      yield* pause()
      return mayFail() ? GenServer.exit("bad start") : GenServer.next(self, { timeout: "1 day" })
    },
    calls: {
      *echo(self, token) {
        ledger.handled.push(token)
        yield* pause()
        if (dice.oneIn(12)) throw new Error("bad call")
        yield* noteReply(token)
        return GenServer.reply(token, self)
      },
      echoTwice: (self, token) =>
        GenServer.defer(function* (from) {
          ledger.handled.push(token)
          const replies = Effect.forEach([token, "doubled"], (value) => GenServer.replyTo(from, value))
          const ifAlive = Effect.suspend(() => (Process.isAliveUnsafe(self) ? noteReply(token) : Effect.void))
          yield* Effect.forkChild(Effect.all([pause(), ifAlive, replies]))
          return GenServer.next(self)
        })
    },
    info: (self) => GenServer.next(self),
    terminate: pause
  })
}

const growTree = (dice, ledger, mayFail) => {
  const names = []
  const pools = []
  const restartOptions = () => ({
    restart: dice.oneOf(["permanent", "permanent", "permanent", "transient", "temporary"]),
    backoff: dice.oneIn(5) ? Schedule.spaced(dice.below(100)) : undefined
  })
  const worker = () => {
    const id = `worker ${names.length}`
    const name = dice.oneIn(2) ? id : registry.via(["worker", names.length])
    names.push(name)
    const shutdown = dice.oneOf(["brutalKill", 50, 5000])
    return defineWorker(dice, ledger).child(mayFail, { id, name, shutdown, ...restartOptions() })
  }
  const pool = () => {
    const name = `pool ${pools.length}`
    pools.push(name)
    return DynamicSupervisor.make({ name, budget: dice.oneOf(["shared", "perChild"]), ...restartOptions() })
  }
  const branch = (id, depth) =>
    Supervisor.make({
      id,
      strategy: dice.oneOf(["oneForOne", "oneForAll", "restForOne"]),
      maxRestarts: dice.oneOf([0, 3, 20]),
      ...restartOptions(),
      children: Array.from({ length: 1 + dice.below(4) }, (_, index) =>
        depth > 0 && dice.oneIn(2) ? branch(`branch ${index}`, depth - 1) : dice.oneIn(5) ? pool() : worker()
      )
    })
  const children = [registry, pool(), worker(), branch("left", 2), branch("right", 1)]
  return { root: Supervisor.make({ strategy: "restForOne", maxRestarts: 200, children }), names, pools, worker }
}

const descendants = (pid) => [pid, ...[...Inspect.children(pid)].flatMap((it) => (it.pid ? descendants(it.pid) : []))]

const advance = (millis) => Effect.all([settled, TestClock.adjust(millis), settled])

/** Waits for `effect` while time passes. */
const elapse = (effect) =>
  Effect.flatMap(Effect.forkChild(effect), (fiber) => Effect.andThen(advance("1 minute"), Fiber.join(fiber)))

const mischief = (dice, tree, victim) =>
  dice.oneOf([
    () => Process.exit(victim, "kill"),
    () => Process.exit(victim, "kill"),
    () => Process.exit(victim, dice.oneOf(["boom", "shutdown", "normal"])),
    () => GenServer.stop(victim, dice.oneOf(["boom", "normal", Reason.shutdown("done")])),
    () => Effect.all([Sys.suspend(victim, Infinity), Effect.sleep(dice.below(300)), Sys.resume(victim, Infinity)]),
    () => DynamicSupervisor.startChild(dice.oneOf(tree.pools), tree.worker()),
    () => DynamicSupervisor.startChild(dice.oneOf(tree.pools), tree.worker())
  ])()

const trial = function* (self, dice) {
  const otp = yield* Otp.Otp
  const ledger = makeLedger()
  let storm = false
  const tree = growTree(dice, ledger, () => storm && dice.oneIn(8))
  const client = defineWorker(dice, ledger)
  const alive = () => [...Inspect.processes(otp)].filter((pid) => pid !== self)

  // The keeper is the root's parent, so that the trial's own mailbox holds nothing but what calls leave there.
  const keeper = yield* Process.spawn(Effect.all([Process.trapExits(), tree.root.start, Effect.never]))
  yield* advance("1 minute")
  const [root] = Inspect.info(keeper).links

  storm = true
  const calls = []
  for (let token = 0; token < 40; token++) {
    const target = client.named(dice.oneOf(tree.names), { timeout: callTimeout })
    const fiber = yield* Effect.forkChild(target[dice.oneOf(["echo", "echoTwice"])](token), { startImmediately: true })
    calls.push({ token, fiber, deadline: (yield* Clock.currentTimeMillis) + callTimeout })
    const victims = alive().filter((pid) => pid !== keeper && (pid !== root || dice.oneIn(20)))
    if (victims.length > 0 && dice.oneIn(3)) {
      yield* Effect.forkChild(Effect.ignore(mischief(dice, tree, dice.oneOf(victims))))
    }
    if (dice.oneIn(2)) yield* advance(dice.below(120))
  }
  storm = false
  yield* advance("1 minute")

  const supervised = Process.isAliveUnsafe(root) ? descendants(root) : []
  expect(new Set(alive()), "no orphan, and no dead child").toEqual(new Set([keeper, ...supervised]))
  for (const pid of supervised) {
    const { links, parent, status } = Inspect.info(pid)
    expect(links, "each child is linked to its supervisor").toContain(parent)
    expect(status, "nothing is stuck").toBe("idle")
    for (const child of Inspect.children(pid)) {
      expect(child.status, "no restart is forgotten").not.toBe("restarting")
      if (child.restart === "permanent") expect(child.status, "a permanent child runs").toBe("running")
    }
  }

  const workers = supervised.filter((pid) => Inspect.summary(pid).behaviour === "Worker")
  const holders = (yield* Effect.forEach(tree.names, Process.whereis)).filter((pid) => pid !== undefined)
  expect(new Set(holders), "names lead to the living workers").toEqual(new Set(workers))
  const named = supervised.filter((pid) => Inspect.summary(pid).name !== undefined)
  expect((yield* stats).names, "no stale name").toBe(named.length)
  const keyed = workers.filter((pid) => !named.includes(pid))
  expect(yield* Effect.orElseSucceed(registry.count, () => 0), "no stale key").toBe(keyed.length)

  expect(new Set(ledger.handled).size, "no call is handled twice").toBe(ledger.handled.length)
  let answered = 0
  for (const { token, fiber, deadline } of calls) {
    const exit = fiber.pollUnsafe()
    const repliedAt = ledger.repliedAt.get(token) ?? Infinity
    expect(exit, "every call ends").toBeDefined()
    if (repliedAt < deadline) expect(exit, "no reply is lost").toEqual(Exit.succeed(token))
    if (repliedAt > deadline) expect(Exit.hasFails(exit), "no reply is made up").toBe(true)
    if (Exit.isSuccess(exit)) answered++
  }
  expect(Inspect.mailbox(self, 9), "no reply is doubled").toEqual([])

  yield* elapse(Effect.ignore(Supervisor.stop(root)))
  yield* Process.exit(keeper, "kill")
  const { processes, names, timers, restarts } = yield* stats
  const left = { processes, names, timers, resources: ledger.resources }
  expect(left, "nothing is left").toEqual({ processes: 1, names: 0, timers: 0, resources: 0 })
  return { answered, unanswered: calls.length - answered, restarts }
}

it.effect("random trees under random kills leave no orphan, stale name, lost or doubled reply, or timer", () =>
  Effect.gen(function* () {
    const results = []
    for (const seed of seeds(40)) {
      const dice = yield* diceFrom(seed)
      const run = inProcess((self) => trial(self, dice), { pick: seed % 2 === 0 ? dice.below : undefined })
      results.push(yield* Effect.catchDefect(run, (cause) => Effect.die(new Error(`with seed ${seed}`, { cause }))))
    }
    // The trials must be rough enough to show something, and not so rough that nothing works.
    for (const count of ["answered", "unanswered", "restarts"]) {
      expect(results.reduce((sum, result) => sum + result[count], 0) / results.length, count).toBeGreaterThan(5)
    }
  })
)
