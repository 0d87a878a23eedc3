/**
 * Lines over TCP or WebSocket. Node's modules are fetched when they are needed rather than imported, so that the same
 * file loads in a page, with or without a bundler.
 */
import { ClientError } from "./ClientError.ts"

export interface Transport {
  send(line: string): void
  /** Hangs up after what was sent. The receiver hears no more lines. */
  close(): void
}

export interface Receiver {
  line(line: string): void
  /** Called once. `rest` is any text after the last line break. */
  closed(error: Error | undefined, rest: string): void
}

/** Far above a full `LIST`, and low enough that a server which never ends its line cannot fill the memory. */
const maxLineLength = 16 * 1024 * 1024

/** Cuts text into lines that end in LF or CRLF, however it is chunked. */
export class LineSplitter {
  rest = ""

  push(chunk: string): ReadonlyArray<string> {
    const lines = chunk.split("\n")
    lines[0] = this.rest + lines[0]
    this.rest = lines.pop() ?? ""
    return lines.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line))
  }

  get overflowed(): boolean {
    return this.rest.length > maxLineLength
  }
}

export const tcpUrl = (host: string, port: number): string =>
  `tcp://${host.includes(":") && !host.startsWith("[") ? `[${host}]` : host}:${port}`

const openTcp = (url: URL, receiver: Receiver): Transport => {
  const socket = process
    .getBuiltinModule("node:net")
    .connect({ host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port), noDelay: true, keepAlive: true })
  const splitter = new LineSplitter()
  let failure: Error | undefined
  let listening = true
  socket.setEncoding("utf8")
  socket.on("data", (chunk: string) => {
    for (const line of splitter.push(chunk)) if (listening) receiver.line(line)
    if (splitter.overflowed) socket.destroy(new ClientError("protocol", "The server sent a line of over 16 MiB."))
  })
  socket.on("error", (error) => (failure = error))
  socket.on("close", () => receiver.closed(failure, splitter.overflowed ? "" : splitter.rest))
  return {
    send: (line) => void (socket.writable && socket.write(`${line}\n`)),
    close: () => {
      listening = false
      if (socket.connecting) socket.destroy()
      else socket.destroySoon()
    }
  }
}

const openWebSocket = (url: URL, receiver: Receiver): Transport => {
  // Node 20 has no WebSocket of its own.
  const Socket: typeof WebSocket =
    globalThis.WebSocket ?? process.getBuiltinModule("node:module").createRequire(import.meta.url)("ws")
  const socket = new Socket(url)
  let failure: Error | undefined
  let listening = true
  socket.addEventListener("message", ({ data }) => listening && receiver.line(String(data)))
  socket.addEventListener("error", (event) => (failure = (event as ErrorEvent).error ?? undefined))
  socket.addEventListener("close", () => receiver.closed(failure, ""))
  return {
    send: (line) => void (socket.readyState === Socket.OPEN && socket.send(line)),
    close: () => {
      listening = false
      socket.close()
    }
  }
}

/** Dials `tcp://host:port`, `ws://…` or `wss://…`. In a page, a path such as `/ws` means the page's own server. */
export const open = (address: string, receiver: Receiver): Transport => {
  const page = globalThis.location?.href
  const url = URL.canParse(address, page) ? new URL(address, page) : undefined
  if (url?.protocol === "tcp:" && url.port !== "" && page === undefined) return openTcp(url, receiver)
  if (url !== undefined && /^(http|ws)s?:$/.test(url.protocol)) {
    url.protocol = url.protocol.replace("http", "ws")
    return openWebSocket(url, receiver)
  }
  throw new ClientError("bad-address", `Cannot dial ${address}: use ws://HOST:PORT/ws or, in Node, tcp://HOST:PORT.`)
}

/** Why a connection could not be made, as one sentence. */
export const unreachable = (address: string, cause: Error | undefined): ClientError => {
  const place = address.replace("tcp://", "")
  const code = cause !== undefined && "code" in cause ? cause.code : undefined
  const message =
    code === "ECONNREFUSED"
      ? `Nothing is listening at ${place}: start the server, or check the host and port.`
      : code === "ENOTFOUND" || code === "EAI_AGAIN"
        ? `The host in ${place} was not found: check its spelling.`
        : `Could not reach ${place}: ${cause?.message || "the connection closed before a greeting"}.`
  return new ClientError("unreachable", message, { cause })
}
