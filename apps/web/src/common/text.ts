/** Joins the class names that apply. */
export const classes = (...names: ReadonlyArray<string | false | null | undefined>): string =>
  names.filter(Boolean).join(" ")

export const count = (n: number, one: string, many = `${one}s`): string =>
  `${n.toLocaleString("en")} ${n === 1 ? one : many}`

export const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`)

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

export const list = (words: ReadonlyArray<string>): string => new Intl.ListFormat("en-GB").format(words)
