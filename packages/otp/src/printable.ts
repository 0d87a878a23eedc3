const unsafe = /[\p{Control}\p{Bidi_Control}\p{Line_Separator}\p{Paragraph_Separator}\p{Surrogate}]/gu

const escape = (character: string): string => {
  const code = character.charCodeAt(0)
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`
}

/**
 * A stranger's text as one line that cannot drive a terminal or forge a log entry. Control characters, line breaks
 * and direction overrides become visible escapes such as `\x1b`; accents, emoji and other scripts stay as they are.
 */
export const printable = (text: string): string => text.replace(unsafe, escape)

/** The same for text that may have several lines, which it keeps. */
export const printableLines = (text: string): string => text.split(/\r?\n/).map(printable).join("\n")
