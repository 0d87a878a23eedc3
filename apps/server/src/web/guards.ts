/** Who may ask what of the web port. */
import { createHash, timingSafeEqual } from "node:crypto"
import type { IncomingHttpHeaders } from "node:http"
import { BlockList, isIP } from "node:net"

export interface Policy {
  /** The address that the port is bound to. */
  readonly boundTo: string
  readonly publicUrl?: URL | undefined
  readonly allowedOrigins?: ReadonlyArray<URL> | undefined
}

const subnets = (...cidrs: ReadonlyArray<string>): ((address: string) => boolean) => {
  const list = new BlockList()
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4")
  for (const [network = "", bits] of cidrs.map((cidr) => cidr.split("/"))) {
    list.addSubnet(network, Number(bits), family(network))
  }
  return (address) => isIP(address) !== 0 && list.check(address, family(address))
}

const isLoopback = subnets("127.0.0.0/8", "::1/128")
const isPrivate = subnets("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined)

/** A page whose own name was made to resolve to 127.0.0.1 would otherwise count as one of ours. */
export const acceptsHost = ({ boundTo, publicUrl }: Policy, { host = "" }: IncomingHttpHeaders): boolean => {
  if (!isLoopback(boundTo)) return true
  const name = parse(`http://${host}`)?.hostname ?? ""
  return /(^|\.)localhost\.?$/.test(name) || isLoopback(name.replace(/^\[|\]$/g, "")) || name === publicUrl?.hostname
}

export const isAllowedOrigin = ({ allowedOrigins = [] }: Policy, origin: string | undefined): origin is string =>
  allowedOrigins.some((allowed) => allowed.origin === origin)

/** A browser always names the page's origin. A program that names none could as well use the TCP port. */
export const acceptsOrigin = (policy: Policy, { origin, host }: IncomingHttpHeaders): boolean => {
  if (origin === undefined || origin === policy.publicUrl?.origin) return true
  const page = /^https?:/.test(origin) ? parse(origin) : undefined
  return (
    (page !== undefined && page.host === parse(`${page.protocol}//${host}`)?.host) || isAllowedOrigin(policy, origin)
  )
}

/** A proxy is on this machine or on a private network; nobody on the internet can claim to be one. */
export const mayBeProxy = (address: string): boolean => isLoopback(address) || isPrivate(address)

/** The address that the proxy saw. It adds that last, after whatever the client claimed. */
export const forwardedFor = (headers: IncomingHttpHeaders): string | undefined => {
  const last = String(headers["x-forwarded-for"]).split(",").at(-1)!.trim()
  const address = /^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/.exec(last)?.slice(1).join("") ?? last
  return isIP(address) === 0 ? undefined : address
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest()

export const isSecret = (secret: string, given: string | undefined): boolean =>
  given !== undefined && timingSafeEqual(digest(secret), digest(given))
