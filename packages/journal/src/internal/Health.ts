import type { Condition } from "../Writer.ts"

export type Report = (level: "Info" | "Warn" | "Error", message: string) => void

/** What is known to be wrong with the disk, and who wants to hear when that changes. */
export class Health {
  readonly #report: Report
  readonly #folder: string
  readonly listeners = new Set<(condition: Condition) => void>()
  condition: Condition = "ok"
  writeError: string | undefined
  syncError: string | undefined
  syncHangs = false
  lowOnSpace = false

  constructor(folder: string, report: Report) {
    this.#folder = folder
    this.#report = report
  }

  /** Call it after changing a field. */
  review(onDefect: (defect: unknown) => void): void {
    const error = this.writeError ?? this.syncError
    const condition = error !== undefined ? "full" : this.syncHangs ? "slow" : this.lowOnSpace ? "low" : "ok"
    if (condition === this.condition) return
    this.condition = condition
    const journal = `The journal in ${this.#folder}`
    const sentences: Record<Condition, string> = {
      ok: `${journal} is working normally again.`,
      low: `${journal} is low on disk space: new matches are refused until some is freed.`,
      full: `${journal} cannot be written (${error}): play is held until it can.`,
      slow: `${journal} is waiting for a slow disk: play is held until it answers.`
    }
    this.#report(condition === "ok" ? "Info" : condition === "low" ? "Warn" : "Error", sentences[condition])
    for (const listener of this.listeners) {
      try {
        listener(condition)
      } catch (defect) {
        onDefect(defect)
      }
    }
  }
}
