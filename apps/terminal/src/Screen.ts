import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from "node:readline"
import { type Output, type Style, styleFor } from "./Style.ts"

export interface Streams {
  readonly input: NodeJS.ReadableStream & { readonly isTTY?: boolean }
  readonly output: Output
}

export interface ScreenListener {
  /** A line has come, or the input has ended. */
  input(): void
  /** The words that Tab may complete. */
  choices(): ReadonlyArray<string>
}

/** Piped input is read no further ahead than this. */
const readAhead = 1000

/** A scrolling transcript with one line of input under it, which output never disturbs. */
export class Screen {
  /** Whether a person is typing, as opposed to a pipe or a file. */
  readonly typed: boolean
  readonly style: Style
  listener: ScreenListener | undefined
  readonly #output: Output
  readonly #editing: boolean
  readonly #readline: Interface
  readonly #lines: Array<string> = []
  #closed = false

  constructor({ input, output }: Streams) {
    this.typed = input.isTTY === true
    this.style = styleFor(output)
    this.#output = output
    this.#editing = this.typed && output.isTTY === true && process.env["TERM"] !== "dumb"
    this.#readline = createInterface({
      input,
      output: this.#editing ? output : undefined,
      terminal: this.#editing,
      prompt: "",
      crlfDelay: Infinity,
      completer: (typed: string) => [this.#complete(typed), typed]
    })
    this.#readline.on("line", (line) => {
      if (line.trim() !== "" && this.#lines.push(line.trim()) === readAhead) this.#readline.pause()
      this.listener?.input()
      this.#redraw()
    })
    this.#readline.on("close", () => {
      this.#erase()
      this.#closed = true
      this.listener?.input()
    })
  }

  /** No line is waiting, and none will come. */
  get exhausted(): boolean {
    return this.#closed && this.#lines.length === 0
  }

  get columns(): number {
    return this.#output.columns || 80
  }

  /** Waits for Ctrl-C, which raises no signal while a line is being edited. */
  get interrupted(): Effect.Effect<void> {
    return Effect.callback((resume) => void this.#readline.once("SIGINT", () => resume(Effect.void)))
  }

  peek(): string | undefined {
    return this.#lines[0]
  }

  take(): string | undefined {
    if (this.#lines.length === readAhead && !this.#closed) this.#readline.resume()
    return this.#lines.shift()
  }

  /** `text` is trusted: whatever came from a server must have been through `printable`. */
  print(text: string): void {
    this.#erase()
    this.#output.write(`${text}\n`)
    this.#redraw()
  }

  /** Shows a line of piped input where a person would have typed it. */
  echo(line: string): void {
    if (!this.typed) this.print(`> ${printable(line)}`)
  }

  setPrompt(prompt: string): void {
    if (prompt === this.#readline.getPrompt()) return
    this.#erase()
    this.#readline.setPrompt(prompt)
    this.#redraw()
  }

  close(): void {
    this.listener = undefined
    this.#readline.close()
  }

  #complete(typed: string): ReadonlyArray<string> {
    return (this.listener?.choices() ?? [])
      .filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()))
      .map((choice) => typed + choice.slice(typed.length))
  }

  #erase(): void {
    if (!this.#editing || this.#closed) return
    const { rows } = this.#readline.getCursorPos()
    moveCursor(this.#output, 0, -rows)
    cursorTo(this.#output, 0)
    clearScreenDown(this.#output)
    // Or readline would climb over the rows of wrapped input again, by a count that a paste leaves stale.
    Object.assign(this.#readline, { prevRows: 0 })
  }

  #redraw(): void {
    if (this.#editing && !this.#closed) this.#readline.prompt(true)
  }
}

export const open = (streams: Streams): Effect.Effect<Screen, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => new Screen(streams)),
    (screen) => Effect.sync(() => screen.close())
  )
