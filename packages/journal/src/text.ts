/** How the journal's times and records read in a terminal. */
import { printable } from "@croupier/otp/printable"
import type { Tapped } from "./Writer.ts"

const inLocalTime = (at: number): string => new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString()

/** `2027-01-31 14:05:09`, in local time. */
export const formatDateTime = (at: number): string => inLocalTime(at).slice(0, 19).replace("T", " ")

/** `14:05:09.123`, in local time. */
export const formatTime = (at: number): string => inLocalTime(at).slice(11, 23)

const wording: Record<Tapped["kind"], (text: string) => string> = {
  in: (line) => `C: ${line}`,
  out: (line) => `S: ${line}`,
  open: (where) => `-- connected ${where}`,
  blank: (count) => `-- ${count} blank ${count === "1" ? "line" : "lines"}`,
  refused: (reason) => `!! refused: ${reason}`,
  late: (ms) => `!! that line came ${ms} ms after its deadline`,
  removed: (reason) => `!! ${reason}`,
  seat: (seat) => `-- took ${seat}`,
  unseat: () => "-- done with the match",
  close: (reason) => `-- closed: ${reason}`
}

/** One printable line. `C:` is the client, `S:` the server, `!!` a ruling and `--` any other note. */
export const formatRecord = ({ kind, text }: Pick<Tapped, "kind" | "text">): string => printable(wording[kind](text))
