/** Where the page is. A room is in the query, since its name may be anything, even `..`. */
import { useEffect, useState } from "preact/hooks"

export interface Address {
  readonly game: string
  readonly room: string
}

export interface Route extends Address {
  readonly watch: boolean
}

const current = (): Route | undefined => {
  const query = new URLSearchParams(location.search)
  const [game, room] = [query.get("game"), query.get("room")]
  return game && room ? { game, room, watch: query.has("watch") } : undefined
}

/** Without an address, the lobby's. */
export const linkTo = (address?: Address, watch = false): string =>
  address === undefined
    ? location.pathname
    : `${location.pathname}?${new URLSearchParams({ game: address.game, room: address.room })}${watch ? "&watch" : ""}`

export const go = (link: string): void => {
  history.pushState(null, "", link)
  dispatchEvent(new PopStateEvent("popstate"))
  scrollTo(0, 0)
}

export const useRoute = (): Route | undefined => {
  const [route, setRoute] = useState(current)
  useEffect(() => {
    const follow = (): void => setRoute(current())
    addEventListener("popstate", follow)
    return () => removeEventListener("popstate", follow)
  }, [])
  return route
}
