import { Effect } from "effect"
import { on, once } from "node:events"
import { createServer } from "node:net"
import { createInterface } from "node:readline"
import { PassThrough } from "node:stream"
import { expect, onTestFinished, vi } from "vitest"

/** Standard input and output for a command: a pipe holding `piped`, or else a terminal to type at. */
export const fakeStreams = (piped?: string) => {
  const tty = piped === undefined
  const input = Object.assign(new PassThrough(), { isTTY: tty })
  const output = Object.assign(new PassThrough().setEncoding("utf8"), { isTTY: tty, columns: 80 })
  if (!tty) input.end(piped)
  // Readline edits no lines on a dumb terminal, which is what CI tends to have.
  vi.stubEnv("TERM", "xterm")
  onTestFinished(() => void vi.unstubAllEnvs())
  let text = ""
  let seen = 0
  output.on("data", (chunk) => (text += chunk))
  /** Waits for output that matches, after the last match. */
  const sees = (pattern: RegExp) =>
    Effect.promise(async () => {
      while (!pattern.test(text.slice(seen))) await once(output, "data")
      const match = pattern.exec(text.slice(seen))
      seen += match.index + match[0].length
      return match
    })
  return { input, output, sees, text: () => text, type: (keys: string) => Effect.sync(() => input.write(keys)) }
}

/**
 * A server that follows one script: `S: line` is sent, `C: line` must be the client's next, and then it hangs up.
 * `done` fails if the client strayed.
 */
export const scriptedServer = (script: ReadonlyArray<string | RegExp>) =>
  Effect.acquireRelease(
    Effect.promise(async () => {
      const server = createServer({ noDelay: true }).listen(0, "127.0.0.1")
      await once(server, "listening")
      const followed = once(server, "connection").then(async ([socket]) => {
        const heard = on(
          createInterface(socket).on("error", () => {}),
          "line"
        )
        try {
          for (const step of script) {
            if (typeof step !== "string") expect((await heard.next()).value[0]).toMatch(step)
            else if (step.startsWith("S: ")) socket.write(`${step.slice(3)}\r\n`)
            else expect((await heard.next()).value[0]).toBe(step.slice(3))
          }
        } finally {
          socket.end()
        }
      })
      followed.catch(() => {})
      return {
        address: { host: "127.0.0.1", port: server.address().port },
        done: Effect.promise(() => followed),
        server
      }
    }),
    ({ server }) => Effect.sync(() => server.close())
  )
