import type { Connection } from "./Connection.ts"

/** Connections that wait for a process. It lives outside the process tree, so that no crash there loses one. */
export interface Backlog {
  offer(connection: Connection): void
  /** The oldest connection, which stays here. If there is none, `onOffer` is called once when the next comes. */
  peek(onOffer: () => void): Connection | undefined
  /** False if the connection has been taken already. */
  take(connection: Connection): boolean
}

export const make = (): Backlog => {
  const waiting = new Set<Connection>()
  let wake: (() => void) | undefined
  return {
    offer(connection) {
      waiting.add(connection)
      wake?.()
      wake = undefined
    },
    peek(onOffer) {
      if (waiting.size === 0) wake = onOffer
      return waiting.values().next().value
    },
    take: (connection) => waiting.delete(connection)
  }
}
