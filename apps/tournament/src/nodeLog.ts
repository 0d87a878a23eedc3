import { Otp } from "@croupier/otp"
import * as Duration from "effect/Duration"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"

/** Rules that throw do so at every table, and the first few reports say it all. */
const mostReports = 10

/** Makes the node's log part of the organiser's news, and keeps it out of the results on stdout. */
export const nodeLog = (tell: (news: string) => void): Layer.Layer<never> => {
  let reports = 0
  const logger = Logger.make(({ message }) => {
    if (++reports > mostReports) return
    for (const line of [message].flat().join(" ").split("\n")) tell(line)
  })
  // The entrants keep the machine busy, so a handler that seems slow says nothing of the node.
  return Layer.merge(Logger.layer([logger]), Layer.succeed(Otp.Settings, { slowHandler: Duration.infinity }))
}
