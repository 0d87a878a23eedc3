/** What a node and its terminal say to each other: one JSON object a line. */
import type { Socket } from "node:net"
import type * as Report from "../Report.ts"

export const version = 1

export type Request =
  | {
      readonly type: "run"
      readonly id: number
      readonly line: string
      readonly json: boolean
      /** Whether a person reads the answer, and so wants a long list cut short. */
      readonly interactive: boolean
    }
  | { readonly type: "complete"; readonly id: number; readonly line: string }
  | { readonly type: "cancel"; readonly id: number }

export interface WordHelp {
  readonly usage: string
  readonly summary: string
}

/** A part of an answer. The node sends data, and the terminal does the sorting and the drawing. */
export type Output =
  | { readonly view: "treeRows"; readonly data: ReadonlyArray<Report.TreeRow> }
  | { readonly view: "tree" }
  | { readonly view: "processRows"; readonly data: ReadonlyArray<Report.Process> }
  | {
      readonly view: "processes"
      readonly order: Report.Order
      readonly limit?: number | undefined
      readonly count?: number
    }
  | { readonly view: "info"; readonly data: Report.Info }
  | { readonly view: "mailbox"; readonly data: Report.Some<string> }
  | { readonly view: "trace"; readonly data: Report.Trace }
  | { readonly view: "killed"; readonly data: Report.Killed }
  | { readonly view: "steered"; readonly data: Report.Process }
  | { readonly view: "crashes"; readonly data: ReadonlyArray<Report.Crash> }
  | { readonly view: "stats"; readonly data: Report.Stats }
  | { readonly view: "watch" | "top"; readonly data: Report.Sample }
  | { readonly view: "help"; readonly data: { readonly words: Array<WordHelp>; readonly bindings: Array<string> } }
  | { readonly view: "table"; readonly data: ReadonlyArray<Readonly<Record<string, unknown>>> }
  | { readonly view: "text"; readonly data: string }
  | { readonly view: "json"; readonly data: string }
  | { readonly view: "completions"; readonly data: [Array<string>, string] }
  | { readonly view: "unfinished" }

export interface Hello {
  readonly type: "hello"
  readonly version: number
  readonly name: string
  readonly folder: string
  readonly osPid: number
}

export type Reply =
  | Hello
  /** `json` is the request's, unless the line itself said `--json`. */
  | { readonly type: "output"; readonly id: number; readonly json: boolean; readonly output: Output }
  | { readonly type: "done"; readonly id: number; readonly error?: string }
  /** From `console.log`, or an error that nothing caught, in the user's JavaScript. */
  | { readonly type: "notice"; readonly text: string; readonly isError: boolean }

export const send = (socket: Socket, message: Request | Reply): boolean => socket.write(`${JSON.stringify(message)}\n`)

/** Calls `receive` with each message. A line that is not JSON, is too long or makes `receive` throw hangs up. */
export const onMessage = (socket: Socket, maxLength: number, receive: (message: unknown) => void): void => {
  let pending = ""
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n")
    lines[0] = pending + lines[0]
    pending = lines.pop()!
    try {
      if (pending.length > maxLength) socket.destroy()
      for (const line of lines) receive(JSON.parse(line))
    } catch (error) {
      socket.destroy(error as Error)
    }
  })
}
