import { Application, Inspect, Otp, Process } from "@croupier/otp"
import { Admission, Connection, Listener, Port } from "@croupier/tcp"
import { expect, it } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { once } from "node:events"
import { connect } from "node:net"
import { createInterface } from "node:readline"

const echo = (connection) =>
  Process.child(
    "echo",
    Stream.runForEach(Connection.lines(connection), (line) =>
      line === "crash" ? Process.stop("shutdown") : Connection.writeLine(connection, `you said ${line}`)
    )
  )

const serving = (name, test, options = {}) =>
  it.live(name, () =>
    Effect.gen(function* () {
      const port = yield* Port.open({ port: 0, ...options })
      yield* Application.start(Listener.make(port, echo))
      const otp = yield* Otp.Otp
      const dial = () => {
        const socket = connect(port.port, "127.0.0.1")
        const lines = createInterface({ input: socket })[Symbol.asyncIterator]()
        return { socket, next: async () => (await lines.next()).value }
      }
      const find = (label) => [...Inspect.processes(otp)].filter((pid) => pid.label.startsWith(label))
      yield* Effect.promise(() => test({ dial, find }))
    }).pipe(Effect.scoped, Effect.provide(Otp.layer))
  )

serving("answers a client that has finished writing, and then hangs up", async ({ dial }) => {
  const { socket, next } = dial()
  socket.end("one\r\n\n  two  \n")
  expect([await next(), await next(), await next()]).toEqual(["you said one", "you said two", undefined])
})

serving("loses and doubles no connection while its acceptor is killed", async ({ dial, find }) => {
  const clients = []
  for (let count = 0; count < 40; count++) {
    clients.push(dial())
    await new Promise(setImmediate)
    for (const acceptor of find("acceptor")) Process.exitUnsafe(acceptor, "kill")
  }
  for (const { socket } of clients) socket.write("hello\n")
  for (const { next } of clients) expect(await next()).toBe("you said hello")
  expect(find("echo")).toHaveLength(40)
})

serving("hangs up when a connection's process ends, and leaves the others", async ({ dial }) => {
  const [one, other] = [dial(), dial()]
  one.socket.write("crash\n")
  expect(await one.next()).toBeUndefined()
  other.socket.write("still here\n")
  expect(await other.next()).toBe("you said still here")
})

const admission = Admission.make({ maxConnections: 1 })
serving(
  "refuses a connection past the cap in a sentence, and frees the place afterwards",
  async ({ dial }) => {
    const first = dial()
    await once(first.socket, "connect")
    const second = dial()
    expect(await second.next()).toMatch(/^ERROR The server is at its limit of 1 connections/)
    expect(await second.next()).toBeUndefined()
    first.socket.end()
    await expect.poll(() => admission.open).toBe(0)
  },
  { admission, refusal: (reason) => `ERROR ${reason}` }
)

it("caps each address but loopback", () => {
  const caps = Admission.make({ maxPerAddress: 1 })
  for (const address of ["127.0.0.1", "127.0.0.1", "::1", "::1", "192.0.2.1"])
    expect(caps.enter(address)).toBeUndefined()
  expect(caps.enter("192.0.2.1")).toMatch(/Your address/)
  caps.exit("192.0.2.1")
  expect(caps.enter("192.0.2.1")).toBeUndefined()
})

it.live("says that a port is taken", () =>
  Effect.gen(function* () {
    const { port } = yield* Port.open({ port: 0 })
    const error = yield* Effect.flip(Port.open({ port }))
    expect(error.message).toBe(`Port ${port} on 127.0.0.1 is taken`)
  }).pipe(Effect.scoped)
)
