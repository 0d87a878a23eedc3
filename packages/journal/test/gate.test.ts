import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { type Tapped, Token } from "../src/index.ts"
import { client, flushed, open, realDisk, segmentText } from "./support.ts"

const recordsIn = (data: string) =>
  segmentText(data)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(([subject]) => subject !== 0)

it("puts a tick on file in one write, and only then writes once to each socket", async () => {
  const data = temporaryFolder()
  let writes = 0
  const { journal } = await open(data, {}, { write: (...args) => (writes++, realDisk.write(...args)) })
  const onFile: Array<boolean> = []
  const ana = client(journal, () => onFile.push(segmentText(data).includes('"out","three"')))
  const bo = client(journal)
  writes = 0
  ana.connection.send("one")
  bo.connection.send("two")
  ana.connection.send("three")
  ana.connection.close("done")
  ana.connection.send("too late")
  expect(ana.heard).toEqual([])
  await flushed(journal)
  expect([ana.heard, bo.heard]).toEqual([["one\nthree\n", "<end>"], ["two\n"]])
  expect({ writes, onFile }).toEqual({ writes: 1, onFile: [true] })
})

it("holds back for the next write what a sink sends while the gate is open", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const ana = client(journal, () => bo.connection.send("echo"))
  const bo = client(journal, (text) => expect(segmentText(data)).toContain(JSON.stringify(text.trim())))
  ana.connection.send("call")
  bo.connection.send("first")
  await flushed(journal)
  await flushed(journal)
  expect(bo.heard).toEqual(["first\n", "echo\n"])
})

it("serves the other sockets when one sink throws", async () => {
  const { journal, logged } = await open(temporaryFolder())
  const broken = client(journal, () => {
    throw new Error("boom")
  })
  const sound = client(journal)
  broken.connection.send("a")
  sound.connection.send("b")
  await flushed(journal)
  expect(sound.heard).toEqual(["b\n"])
  expect(logged.join()).toContain("boom")
})

it("keeps any text as it was, on one line", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const texts = ['"]\n[0,"boot"]', "back\\slash", "\r\0\u001b[2J", "zażółć 🂡 \u2028", "\ud800", ""]
  const { connection } = client(journal)
  for (const text of texts) connection.received(text)
  await flushed(journal)
  expect(recordsIn(data).slice(1)).toEqual(texts.map((text) => [connection.id, "in", text]))
})

it("counts a flood of blank lines, in its place among the others", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const { connection } = client(journal)
  for (let line = 0; line < 1000; line++) connection.blank(1)
  connection.received("LIST")
  await flushed(journal)
  connection.blank(2)
  await flushed(journal)
  expect(recordsIn(data).map(([, ...fields]) => fields)).toEqual([
    ["open", 6503, "native", "127.0.0.1:50000"],
    ["blank", 1000],
    ["in", "LIST"],
    ["blank", 2]
  ])
})

it("stores and taps a token only as its hash, and sends it as it is", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const tapped: Array<Tapped> = []
  journal.tap((record) => tapped.push(record))
  const token = Token.make()
  const { connection, heard } = client(journal)
  connection.send(`OK {"token":"${token}"}`)
  connection.received(`  resum   ${token} `)
  connection.refused(`unknown command: resum ${token}`)
  await flushed(journal)
  expect(heard).toEqual([`OK {"token":"${token}"}\n`])
  for (const text of [segmentText(data), JSON.stringify(tapped)]) {
    expect(text).not.toContain(token.slice(Token.prefix.length))
    expect(text.split(Token.hash(token))).toHaveLength(4)
  }
})

it("shows a tap each record until it is removed", async () => {
  const { journal } = await open(temporaryFolder())
  const { connection } = client(journal)
  await flushed(journal)
  const seen: Array<string> = []
  const stop = journal.tap(({ kind, text }) => seen.push(`${kind} ${text}`))
  connection.received("MOVE 9")
  connection.late(49.2)
  await flushed(journal)
  stop()
  connection.received("unseen")
  await flushed(journal)
  expect(seen).toEqual(["in MOVE 9", "late 50"])
})

it("writes and speaks what is pending when it is closed", async () => {
  const data = temporaryFolder()
  const { journal, close } = await open(data)
  const { connection, heard } = client(journal)
  connection.send("goodbye")
  await close()
  expect(heard).toEqual(["goodbye\n"])
  expect(segmentText(data)).toContain("goodbye")
})

it("stores a line's JSON as a value, and gives the line back as it was sent", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const tapped: Array<string> = []
  const { connection, heard } = client(journal)
  await flushed(journal)
  journal.tap(({ text }) => tapped.push(text))
  const token = Token.make()
  const values = [null, { 2: 1e21, b: 'Zoë\n"\ud800\u2028', 1: [] }, `\t${token.slice(1)}`, { token }]
  const lines = values.map((value) => `YOUR MOVE ${JSON.stringify(value)}`)
  for (const value of values) connection.sendJson("YOUR MOVE", JSON.stringify(value))
  await flushed(journal)
  expect(heard).toEqual([`${lines.join("\n")}\n`])
  expect(tapped).toEqual(lines.map(Token.conceal))
  expect(recordsIn(data)[2]).toEqual([connection.id, "out", "YOUR MOVE", values[1]])
  expect(segmentText(data)).not.toContain(token)
})
