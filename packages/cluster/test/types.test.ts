import { spawnSync } from "node:child_process"
import { join } from "node:path"
import { expect, it } from "vitest"

it("has the compiler refuse Schemas that disagree with the handlers", () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/typescript/bin/tsc")
  const { stdout, status } = spawnSync(process.execPath, [tsc, "-p", join(import.meta.dirname, "types")], {
    encoding: "utf8"
  })
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 })
})
