import { Application, Process, Supervisor, Sys } from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { vi } from "vitest"
import { Journal, JournalServer } from "../src/index.ts"
import { client, flushed, segmentText } from "./support.ts"

const tree = Application.layer(
  Supervisor.make({ strategy: "oneForOne", children: [JournalServer.child(undefined, { name: "journal" })] })
)

it.effect("loses and reorders nothing when its process is killed, and keeps up the upkeep", () =>
  Effect.gen(function* () {
    const journal = yield* Journal
    const { connection, heard } = client(journal)
    const killed = (yield* JournalServer.whereis("journal"))!
    connection.send("before")
    yield* Process.exit(killed, "kill")
    connection.send("after")
    yield* Effect.promise(() => flushed(journal))
    expect(heard.join("")).toBe("before\nafter\n")
    expect(segmentText(journal.data)).toMatch(/"before".*"after"/s)

    yield* TestClock.adjust("500 millis")
    expect((yield* JournalServer.whereis("journal"))!.pid).not.toBe(killed.pid)
    const upkeep = vi.spyOn(journal, "upkeep")
    yield* TestClock.adjust("3 seconds")
    expect(upkeep).toHaveBeenCalledTimes(3)
    expect(yield* Sys.getState("journal")).toMatchObject({ condition: "ok", segment: 1 })
  }).pipe(Effect.provide(Layer.provideMerge(tree, Journal.layerTemporary)))
)
