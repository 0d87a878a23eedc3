import { spawnSync } from "node:child_process"
import { cpSync, mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { root, temporaryFolder } from "./support.ts"

const restricted = "eslint(no-restricted-imports)"
const builtin = "import(no-nodejs-modules)"
const cycle = "import(no-cycle)"

const cases: ReadonlyArray<readonly [file: string, imports: string, breaks?: string]> = [
  ["packages/otp/src/upward.ts", "@croupier/tcp", restricted],
  ["packages/otp/src/builtin.ts", "node:fs", builtin],
  ["packages/otp/src/platform.ts", "@effect/platform-node/NodeRuntime", restricted],
  ["packages/otp/src/barrel.ts", "effect", restricted],
  ["packages/otp/src/deep.ts", "effect/Effect"],
  ["packages/game-kit/src/builtin.ts", "node:crypto", builtin],
  ["packages/games/src/builtin.ts", "node:crypto", builtin],
  ["packages/games/src/runtime.ts", "@croupier/otp", restricted],
  ["packages/games/src/kit.ts", "@croupier/game-kit"],
  ["packages/client/src/heavy.ts", "effect/Effect", restricted],
  ["packages/journal/src/upward.ts", "@croupier/engine", restricted],
  ["packages/cluster/src/upward.ts", "@croupier/engine", restricted],
  ["packages/engine-cluster/src/byName.ts", "@croupier/games", restricted],
  ["apps/web/src/heavy.ts", "effect/Effect", restricted],
  ["apps/tournament/src/sideways.ts", "@croupier/terminal", restricted],
  ["packages/tcp/src/downward.ts", "@croupier/otp"],
  ["packages/tcp/src/sideways.ts", "../../observer/src/index.ts", restricted],
  ["packages/engine/src/byName.ts", "@croupier/games", restricted],
  ["packages/engine/src/disguised.ts", "effect-croupier/games", restricted],
  ["packages/engine/src/hen.ts", "./egg.ts", cycle],
  ["packages/engine/src/egg.ts", "./hen.ts", cycle],
  ["apps/terminal/src/inside.ts", "@croupier/engine", restricted],
  ["apps/server/src/upward.ts", "@croupier/terminal", restricted],
  ["apps/cli/src/top.ts", "@croupier/server"]
]

it("refuses imports that run the wrong way, form a cycle or tie a pure package to Node", () => {
  const folder = temporaryFolder()
  cpSync(join(root, ".oxlintrc.json"), join(folder, ".oxlintrc.json"))
  for (const [file, specifier] of cases) {
    mkdirSync(dirname(join(folder, file)), { recursive: true })
    writeFileSync(join(folder, file), `import { it } from "${specifier}"\nexport const used = () => it\n`)
  }

  const oxlint = join(root, "node_modules/oxlint/bin/oxlint")
  const { stdout, status } = spawnSync(process.execPath, [oxlint, "--format=json"], { cwd: folder, encoding: "utf8" })

  const found: Array<{ filename: string; code: string }> = JSON.parse(stdout).diagnostics
  expect(found.map(({ filename, code }) => `${filename} ${code}`).sort()).toEqual(
    cases.flatMap(([file, , rule]) => (rule ? [`${file} ${rule}`] : [])).sort()
  )
  expect(status).toBe(1)
})
