import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { Masthead } from "../common/Masthead.tsx"
import { sentence } from "../common/text.ts"
import { stageOf } from "./boards/index.ts"
import { useNameField } from "./NameField.tsx"
import { type Address, linkTo } from "./route.ts"

interface Props {
  readonly address: Address
  readonly game: WebApi.LobbyGame
  /** Why the last try failed. */
  readonly refusal: string | undefined
  readonly onSit: (name: string) => void
}

/** Where a shared link leads. */
export const Invitation = ({ address, game, refusal, onSit }: Props): VNode => {
  const { name, field } = useNameField()
  const { Poster } = stageOf(game.name)
  return (
    <>
      <Masthead home={linkTo()} />
      <main class="invitation tile">
        <div class="poster felt" aria-hidden="true">
          <Poster title={game.title} />
        </div>
        <form
          class="tile-body"
          onSubmit={(event) => {
            event.preventDefault()
            onSit(name)
          }}
        >
          <h1>{game.title}</h1>
          <p class="muted">
            Room <bdi class="room-name">{address.room}</bdi>
          </p>
          {refusal !== undefined && (
            <p class="alert" role="alert">
              {sentence(refusal)}
            </p>
          )}
          {field}
          <div class="actions">
            <button class="button primary">Take a seat</button>
            <a class="button" href={linkTo(address, true)}>
              Watch
            </a>
          </div>
        </form>
      </main>
    </>
  )
}
