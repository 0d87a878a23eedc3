/** Compiles the benchmarks as the package is compiled. Run through tsx, the same source is several times slower. */
import { build } from "esbuild"
import { globSync } from "tinyglobby"

for (const folder of ["bench", "bench/peers"]) {
  await build({
    entryPoints: globSync(`${folder}/*.ts`),
    outdir: `${folder}/dist`,
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node"
  })
}
