/** Files: the bundled pages, and an author's own. */
import { Journal } from "@croupier/journal"
import * as Effect from "effect/Effect"
import { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as Response from "effect/http/HttpServerResponse"
import * as HttpStaticServer from "effect/http/HttpStaticServer"
import { readFile, realpath, stat } from "node:fs/promises"
import { isAbsolute, join, relative, sep } from "node:path"
import { fileURLToPath } from "node:url"
import { HttpRefusal } from "./HttpRefusal.ts"

/** The build puts the pages in `dist/web`, and this code in `dist`. */
const bundled = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../../../dist/web" : "web", import.meta.url)
)

const notFound = new HttpRefusal({ status: 404, message: "There is no such page." })

export const bundledPage = (name: string): Effect.Effect<Response.HttpServerResponse, HttpRefusal> =>
  Effect.tryPromise({
    try: async () =>
      Response.uint8Array(await readFile(join(bundled, name)), { contentType: "text/html; charset=utf-8" }),
    catch: () => new HttpRefusal({ status: 503, message: "The pages have not been built: run npm run build." })
  })

export const bundledAssets = Effect.map(HttpStaticServer.make({ root: bundled }), (serve) =>
  Effect.zipWith(HttpServerRequest, serve, ({ url }, response) =>
    // These have a hash of their content in their names.
    Response.setHeader(
      response,
      "cache-control",
      url.startsWith("/croupier/assets/") ? "max-age=31536000, immutable" : "no-cache"
    )
  )
)

/** The steps down from a folder to a path, or `undefined` if the path is not inside it. */
const stepsFrom = (folder: string, path: string): ReadonlyArray<string> | undefined => {
  const way = relative(folder, path)
  const steps = way.split(sep)
  return isAbsolute(way) || steps[0] === ".." ? undefined : steps
}

/** Keeps back dotfiles, whatever a link leads to outside the folder, and the journal with its hands and seeds. */
const isPublic = async (folder: string, journal: string, url: string): Promise<boolean> => {
  const root = await realpath(folder)
  const asked = join(root, decodeURIComponent(url.split("?")[0]!))
  const file = await realpath((await stat(asked)).isDirectory() ? join(asked, "index.html") : asked)
  const visible = (path: string): boolean => stepsFrom(root, path)?.every((step) => !step.startsWith(".")) ?? false
  return visible(asked) && visible(file) && stepsFrom(await realpath(journal), file) === undefined
}

/** An author's pages may load what they like, and can narrow this with a `<meta>` policy of their own. */
const ownPolicy = "object-src 'none'; base-uri 'self'; frame-ancestors 'self'"

export const ownPages = Effect.fnUntraced(function* (folder: string) {
  const journal = join((yield* Journal).data, "journal")
  const serve = yield* HttpStaticServer.make({ root: folder, cacheControl: "no-cache" })
  return Effect.gen(function* () {
    const { url } = yield* HttpServerRequest
    if (!(yield* Effect.promise(() => isPublic(folder, journal, url).catch(() => false)))) return yield* notFound
    return Response.setHeader(yield* serve, "content-security-policy", ownPolicy)
  })
})
