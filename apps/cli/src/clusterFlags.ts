import { History } from "@croupier/journal"
import type { ServerOptions } from "@croupier/server"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import { fail, type Failure } from "./Failure.ts"
import * as Flags from "./flags.ts"

type Database = Redacted.Redacted<string> | undefined

const defaultPort = 6504

const database = (description: string): Flag.Flag<Database> =>
  Flag.String("cluster").pipe(
    Flag.withMetavar("URL"),
    Flag.withDescription(description),
    Flag.withFallbackConfig(Config.String("CROUPIER_CLUSTER")),
    Flag.optional,
    Flag.map((url) => Option.getOrUndefined(Option.map(url, (text) => Redacted.make(text))))
  )

export const clusterFlags = {
  database: database("Join the cluster that shares this database: postgres://USER:PASSWORD@HOST/NAME"),
  port: Flags.integer("cluster-port", 0, 65_535).pipe(
    Flag.withDescription(`The port for the cluster's other nodes; ${defaultPort} by default`),
    Flag.optional
  ),
  address: Flag.String("cluster-address").pipe(
    Flag.withMetavar("HOST[:PORT]"),
    Flag.withDescription("What the other nodes dial; by default, --host and --cluster-port"),
    Flag.optional
  )
}

interface Given {
  readonly database: Database
  readonly port: Option.Option<number>
  readonly address: Option.Option<string>
}

export const clusterOptions = (
  { database, port, address }: Given,
  host: string
): Effect.Effect<ServerOptions["cluster"], Failure> => {
  if (database === undefined) {
    return Option.isNone(port) && Option.isNone(address)
      ? Effect.undefined
      : fail("--cluster-port and --cluster-address need --cluster, with the database's URL.")
  }
  const everywhere = host === "0.0.0.0" || host === "::"
  if (everywhere && Option.isNone(address)) {
    return fail(`With --host ${host}, say what the other nodes should dial: --cluster-address HOST.`)
  }
  return Effect.succeed({
    database,
    port: Option.getOrElse(port, () => defaultPort),
    host: everywhere ? host : undefined,
    address: Option.getOrElse(address, () => host)
  })
}

export const historyFlag: Flag.Flag<Database> = database("Read a cluster's database instead of a data folder")

export const historyAt = (data: string, cluster: Database): Layer.Layer<History, { readonly message: string }> =>
  cluster === undefined
    ? History.layer(data)
    : Layer.unwrap(
        Effect.map(
          Effect.promise(() => import("@croupier/engine-cluster")),
          ({ PgHistory }) => PgHistory.layer(cluster)
        )
      )
