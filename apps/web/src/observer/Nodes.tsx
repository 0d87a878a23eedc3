import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { count } from "../common/text.ts"

export const Nodes = ({ nodes }: { nodes: ReadonlyArray<WebApi.ClusterNode> }): VNode => (
  <section class="panel">
    <header>
      <h2>Nodes</h2>
    </header>
    <ul class="rows">
      {nodes.map(({ address, self, healthy, rooms }) => (
        <li key={address}>
          <p>
            <b>{address}</b> <span class="muted">{self && "this node"}</span>
          </p>
          <span>{count(rooms, "room")}</span>
          <span class={healthy ? "badge good" : "badge bad"}>{healthy ? "up" : "not answering"}</span>
        </li>
      ))}
    </ul>
  </section>
)
