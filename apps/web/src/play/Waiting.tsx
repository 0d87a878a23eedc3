import type { Protocol } from "@croupier/client"
import type { VNode } from "preact"
import { useRef, useState } from "preact/hooks"
import { classes } from "../common/text.ts"
import { linkTo } from "./route.ts"

const ShareLink = ({ link }: { link: string }): VNode => {
  const input = useRef<HTMLInputElement>(null)
  const [copied, setCopied] = useState(false)
  const copy = async (): Promise<void> => {
    input.current?.select()
    // Browsers keep `clipboard` from a plain-HTTP page on another machine, as in a classroom.
    if (isSecureContext) await navigator.clipboard.writeText(link)
    else document.execCommand("copy")
    setCopied(true)
  }
  return (
    <div class="share">
      <input ref={input} readOnly value={link} aria-label="Link to this room" />
      <button class="button gold" aria-live="polite" onClick={copy}>
        {copied ? "Copied" : "Copy link"}
      </button>
    </div>
  )
}

interface Props {
  readonly room: Protocol.RoomInfo
  readonly seat: number | undefined
  /** Absent for a spectator, and for a game with no bots. */
  readonly onBots: (() => void) | undefined
}

export const Waiting = ({ room, seat, onBots }: Props): VNode => (
  <div class="waiting">
    <ul class="chairs">
      {room.players.map((name, index) => (
        <li key={index} class={classes(name === null && "free")}>
          <span class="chip" aria-hidden="true">
            {name !== null && Array.from(name)[0]!.toUpperCase()}
          </span>
          <bdi>{name ?? "Free seat"}</bdi>
          {index === seat && <span class="tag">you</span>}
        </li>
      ))}
    </ul>
    <p>Send this link to whoever should join. Play starts when every seat is taken.</p>
    <ShareLink link={location.origin + linkTo(room)} />
    {onBots && (
      <button class="button ghost" onClick={onBots}>
        Give the free seats to bots
      </button>
    )}
  </div>
)
