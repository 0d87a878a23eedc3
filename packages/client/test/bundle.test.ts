import { build } from "esbuild"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"

it("bundles for a browser from its own files alone", async () => {
  const absWorkingDir = fileURLToPath(new URL("..", import.meta.url))
  const { metafile } = await build({
    absWorkingDir,
    entryPoints: ["src/index.ts"],
    platform: "browser",
    format: "esm",
    bundle: true,
    write: false,
    metafile: true
  })
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("src/"))).toEqual([])
})
