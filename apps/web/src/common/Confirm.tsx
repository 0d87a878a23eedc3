import type { ComponentChildren, VNode } from "preact"
import { useId, useLayoutEffect, useRef } from "preact/hooks"

interface Props {
  readonly title: string
  /** The words on the button that goes ahead. */
  readonly action: string
  readonly children: ComponentChildren
  readonly onAnswer: (confirmed: boolean) => void
}

/** Asks before something that cannot be undone. Escape, and Enter too, cancel. */
export const Confirm = ({ title, action, children, onAnswer }: Props): VNode => {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => dialog.current?.showModal(), [])
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={(event) => onAnswer(event.currentTarget.returnValue === "yes")}>
      <h2 id={id}>{title}</h2>
      <p>{children}</p>
      <form method="dialog" class="actions">
        <button class="button">Cancel</button>
        <button class="button danger" value="yes">
          {action}
        </button>
      </form>
    </dialog>
  )
}
