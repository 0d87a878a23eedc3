// Builds the package in the current folder into its dist/: the root package, or one of those that pack alone.
// The manifest's `exports` say what to build, and the `paths` in tsconfig.json say where each one's source is.
import { build } from "esbuild"
import { execFileSync } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join, posix, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { globSync } from "tinyglobby"
import tsconfig from "../tsconfig.json" with { type: "json" }

interface Manifest {
  readonly name: string
  readonly bin?: { readonly croupier: string }
  readonly exports: Readonly<Record<string, string | { readonly default?: string }>>
  readonly dependencies?: Readonly<Record<string, string>>
  readonly peerDependencies?: Readonly<Record<string, string>>
}

const root = dirname(dirname(fileURLToPath(import.meta.url)))
const dist = resolve("dist")
const manifest: Manifest = JSON.parse(readFileSync("package.json", "utf8"))
const paths: Readonly<Record<string, ReadonlyArray<string>>> = tsconfig.compilerOptions.paths
/** What the manifest depends on stays an import. All else that the source reaches becomes part of this package. */
const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
const isExternal = (specifier: string): boolean => external.some((name) => `${specifier}/`.startsWith(`${name}/`))

const libraries = Object.entries(manifest.exports).flatMap(([subpath, target]) =>
  typeof target === "string" || target.default === undefined
    ? []
    : [{ in: join(root, paths[posix.join(manifest.name, subpath)]![0]!), out: posix.basename(target.default, ".js") }]
)

/** One run with shared chunks, so that the command and every subpath use the same instance of each module. */
const bundle = async (): Promise<void> => {
  const { metafile } = await build({
    entryPoints: [...libraries, ...(manifest.bin ? [{ in: join(root, "apps/cli/src/main.ts"), out: "cli" }] : [])],
    outdir: dist,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external,
    metafile: true
  })
  const undeclared = Object.keys(metafile.inputs).find((file) => file.includes("node_modules/"))
  if (undeclared) throw new Error(`${undeclared} is imported, but its package is not a dependency of ${manifest.name}`)
}

const buildPages = async (): Promise<void> => {
  const vite = await import("vite")
  await vite.build({
    configFile: join(root, "apps/web/vite.config.ts"),
    logLevel: "warn",
    build: { outDir: join(dist, "web") }
  })
}

const anyFile = "@croupier/source/"

const declareTypes = (): void => {
  const types = join(dist, "types")
  const project = join(dist, "tsconfig.json")
  const compilerOptions = {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    // The last entry lets the compiler name an inferred type that lies deep in another package.
    paths: Object.fromEntries([
      ...Object.entries(paths).map(([name, [source]]) => [name, [join(root, source!)]]),
      [`${anyFile}*`, [join(root, "*")]]
    ]),
    rootDir: root,
    outDir: types
  }
  const files = libraries.map((library) => library.in)
  writeFileSync(project, JSON.stringify({ extends: join(root, "tsconfig.json"), compilerOptions, files, include: [] }))
  execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "-p", project], {
    stdio: ["ignore", 2, 2]
  })
  rmSync(project)

  for (const [name, [source]] of Object.entries(paths)) {
    if (isExternal(name)) rmSync(join(types, source!.replace(/\/src\/.*/, "")), { recursive: true, force: true })
  }
  for (const file of globSync("**/*.d.ts", { cwd: types })) {
    const relink = (quoted: string, name: string): string =>
      isExternal(name)
        ? quoted
        : `"./${posix.relative(posix.dirname(file), paths[name]?.[0] ?? name.slice(anyFile.length))}"`
    const text = readFileSync(join(types, file), "utf8")
    writeFileSync(join(types, file), text.replace(/(?<=from |import\()"(@croupier\/[\w/.-]+)"/g, relink))
  }
}

// `npx croupier` in the checkout links it into npm's cache, which runs `prepare`, perhaps under a running node.
if (process.env.npm_command !== "exec" || process.env.npm_lifecycle_event !== "prepare") {
  rmSync(dist, { recursive: true, force: true })
  await bundle()
  if (manifest.bin) await buildPages()
  declareTypes()
}
