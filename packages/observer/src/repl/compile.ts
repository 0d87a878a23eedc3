import { type AnyNode, type Node, parse, type Program } from "acorn"
import { fullAncestor } from "acorn-walk"

/** What compiled code calls on its one parameter. */
export interface Hooks {
  /** On entry to each function and each turn of a loop. */
  check(): void
  /** In place of `check`, in a loop that can await and so might outlive its line. */
  checkAsync(): void
  /** On the operand of each `await`. */
  awaitable(value: unknown): unknown
  import(specifier: string): Promise<unknown>
}

const hooks = "__repl"

const parseLine = (source: string): Program => parse(source, { ecmaVersion: "latest", allowAwaitOutsideFunction: true })

const isUnfinished = (error: unknown, source: string): boolean => {
  const { pos, message } = error as SyntaxError & { pos: number }
  return pos >= source.trimEnd().length || /^Unterminated (template|comment)/.test(message)
}

const isFunction = (node: AnyNode): node is Extract<AnyNode, { params: unknown }> => "params" in node

const rewrite = (source: string, program: Program): string => {
  const text = source.split("")
  // Inner nodes are wrapped first, so that outer text lands outside.
  const wrap = ({ start, end }: Pick<Node, "start" | "end">, before: string, after: string): void => {
    text[start] = before + text[start]
    text[end - 1] += after
  }
  const replaceKeyword = ({ start }: Node, keyword: string, replacement: string): void => {
    text.fill("", start, start + keyword.length)
    text[start] = replacement
  }

  fullAncestor(program, (node, _, ancestors) => {
    if (isFunction(node)) {
      if (node.body.type === "BlockStatement") text[node.body.start] += `${hooks}.check();`
      else wrap(node.body, `(${hooks}.check(), `, ")")
    } else if (/^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type)) {
      const canAwait = (ancestors as Array<AnyNode>).findLast(isFunction)?.async ?? true
      wrap((node as { body: Node }).body, `{${hooks}.${canAwait ? "checkAsync" : "check"}();`, "}")
    } else if (node.type === "AwaitExpression") {
      replaceKeyword(node, "await", `await ${hooks}.awaitable(`)
      text[node.end - 1] += ")"
    } else if (node.type === "ImportExpression") {
      replaceKeyword(node, "import", `${hooks}.import`)
    }
  })

  // Declarations become globals, so that they outlive the line and can be declared again.
  let hoisted = ""
  for (const statement of program.body) {
    if (statement.type === "VariableDeclaration") {
      replaceKeyword(statement, statement.kind, "void (")
      for (const declarator of statement.declarations) if (!declarator.init) text[declarator.end - 1] += " = undefined"
      text[statement.declarations.at(-1)!.end - 1] += ");"
    } else if (statement.type === "ClassDeclaration") wrap(statement, `${statement.id.name} = `, ";")
    else if (statement.type === "FunctionDeclaration")
      hoisted += `globalThis.${statement.id.name} = ${statement.id.name};`
  }

  const last = program.body.findLast(({ type }) => type !== "EmptyStatement")
  if (last?.type === "ExpressionStatement") {
    wrap({ start: last.start, end: source[last.end - 1] === ";" ? last.end - 1 : last.end }, ";return [(", ")]")
  }
  return `(async (${hooks}) => {${hoisted}${text.join("")}\n;return []})`
}

/**
 * Turns a line into an async function of `Hooks`, whose result holds the value of the line if it has one. It gives
 * nothing if the line needs more lines, and throws if it can never be JavaScript.
 */
export const compile = (line: string): string | undefined => {
  // As in Node's REPL, `{ a: 1 }` is an object before it is a block.
  const readings = line.trimStart().startsWith("{") ? [`(${line.replace(/;\s*$/, "")}\n)`, line] : [line]
  let failure: unknown
  for (const source of readings) {
    try {
      return rewrite(source, parseLine(source))
    } catch (error) {
      if (source !== line && (error as { pos: number }).pos > line.length) return undefined
      if (source === line && isUnfinished(error, line)) return undefined
      failure = error
    }
  }
  throw failure
}
