/** Every HTTP route, and the headers that each answer carries. */
import type { Engine, Rooms } from "@croupier/engine"
import type { History, Journal } from "@croupier/journal"
import type { Source } from "@croupier/observer"
import { Health, type Otp } from "@croupier/otp"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as HttpRouter from "effect/http/HttpRouter"
import { HttpServerRequest, ParsedSearchParams } from "effect/http/HttpServerRequest"
import * as Response from "effect/http/HttpServerResponse"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { RequestListener } from "node:http"
import * as Dashboard from "./dashboard.ts"
import { isAllowedOrigin, isSecret, type Policy } from "./guards.ts"
import { lobby } from "./lobby.ts"
import { matches, replay } from "./matches.ts"
import { health, metrics } from "./monitoring.ts"
import { bundledAssets, bundledPage, ownPages } from "./pages.ts"

export type SiteServices = Engine | Rooms | Journal | History | Source.Source | Otp.Otp

export interface Site {
  readonly policy: Policy
  readonly secret: string
  readonly static: string | undefined
}

const usualHeaders = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
  vary: "origin"
}

const refuse = (status: number, message: string): Route<never, never> =>
  Effect.succeed(Response.text(message, { status }))

const challenge = { "www-authenticate": "Bearer" }

const locked = Response.text("The dashboard needs the secret link that start printed.", {
  status: 401,
  headers: challenge
})

type Route<E, R> = Effect.Effect<Response.HttpServerResponse, E, R>

const routes = Effect.fnUntraced(function* ({ policy, secret, static: folder }: Site) {
  const hasSecret = Effect.zipWith(HttpServerRequest, ParsedSearchParams, ({ headers }, { token }) =>
    [/^Bearer +(.*)/i.exec(headers.authorization ?? "")?.[1], token?.toString()].some((given) =>
      isSecret(secret, given)
    )
  )
  const guarded = <E, R>(route: Route<E, R>) =>
    Effect.flatMap(hasSecret, (open) => (open ? route : Effect.succeed(locked)))

  // The page holds no data. It takes the secret out of the address bar, where a class could read it off a projector,
  // so it is also the body of the 401: after a reload it still has the secret, and otherwise it asks for the link.
  const dashboardPage = Effect.zipWith(hasSecret, bundledPage("observer.html"), (open, page) =>
    open ? page : Response.setHeaders(Response.setStatus(page, 401), challenge)
  )

  const shared = <E, R>(route: Route<E, R>) =>
    Effect.zipWith(HttpServerRequest, route, ({ headers: { origin } }, response) =>
      isAllowedOrigin(policy, origin) ? Response.setHeader(response, "access-control-allow-origin", origin) : response
    )

  const { route } = HttpRouter
  return [
    route("GET", "/healthz", yield* health),
    route("GET", "/metrics", metrics),
    route("GET", "/observer", dashboardPage),
    route("GET", "/observer/api/samples", guarded(Dashboard.samples)),
    route("GET", "/observer/api/processes", guarded(Dashboard.processes)),
    route("GET", "/observer/api/process", guarded(Dashboard.process)),
    route("POST", "/observer/api/kill", guarded(Dashboard.kill)),
    route("GET", "/observer/api/crashes", guarded(Dashboard.crashes)),
    route("GET", "/observer/api/nodes", guarded(Dashboard.nodes)),
    route("GET", "/observer/api/matches", guarded(matches)),
    route("GET", "/observer/api/replay", guarded(replay)),
    route("GET", "/croupier/lobby", shared(yield* lobby)),
    route("GET", "/croupier/*", shared(yield* bundledAssets)),
    route("GET", "/play", bundledPage("index.html")),
    folder === undefined ? route("GET", "/", bundledPage("index.html")) : route("GET", "/*", yield* ownPages(folder))
  ] as const
})

/** Serves until the scope closes. */
export const handler = Effect.fnUntraced(function* (
  site: Site
): Effect.fn.Return<RequestListener, never, SiteServices | Scope.Scope> {
  const services = yield* Layer.build(Layer.merge(NodeHttpServer.layerHttpServices, Health.layer()))
  const router = yield* HttpRouter.toHttpEffect(HttpRouter.addAll(routes(site))).pipe(
    // One spelling for each path: the pages' relative addresses depend on it, and so does a proxy that guards one.
    Effect.provideService(HttpRouter.RouterConfig, {
      caseSensitive: true,
      ignoreTrailingSlash: false,
      ignoreDuplicateSlashes: false,
      useSemicolonDelimiter: false
    }),
    Effect.provideContext(services),
    Effect.orDie
  )
  const app = router.pipe(
    Effect.catchTags({
      HttpRefusal: ({ status, message }) => refuse(status, message),
      SchemaError: ({ message }) => refuse(400, message),
      ObserverError: ({ message }) => refuse(404, message),
      MatchNotFound: ({ message }) => refuse(404, message),
      JournalError: ({ message }) => refuse(500, message),
      HttpServerError: () => refuse(404, "There is no such page.")
    }),
    Effect.tapDefect((defect) => Effect.logError("The web port could not answer a request", defect)),
    Effect.zipWith(HttpServerRequest, (response, request) => {
      // When a client hangs up mid-answer, Effect hashes these two into a Cause. By structure, that walks their socket.
      Equal.byReferenceUnsafe(request)
      return Equal.byReferenceUnsafe(Response.setHeaders(response, { ...usualHeaders, ...response.headers }))
    })
  )
  return yield* Effect.provideContext(NodeHttpServer.makeHandler(app, { scope: yield* Effect.scope }), services)
})
