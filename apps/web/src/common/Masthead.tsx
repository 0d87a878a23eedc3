import type { ComponentChildren, VNode } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"
import { slot } from "./storage.ts"

type Theme = "light" | "dark"

const chosenTheme = slot<Theme>("localStorage", "theme")

const ThemeSwitch = (): VNode => {
  const [theme, setTheme] = useState(chosenTheme.read)
  useLayoutEffect(() => {
    if (theme !== undefined) document.documentElement.dataset.theme = theme
  }, [theme])
  const flip = (): void => {
    const dark = theme === undefined ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark"
    const next = dark ? "light" : "dark"
    chosenTheme.write(next)
    setTheme(next)
  }
  return (
    <button class="icon-button" aria-label="Switch between light and dark" title="Light or dark" onClick={flip}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="7.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M10 2.5a7.5 7.5 0 0 1 0 15z" fill="currentColor" />
      </svg>
    </button>
  )
}

export const Masthead = ({ home, children }: { home: string; children?: ComponentChildren }): VNode => (
  <header class="masthead">
    <a class="brand" href={home}>
      <img src="croupier/icon.svg" alt="" width="30" height="30" />
      <span>Croupier</span>
    </a>
    <div class="masthead-rest">{children}</div>
    <ThemeSwitch />
  </header>
)
