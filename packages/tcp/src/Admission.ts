/** Caps on open connections. Ports that share one `Admission` share its caps. */

export interface Caps {
  /** 20,000 by default. */
  readonly maxConnections?: number
  /** 1,000 by default, since a classroom or an office shares one address. Loopback is exempt. */
  readonly maxPerAddress?: number
}

export interface Admission {
  /** Counts a connection in, or says in a sentence why it must be refused. */
  enter(address: string): string | undefined
  /** Counts out a connection that `enter` let in. */
  exit(address: string): void
  readonly open: number
}

const isLoopback = (address: string): boolean => address === "::1" || /^(::ffff:)?127\./.test(address)

export const make = ({ maxConnections = 20_000, maxPerAddress = 1000 }: Caps = {}): Admission => {
  const byAddress = new Map<string, number>()
  let open = 0
  return {
    enter(address) {
      const fromAddress = byAddress.get(address) ?? 0
      if (open >= maxConnections) return `The server is at its limit of ${maxConnections} connections; try again later.`
      if (fromAddress >= maxPerAddress && !isLoopback(address)) {
        return `Your address is at its limit of ${maxPerAddress} connections; close one first.`
      }
      open++
      byAddress.set(address, fromAddress + 1)
      return undefined
    },
    exit(address) {
      const left = (byAddress.get(address) ?? 1) - 1
      open--
      if (left === 0) byAddress.delete(address)
      else byAddress.set(address, left)
    },
    get open() {
      return open
    }
  }
}
