import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { croupier, spawnSource } from "./croupier.ts"

it("repl and top inspect the chat example", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "croupier-chat-"))
  const options = { cwd, env: { CROUPIER_RUNTIME_DIR: join(cwd, "run"), PORT: "0" } }
  const chat = spawnSource("examples/chat/main.ts", [], options)
  onTestFinished(() => {
    chat.kill("SIGKILL")
    rmSync(cwd, { recursive: true, force: true })
  })
  await once(chat.stdout, "data")
  for (const { stdout } of await Promise.all([croupier(["repl", "-e", "tree"], options), croupier(["top"], options)])) {
    expect(stdout).toMatch(/chat \(restForOne\).*\n.*names \(Registry\)/)
  }
}, 30_000)
