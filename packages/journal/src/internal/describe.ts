import type { Tapped } from "../Writer.ts"
import type { StoredRecord } from "./format.ts"

/** A connection's record as a kind and a text; nothing for any other record. */
export const describe = (record: StoredRecord): Pick<Tapped, "kind" | "text"> | undefined => {
  switch (record[1]) {
    case "out":
      return { kind: "out", text: record.length === 3 ? record[2] : `${record[2]} ${JSON.stringify(record[3])}` }
    case "in":
    case "refused":
    case "removed":
    case "close":
    case "blank":
    case "late":
      return { kind: record[1], text: String(record[2]) }
    case "open":
      return { kind: "open", text: `from ${record[4]} to port ${record[2]} (${record[3]})` }
    case "seat":
      return { kind: "seat", text: `seat ${record[3]} of match ${record[2]}, from ${record[5]}` }
    case "unseat":
      return { kind: "unseat", text: "" }
    default:
      return undefined
  }
}
