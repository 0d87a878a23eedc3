import { Engine } from "@croupier/engine"
import { Source } from "@croupier/observer"
import { Otp } from "@croupier/otp"
import { Topology } from "@croupier/server"
import { Effect, Layer, Stream } from "effect"
import { expect, it } from "vitest"
import { startWeb } from "./support.ts"

const withMatch = async (node) => {
  const player = await node.socket()
  player.send("LOGIN Wilhelmina", "JOIN love-letter parlour bots=yes")
  const { token } = JSON.parse((await player.until("OK {")).slice(3))
  const { hand } = JSON.parse((await player.until('STATE {"round"')).slice(6))
  return { token, hand }
}

it("serves Prometheus text with no name or secret in it", async () => {
  const node = await startWeb({}, { repl: true })
  const { token } = await withMatch(node)
  const { body, headers } = await node.http("/metrics")
  expect(headers["content-type"]).toContain("version=0.0.4")
  for (const line of body.trimEnd().split("\n"))
    expect(line).toMatch(/^(# (HELP|TYPE) croupier_\w+ .+|croupier_\w+ [\d.]+)$/)
  expect(body).toMatch(/^croupier_matches 1$/m)
  expect(body).toMatch(/^# TYPE croupier_messages_total counter$/m)
  for (const secret of ["Wilhelmina", "parlour", token, node.secret]) expect(body).not.toContain(secret)
  for (const path of ["/METRICS", "/metrics/", "/metrics;x"]) expect((await node.http(path)).status).toBe(404)
  expect((await node.http("/metrics")).body).toMatch(/^croupier_restarts_total 0$/m)
})

it("says at /healthz whether the node is up", async () => {
  const node = await startWeb()
  expect(await node.http("/healthz")).toMatchObject({ status: 200, body: "ok\n" })
  ;(await node.run(Engine)).mode = "draining"
  expect(await node.http("/healthz")).toMatchObject({ status: 503, body: "stopping\n" })
})

it("says at /healthz that the tree is down, once it is", async () => {
  const node = await startWeb()
  const [tree] = (await node.run(Otp.Otp)).applications
  await node.run(tree.stop)
  ;(await node.run(Engine)).mode = "running"
  expect(await node.http("/healthz")).toMatchObject({ status: 503, body: "down\n" })
})

it("samples only while somebody reads", async () => {
  const node = await startWeb()
  const source = await node.run(Source.Source)
  const { samples } = source
  let sampling = 0
  source.samples = (...args) =>
    samples(...args).pipe(Stream.onStart(Effect.sync(() => sampling++)), Stream.ensuring(Effect.sync(() => sampling--)))

  const response = await fetch(`http://127.0.0.1:${node.port}/observer/api/samples?width=20`, {
    headers: node.authorised
  })
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toContain(`"label":"listener:${node.port}"`)
  expect(sampling).toBe(1)
  await reader.cancel()
  await expect.poll(() => sampling).toBe(0)
})

it("gives a window on the process table, in either direction, and refuses a bad query", async () => {
  const node = await startWeb()
  const pids = async (query) => (await node.api(`processes?order=pid&filter=&${query}`)).rows.map(({ pid }) => pid)
  const all = await pids("reversed=false&offset=0&limit=200")
  expect(await pids("reversed=true&offset=1&limit=2")).toEqual(all.toReversed().slice(1, 3))
  for (const [path, status] of [
    ["processes?order=constructor", 400],
    ["process?pid=x", 400],
    ["process?pid=999999", 404],
    ["replay?id=..&offset=0", 404]
  ]) {
    expect((await node.http(`/observer/api/${path}`, node.authorised)).status, path).toBe(status)
  }
})

it("replays a match as one seat saw it, and says where its room lives", async () => {
  const nodes = [{ address: "node-a:7000", self: true, healthy: true, rooms: 1 }]
  const topology = Layer.succeed(Topology, {
    nodes: Effect.succeed(nodes),
    locate: () => Effect.succeed("node-a:7000")
  })
  const node = await startWeb({}, {}, topology)
  const { hand } = await withMatch(node)
  expect(await node.api("nodes")).toEqual(nodes)
  expect(await node.api("matches?player=nobody")).toEqual({ live: { count: 0, first: [] }, past: [] })

  const { live, past } = await node.api("matches?player=wilhelmina")
  expect(live.first).toMatchObject([{ room: "parlour", node: "node-a:7000" }])
  const dealt = async (query) => (await node.api(`replay?id=${past[0].id}&offset=0${query}`)).steps[0].view.hand
  expect(await dealt("&seat=0")).toEqual(hand)
  expect(await dealt("")).toEqual([])
})
