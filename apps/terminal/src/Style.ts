import { styleText } from "node:util"

const formats = ["bold", "dim", "inverse", "red", "green", "yellow", "cyan", "magenta"] as const

export type Style = Readonly<Record<(typeof formats)[number], (text: string) => string>>

export interface Output extends NodeJS.WritableStream {
  readonly isTTY?: boolean
  readonly columns?: number
  hasColors?(): boolean
}

/** Colours for a terminal that wants them, which Node tells from `NO_COLOR`, `FORCE_COLOR` and `TERM`. */
export const styleFor = (output: Output): Style => {
  const coloured = output.hasColors?.() === true
  const paint = (format: (typeof formats)[number]) => (text: string) =>
    coloured ? styleText(format, text, { validateStream: false }) : text
  return Object.fromEntries(formats.map((format) => [format, paint(format)])) as Style
}
