/** One visit to a room: the connection, the picture on show, and the history. */
import { type Client, connect, type SeatStorage, type Snapshot } from "@croupier/client"
import { useEffect, useRef, useState } from "preact/hooks"
import { roomSlot, type Ticket } from "./memory.ts"
import { type Pace, Pacer, type Told } from "./Pacer.ts"
import type { Route } from "./route.ts"

export interface RoomState {
  readonly client?: Client
  /** What is on show, which may trail `live`. */
  readonly shown?: Snapshot
  readonly live?: Snapshot
  readonly behind: boolean
  readonly history: ReadonlyArray<Line>
  skip(): void
}

export interface Line<Event = unknown> extends Told<Event> {
  readonly id: number
}

const clock = "60s"
const historyLength = 300

const seatStorage = (route: Route): SeatStorage => {
  const seat = roomSlot<string>(route, "seat")
  return {
    getItem: () => seat.read() ?? null,
    setItem: (_key, value) => seat.write(value),
    removeItem: () => seat.write(undefined)
  }
}

export const useRoom = (route: Route, ticket: Ticket, pace: Pace, onRefused: (message: string) => void): RoomState => {
  const saved = roomSlot<ReadonlyArray<Line>>(route, "history")
  const [state, setState] = useState<Omit<RoomState, "skip">>(() => ({
    behind: false,
    history: (route.watch ? undefined : saved.read()) ?? []
  }))
  const skip = useRef(() => {})

  useEffect(() => {
    const stop = new AbortController()
    const update = (change: Partial<RoomState>): void => setState((last) => ({ ...last, ...change }))
    const refuse = (error: Error): void => void (stop.signal.aborted || onRefused(error.message))
    let { history } = state
    let over = false
    const pacer = new Pacer(pace, ({ snapshot, told }, behind) => {
      const rematch = over && snapshot.room?.phase === "playing"
      over = snapshot.room?.phase === "over"
      if (told.length > 0 || rematch) {
        const first = (history.at(-1)?.id ?? 0) + 1
        const lines = told.map((line, index) => ({ ...line, id: first + index }))
        history = [...(rematch ? [] : history), ...lines].slice(-historyLength)
        if (!route.watch) saved.write(history)
      }
      update({ shown: snapshot, behind, history })
    })
    skip.current = () => pacer.skip()
    // What the pacer still holds would otherwise be missing from the history after a reload.
    addEventListener("pagehide", skip.current, { signal: stop.signal })

    const enter = async (): Promise<void> => {
      const storage = route.watch ? undefined : seatStorage(route)
      const client = await connect("ws", { name: ticket.name, storage, signal: stop.signal })
      update({ client })
      client.on("event", (event, text) => pacer.tell({ event, text }))
      client.on("unseated", refuse)
      client.subscribe((live) => {
        update({ live })
        pacer.change(live)
      })
      if (route.watch) await client.watch(route.game, route.room)
      else if (client.snapshot.seating === undefined) {
        history = []
        await client.join(route.game, { room: route.room, options: { clock, ...ticket.options } })
      }
    }
    enter().catch(refuse)
    return () => {
      stop.abort()
      pacer.stop()
    }
  }, [])

  return { ...state, skip: () => skip.current() }
}
