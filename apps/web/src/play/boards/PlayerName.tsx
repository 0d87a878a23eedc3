import type { Protocol } from "@croupier/client"
import type { VNode } from "preact"

interface Props {
  readonly room: Protocol.RoomInfo
  readonly seat: number
  /** The reader's own seat. */
  readonly own: number | undefined
}

export const nameAt = (room: Protocol.RoomInfo, seat: number): string => room.players[seat] ?? "Empty seat"

export const PlayerName = ({ room, seat, own }: Props): VNode => (
  <span class="player-name">
    <bdi title={nameAt(room, seat)}>{nameAt(room, seat)}</bdi>
    {seat === own && <span class="tag">you</span>}
    {room.away.includes(seat) && <span class="tag">away</span>}
  </span>
)
