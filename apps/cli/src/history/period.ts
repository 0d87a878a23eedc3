import * as Option from "effect/Option"

/** From `from`, and up to but not including `to`. */
export interface Period {
  readonly from: number
  readonly to: number
}

const daysBack = new Map([
  ["today", 0],
  ["yesterday", 1]
])

/** The day, minute or second that a text names, in local time. */
export const parsePeriod = (typed: string, now: Date = new Date()): Option.Option<Period> => {
  const text = typed.trim().toLowerCase()
  const back = daysBack.get(text)
  if (back !== undefined) return Option.some(day(now.getFullYear(), now.getMonth(), now.getDate() - back))

  const found = /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:t| +)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?$/.exec(text)
  if (!found) return Option.none()
  const [, year, month, date, hour, minute, second] = found
  const calendar = [Number(year), Number(month) - 1, Number(date)] as const
  // Date turns 30 February into a day in March.
  if (new Date(...calendar).getMonth() !== calendar[1]) return Option.none()
  if (hour === undefined) return Option.some(day(...calendar))
  const from = new Date(...calendar, Number(hour), Number(minute), Number(second ?? 0)).getTime()
  return Option.some({ from, to: from + (second === undefined ? 60_000 : 1000) })
}

const day = (year: number, month: number, date: number): Period => ({
  from: new Date(year, month, date).getTime(),
  to: new Date(year, month, date + 1).getTime()
})
