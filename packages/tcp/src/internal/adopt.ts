import { Socket, type SocketConstructorOpts } from "node:net"
import type { Inlet, Limits, Peer } from "../Connection.ts"
import { LineConnection, watchEnd } from "./LineConnection.ts"

interface WithHandle {
  _handle: unknown
}

/**
 * Makes a connection of a socket that was accepted paused, and has it read into a buffer that all sockets share. Left to
 * itself, Node allocates 64 KiB and then a copy for every read. A server cannot give its sockets the `onread` option, so
 * the handle moves to a new Socket, just as `net.Server` gave it to the first.
 */
export const adopt = (
  accepted: Socket,
  buffer: Buffer,
  from: Peer,
  limits: Limits
): { readonly socket: Socket; readonly connection: Inlet } => {
  const callback = (length: number): boolean => (connection.receive(buffer, length), true)
  const holder = accepted as Socket & WithHandle
  // Half-open, so that a client which has finished writing still gets its answers.
  const options = { handle: holder._handle, allowHalfOpen: true, onread: { buffer, callback } }
  const socket = new Socket(options as SocketConstructorOpts)
  const connection = new LineConnection(socket, from, limits)
  holder._handle = null
  accepted.destroy()
  watchEnd(socket, connection)
  return { socket, connection }
}
