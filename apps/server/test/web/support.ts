import { Server } from "@croupier/server"
import { Layer, Logger, ManagedRuntime } from "effect"
import { on, once } from "node:events"
import { request } from "node:http"
import { text } from "node:stream/consumers"
import { onTestFinished } from "vitest"
import WebSocket from "ws"
import { temporaryFolder } from "../../../../test/support.ts"

export const startWeb = async (web = {}, options = {}, services = Layer.empty) => {
  const ports = { native: 0, rpsls: "off", "love-letter": "off" }
  const layer = Server.layer({
    data: temporaryFolder(),
    ports,
    repl: false,
    clock: 60_000,
    reserveBytes: 1,
    ...options,
    web: { port: 0, ...web }
  })
  const runtime = ManagedRuntime.make(Layer.provide(layer, [Logger.layer([]), services]))
  onTestFinished(() => runtime.dispose())
  const server = await runtime.runPromise(Server)
  const { port, secret } = server.web

  /** Unlike `fetch`, this sends the path and the Host as they are given. */
  const http = async (path, headers = {}, method = "GET") => {
    const [response] = await once(
      request({ host: "127.0.0.1", port, path, method, headers, agent: false }).end(),
      "response"
    )
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  }
  const authorised = { authorization: `Bearer ${secret}` }

  /** `status` is that of the handshake, and `next` gives `undefined` once the socket is closed. */
  const socket = async (headers = {}, path = "/ws") => {
    const ws = new WebSocket(`ws://127.0.0.1:${port}${path}`, { headers }).on("error", () => {})
    onTestFinished(() => ws.terminate())
    const frames = on(ws, "message", { close: ["close"] })
    const status = await new Promise((resolve) => {
      ws.on("open", () => resolve(101)).on("unexpected-response", (_, response) => resolve(response.statusCode))
    })
    const next = async () => (await frames.next()).value?.[0].toString()
    const until = async (start) => {
      for (let line = await next(); line !== undefined; line = await next()) if (line.startsWith(start)) return line
      throw new Error(`closed before ${start}`)
    }
    const rest = async () => {
      const lines = []
      for (let line = await next(); line !== undefined; line = await next()) lines.push(line)
      return lines
    }
    return { ws, status, next, until, rest, send: (...lines) => lines.forEach((line) => ws.send(line)) }
  }

  return {
    ...server,
    port,
    secret,
    http,
    socket,
    authorised,
    run: runtime.runPromise,
    api: async (path, method) => JSON.parse((await http(`/observer/api/${path}`, authorised, method)).body)
  }
}
