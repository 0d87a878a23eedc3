import { useEffect, useState } from "preact/hooks"

export interface Polled<A> {
  /** The latest answer. It stays while the next is on its way, and after a failure. */
  readonly value?: A | undefined
  readonly error?: Error | undefined
}

/**
 * Asks now, again `every` milliseconds after each answer, and at once when `inputs` change. A hidden tab asks nothing.
 */
export const usePoll = <A>(
  ask: (signal: AbortSignal) => Promise<A>,
  every: number | "once",
  inputs: ReadonlyArray<unknown>
): Polled<A> => {
  const [polled, setPolled] = useState<Polled<A>>({})
  useEffect(() => {
    const stop = new AbortController()
    const { signal } = stop
    let timer: number | undefined
    const poll = async (): Promise<void> => {
      if (document.hidden) return document.addEventListener("visibilitychange", poll, { once: true, signal })
      const next = await ask(signal).then(
        (value) => ({ value, error: undefined }),
        (error: Error) => ({ error })
      )
      if (signal.aborted) return
      setPolled((last) => ({ ...last, ...next }))
      if (every !== "once") timer = window.setTimeout(poll, every)
    }
    void poll()
    return () => {
      stop.abort()
      clearTimeout(timer)
    }
  }, inputs)
  return polled
}
