import type { Output } from "../internal/protocol.ts"
import * as Report from "../Report.ts"
import { still } from "./screen.ts"
import { type Line, paragraph, print, safeJson } from "./text.ts"
import * as views from "./views.ts"

/** Prints the parts of one answer as they come. Rows wait for the part that ends their list. */
export const makePrinter = (stream: NodeJS.WriteStream): ((output: Output, json: boolean) => void) => {
  const treeRows: Array<Report.TreeRow> = []
  const processRows: Array<Report.Process> = []

  const draw = (output: Extract<Output, { data: unknown }>): Iterable<Line> => {
    switch (output.view) {
      case "info":
        return views.info(output.data)
      case "mailbox":
        return views.mailbox(output.data)
      case "trace":
        return views.trace(output.data)
      case "killed":
        return views.killed(output.data)
      case "steered":
        return views.steered(output.data)
      case "crashes":
        return views.crashes(output.data)
      case "stats":
        return views.stats(output.data)
      case "help":
        return views.help(output.data.words, output.data.bindings, stream.columns || 100)
      case "table":
        return views.objects(output.data)
      case "watch":
      case "top":
        return [...still(output.view, output.data), []]
      default:
        return paragraph(String(output.data))
    }
  }

  return (output, json) => {
    const show = (data: () => unknown, lines: () => Iterable<Line>): void =>
      json ? void stream.write(`${safeJson(JSON.stringify(data()))}\n`) : print(stream, lines())
    switch (output.view) {
      case "treeRows":
        return void treeRows.push(...output.data)
      case "processRows":
        return void processRows.push(...output.data)
      case "tree":
        return show(
          () => Report.nest(treeRows),
          () => views.tree(treeRows)
        )
      case "processes": {
        const rows = processRows.sort(Report.orders[output.order]).slice(0, output.limit)
        return show(
          () => rows,
          () => views.processes(rows, output.count ?? processRows.length)
        )
      }
      case "json":
        return void stream.write(`${safeJson(output.data)}\n`)
      case "unfinished":
        return
      default:
        return show(
          () => output.data,
          () => draw(output)
        )
    }
  }
}
