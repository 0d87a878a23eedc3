import type { VNode } from "preact"
import { useState } from "preact/hooks"
import { guestName, savedName } from "./memory.ts"

export interface Name {
  /** What was typed, or else the guest's name that the field suggests. */
  readonly name: string
  readonly field: VNode
}

export const useNameField = (): Name => {
  const [typed, setTyped] = useState(() => savedName.read() ?? "")
  const [guest] = useState(guestName)
  const change = (text: string): void => {
    setTyped(text)
    savedName.write(text.trim() || undefined)
  }
  return {
    name: typed.trim() || guest,
    field: (
      <label class="field">
        <span>Your name</span>
        <input
          value={typed}
          placeholder={guest}
          maxLength={64}
          autocomplete="nickname"
          spellcheck={false}
          onInput={(event) => change(event.currentTarget.value)}
        />
      </label>
    )
  }
}
