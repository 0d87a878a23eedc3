/**
 * One node per data folder. The lock is a listening socket, because the system closes that however its process ends,
 * while a pid in a file may come to name another process, or mean nothing in another container.
 */
import { createHash, randomBytes } from "node:crypto"
import { once } from "node:events"
import { mkdir, mkdtemp, readdir, realpath, rm, symlink } from "node:fs/promises"
import { connect, createServer, type Server } from "node:net"
import { join } from "node:path"
import { JournalError } from "../JournalError.ts"
import { type Folder, ownerOnlyFolder } from "./Folder.ts"

type Release = () => Promise<void>

const inUse = (folder: Folder): JournalError =>
  new JournalError({
    message: `Another node is using the data folder ${folder.data}: stop it, or choose another folder with --data.`
  })

const listen = async (path: string): Promise<Server> => {
  const server = createServer((socket) => socket.destroy()).unref()
  await once(server.listen(path), "listening")
  return server
}

const isDead = (path: string): Promise<boolean> => {
  const socket = connect(path)
  return once(socket, "connect")
    .then(
      () => false,
      (error: NodeJS.ErrnoException) => ["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(error.code ?? "")
    )
    .finally(() => socket.destroy())
}

/** A socket's path may have about 100 bytes, and Node cuts a longer one short without a word. */
const longestFolderBytes = 80

/** Gives `use` a path to the folder that is short enough for a socket in it. */
const byShortPath = async <A>(folder: string, use: (path: string) => Promise<A>): Promise<A> => {
  if (Buffer.byteLength(folder) <= longestFolderBytes) return use(folder)
  const links = await mkdtemp("/tmp/croupier-")
  try {
    await symlink(folder, join(links, "lock"))
    return await use(join(links, "lock"))
  } finally {
    await rm(links, { recursive: true, force: true })
  }
}

/** Each contender listens first and looks for others second, so two of them cannot both find nobody. */
const lockWithSocket = async (folder: Folder): Promise<Release> => {
  await mkdir(folder.lock, { recursive: true, mode: ownerOnlyFolder })
  return byShortPath(folder.lock, async (short) => {
    const own = randomBytes(8).toString("hex")
    const server = await listen(join(short, own))
    const release: Release = async () => {
      await once(server.close(), "close")
      await rm(join(folder.lock, own), { force: true })
    }
    for (const other of await readdir(folder.lock)) {
      if (other === own) continue
      if (!(await isDead(join(short, other)))) {
        await release()
        throw inUse(folder)
      }
      await rm(join(folder.lock, other), { force: true })
    }
    return release
  })
}

const lockWithPipe = async (folder: Folder): Promise<Release> => {
  const name = createHash("sha256")
    .update(await realpath(folder.data))
    .digest("hex")
  const server = await listen(`\\\\.\\pipe\\croupier-lock-${name}`).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? inUse(folder) : error
  })
  return async () => void (await once(server.close(), "close"))
}

export const lock = (folder: Folder): Promise<Release> =>
  process.platform === "win32" ? lockWithPipe(folder) : lockWithSocket(folder)
