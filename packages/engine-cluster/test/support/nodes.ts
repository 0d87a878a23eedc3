import { mkdtempSync } from "node:fs"
import { join } from "node:path"
import type { Program, Running } from "../../../cluster/test/support/Program.ts"

export interface GameNode {
  readonly running: Running
  readonly data: string
  readonly native: number
  readonly rpsls: number
  /** What other nodes dial. */
  readonly address: string | undefined
}

/** Runs `croupier start` on free ports: in a cluster, if there is a database. */
export const startNode = async (
  cli: Program,
  database: string | undefined,
  ...flags: Array<string>
): Promise<GameNode> => {
  const data = mkdtempSync(join(cli.folder, "data-"))
  const running = cli.start([
    ..."start --port 0 --rpsls-port 0 --love-letter-port off --web-port off --move-timeout 1m".split(" "),
    `--data=${data}`,
    ...(database ? ["--cluster", database, "--cluster-port", "0"] : []),
    ...flags
  ])
  await running.says(/stops the node/)
  const port = (what: string): number => Number(new RegExp(`:(\\d+) +${what}`).exec(running.output)![1])
  const address = /(\S+) +The cluster's/.exec(running.output)?.[1]
  return { running, data, native: port("Native"), rpsls: port("Rock"), address }
}
