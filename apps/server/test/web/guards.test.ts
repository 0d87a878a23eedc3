import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { temporaryFolder } from "../../../../test/support.ts"
import { Client } from "../../../../packages/engine/test/Client.ts"
import { acceptsHost, forwardedFor, mayBeProxy } from "../../src/web/guards.ts"
import { startWeb } from "./support.ts"

const statuses = (keys, ask) =>
  Promise.all(keys.map(async (key) => [key, (await ask(key)).status])).then(Object.fromEntries)
const expectStatuses = async (expected, ask) => expect(await statuses(Object.keys(expected), ask)).toEqual(expected)

describe("origins and hosts", () => {
  const options = {
    publicUrl: new URL("https://games.example/club/"),
    allowedOrigins: [new URL("http://localhost:5173/")]
  }

  it("gives a WebSocket from a foreign origin 403", async () => {
    const node = await startWeb(options)
    await expectStatuses(
      {
        [`http://127.0.0.1:${node.port}`]: 101,
        "http://localhost:5173": 101,
        "https://games.example": 101,
        "http://games.example": 403,
        "https://games.example.other.example": 403,
        "http://localhost:5174": 403,
        "http://127.0.0.1": 403,
        [`chrome-extension://127.0.0.1:${node.port}`]: 403,
        null: 403,
        "http://": 403
      },
      (origin) => node.socket({ origin })
    )
    expect((await node.socket()).status).toBe(101)
    expect((await node.socket({}, "/other")).status).toBe(404)
  })

  it("answers on loopback only to loopback's names and the public one", async () => {
    const node = await startWeb(options)
    const good = ["localhost", `LOCALHOST:${node.port}`, "app.localhost", "127.0.0.1:80", "[::1]:4000", "games.example"]
    const bad = ["other.example", "localhost.other.example", "127.0.0.1.other.example", "notlocalhost", "["]
    const table = (status) =>
      Object.fromEntries([...good.map((host) => [host, status]), ...bad.map((host) => [host, 403])])
    await expectStatuses(table(200), (host) => node.http("/healthz", { host }))
    await expectStatuses(table(101), (host) => node.socket({ host }))
  })

  it("answers to any name once it listens beyond loopback", () => {
    expect(acceptsHost({ boundTo: "0.0.0.0" }, { host: "teachers-laptop:4000" })).toBe(true)
    expect(acceptsHost({ boundTo: "::1" }, { host: "teachers-laptop:4000" })).toBe(false)
  })

  it("lets an admitted origin read the lobby, and nobody the dashboard", async () => {
    const node = await startWeb(options)
    const sharedWith = async (path, origin) =>
      (await node.http(path, { ...node.authorised, origin })).headers["access-control-allow-origin"]
    expect(await sharedWith("/croupier/lobby", "http://localhost:5173")).toBe("http://localhost:5173")
    expect(await sharedWith("/croupier/lobby", "http://localhost:5174")).toBeUndefined()
    expect(await sharedWith("/observer/api/crashes", "http://localhost:5173")).toBeUndefined()
  })

  it("sets a content security policy, on refusals too", async () => {
    const node = await startWeb()
    for (const path of ["/", "/observer", "/missing", "/observer/api/crashes"]) {
      expect((await node.http(path)).headers).toMatchObject({
        "content-security-policy": expect.stringMatching(
          /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/
        ),
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer"
      })
    }
  })
})

describe("the secret", () => {
  it("guards every part of the dashboard", async () => {
    const node = await startWeb()
    const paths = [
      "samples?width=1",
      "processes",
      "process?pid=2",
      "crashes",
      "nodes",
      "matches",
      "replay?id=1&offset=0"
    ]
    for (const headers of [{}, { authorization: "Bearer " }, { authorization: `Bearer ${node.secret}x` }]) {
      await expectStatuses(Object.fromEntries(paths.map((path) => [path, 401])), (path) =>
        node.http(`/observer/api/${path}`, headers)
      )
      expect((await node.http("/observer/api/kill?pid=2", headers, "POST")).status).toBe(401)
    }
    expect((await node.http(`/observer/api/crashes?token=${node.secret}`)).status).toBe(200)
    expect((await node.http("/observer/api/kill?pid=2", node.authorised)).status).toBe(404)
    expect((await startWeb()).secret).not.toBe(node.secret)
  })
})

describe("caps", () => {
  const from = (node, address) => node.socket({ "x-forwarded-for": address })

  it("are shared with the TCP ports, and freed on hanging up", async () => {
    const node = await startWeb({}, { maxConnections: 2 })
    const tcp = new Client(node.ports.native)
    await tcp.next()
    const admitted = await node.socket()
    expect(await (await node.socket()).rest()).toEqual([
      expect.stringMatching(/^ERROR unavailable .* limit of 2 connections/)
    ])
    expect((await node.http("/")).status).toBe(503)
    admitted.ws.terminate()
    tcp.socket.destroy()
    await expect.poll(() => node.admission.open).toBe(0)
  })

  it("hold for each address behind a trusted proxy, whatever the client claims", async () => {
    const node = await startWeb({ trustProxy: true }, { maxPerAddress: 1 })
    const first = await from(node, "192.0.2.1")
    expect(await first.next()).toBe("HELLO croupier 1")
    expect(await (await from(node, "127.0.0.1, 192.0.2.1")).next()).toMatch(/^ERROR unavailable Your address/)
    expect(await (await from(node, "192.0.2.2")).next()).toBe("HELLO croupier 1")
    first.ws.close()
    await expect.poll(() => node.admission.open).toBe(1)
    expect(await (await from(node, "192.0.2.1")).next()).toBe("HELLO croupier 1")
  })

  it("ignore X-Forwarded-For unless told to trust it, and from a public address", async () => {
    const node = await startWeb({}, { maxPerAddress: 1 })
    await from(node, "192.0.2.1")
    expect(await (await from(node, "192.0.2.1")).next()).toBe("HELLO croupier 1")
    expect(["::ffff:127.0.0.1", "172.17.0.1", "fd00::1", "192.0.2.1", "2001:db8::1"].map(mayBeProxy)).toEqual([
      true,
      true,
      true,
      false,
      false
    ])
  })

  it.each([
    ["192.0.2.1:5000", "192.0.2.1"],
    ["192.0.2.9 , [2001:db8::1]:5000", "2001:db8::1"],
    ["2001:db8::1", "2001:db8::1"],
    ["unknown", undefined],
    [undefined, undefined]
  ])("read the forwarded address %s", (header, address) => {
    expect(forwardedFor({ "x-forwarded-for": header })).toBe(address)
  })
})

describe("an author's own pages", () => {
  it("are served without dotfiles, the journal, or anything outside their folder", async () => {
    const outside = temporaryFolder()
    const site = join(outside, "site")
    for (const folder of ["docs", ".git", "linked"]) mkdirSync(join(site, folder), { recursive: true })
    for (const file of ["index.html", "docs/index.html", "café menu.js", ".env", ".git/config", "../private.txt"]) {
      writeFileSync(join(site, file), file)
    }
    symlinkSync(join(outside, "private.txt"), join(site, "link.txt"))
    symlinkSync(join(outside, "private.txt"), join(site, "linked/index.html"))
    const node = await startWeb({ static: site }, { data: join(site, "data") })
    writeFileSync(join(site, "data/journal/note.txt"), "")

    await expectStatuses(
      {
        "/": 200,
        "/docs": 301,
        "/docs/": 200,
        "/caf%C3%A9%20menu.js?v=1": 200,
        "/healthz": 200,
        "/.env": 404,
        "/%2egit/config": 404,
        "/../private.txt": 404,
        "/..%2fprivate.txt": 404,
        "/croupier/../../../package.json": 404,
        "/link.txt": 404,
        "/linked/": 404,
        "/data/journal/note.txt": 404,
        "/%ff": 404,
        "/%00": 404
      },
      node.http
    )
    expect(await node.http("/")).toMatchObject({
      body: "index.html",
      headers: { "content-type": "text/html; charset=utf-8" }
    })
  })
})
