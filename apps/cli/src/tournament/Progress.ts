import { printable } from "@croupier/otp/printable"

interface Output {
  readonly isTTY?: boolean
  readonly columns?: number
  write(text: string): unknown
}

const redrawMillis = 100
const clearLine = "\r\x1b[K"

const span = (millis: number): string =>
  millis < 120_000 ? `${Math.ceil(millis / 1000)} s` : `${Math.round(millis / 60_000)} min`

/** A bar that stays below the news. Without a terminal it is a line for each tenth of the games. */
export class Progress {
  readonly #output: Output
  readonly #total: number
  #startedAt = 0
  #drawnAt = -Infinity
  #bar = ""

  constructor(output: Output, total: number) {
    this.#output = output
    this.#total = total
  }

  say(news: string): void {
    this.#output.write(`${this.#bar && clearLine}${printable(news)}\n${this.#bar}`)
  }

  show(played: number): void {
    const now = performance.now()
    const total = this.#total
    const games = `${played} of ${total} games`
    if (played === 0) this.#startedAt = now
    if (!this.#output.isTTY) {
      const tenth = (count: number): number => Math.floor((10 * count) / total)
      return played > 0 && tenth(played) > tenth(played - 1) ? this.say(games) : undefined
    }
    if (now - this.#drawnAt < redrawMillis) return
    this.#drawnAt = now
    const left = played === 0 ? "" : `, ${span(((now - this.#startedAt) * (total - played)) / played)} left`
    const width = Math.max(0, Math.min(30, (this.#output.columns || 80) - 40))
    this.#bar = `${"█".repeat(Math.round((width * played) / total)).padEnd(width, "░")} ${games}${left}`
    this.#output.write(clearLine + this.#bar)
  }

  end(): void {
    if (this.#bar) this.#output.write(clearLine)
    this.#bar = ""
  }
}
