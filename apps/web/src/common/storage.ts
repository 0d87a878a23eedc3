/** JSON in the browser's storage, which may be forbidden or full: the pages then work on, and forget. */
export interface Slot<A> {
  read(): A | undefined
  write(value: A | undefined): void
}

export const slot = <A>(area: "localStorage" | "sessionStorage", name: string): Slot<A> => {
  const key = `croupier/1/${name}`
  return {
    read() {
      try {
        return JSON.parse(window[area].getItem(key) ?? "null") ?? undefined
      } catch {
        return undefined
      }
    },
    write(value) {
      try {
        if (value === undefined) window[area].removeItem(key)
        else window[area].setItem(key, JSON.stringify(value))
      } catch {
        // Only a reload is the worse for it.
      }
    }
  }
}
