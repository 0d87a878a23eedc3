/** The flags of `start` that set up the web port. */
import type { WebOptions } from "@croupier/server"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { statSync } from "node:fs"
import { resolve } from "node:path"
import { fail } from "../Failure.ts"
import * as Flags from "../flags.ts"

const webAddress = (text: string): Option.Option<URL> =>
  /^\s*https?:\/\/[^*]+$/i.test(text) && URL.canParse(text) ? Option.some(new URL(text)) : Option.none()

export const webFlags = {
  port: Flags.listenPort("web-port").pipe(
    Flag.withDescription("The port for the pages, the dashboard and WebSockets, or off"),
    Flag.withDefault(4000)
  ),
  static: Flag.String("static").pipe(
    Flag.withMetavar("DIR"),
    Flag.withDescription("Serve your own pages from this folder"),
    Flag.optional
  ),
  allowOrigin: Flag.String("allow-origin").pipe(
    Flag.withMetavar("URL"),
    Flag.withDescription("Let pages from this origin connect; may be repeated"),
    Flag.filterMap(
      (text) => Option.all(text.split(",").map(webAddress)),
      () => "an origin such as http://localhost:5173, or several with commas between"
    ),
    Flag.atLeast(0)
  ),
  publicUrl: Flag.String("public-url").pipe(
    Flag.withMetavar("URL"),
    Flag.withDescription("The address at which people reach the pages through a proxy"),
    Flag.filterMap(webAddress, () => "an address such as https://games.example.org"),
    Flag.optional
  ),
  trustProxy: Flags.toggle("trust-proxy", "Take each client's address from a proxy's X-Forwarded-For")
}

type Given = {
  readonly [Name in keyof typeof webFlags]: (typeof webFlags)[Name] extends Flag.Flag<infer A> ? A : never
}

/** `undefined` if the port is off. */
export const webOptions = Effect.fnUntraced(function* ({ port, trustProxy, ...given }: Given) {
  const folder = Option.getOrUndefined(given.static)
  if (port === "off") {
    return folder === undefined ? undefined : yield* fail("--static needs the web port, so --web-port cannot be off.")
  }
  const isFolder = Effect.try(() => statSync(folder!).isDirectory()).pipe(Effect.orElseSucceed(() => false))
  if (folder !== undefined && !(yield* isFolder)) {
    return yield* fail(`There is no folder "${folder}"; give --static the one that holds your index.html.`)
  }
  return {
    port,
    trustProxy,
    static: folder && resolve(folder),
    allowedOrigins: given.allowOrigin.flat(),
    publicUrl: Option.getOrUndefined(given.publicUrl)
  } satisfies WebOptions
})
