import type { Rpsls } from "@croupier/games"
import type { VNode } from "preact"

/** A finger is a thick line with an outline. */
const Fingers = ({ paths }: { paths: ReadonlyArray<string> }): VNode => (
  <>
    {paths.map((d) => (
      <g key={d}>
        <path class="finger-edge" d={d} />
        <path class="finger" d={d} />
      </g>
    ))}
  </>
)

const palm = "M28 55v11q0 15 10 21v6h28v-6q10-6 10-21V55"
const thumbOut = "M36 77Q22 70 14 55"

/** The fingers that stand behind the palm, and those that are folded over it. */
const poses: Readonly<Record<Exclude<Rpsls.Sign, 4>, readonly [ReadonlyArray<string>, ReadonlyArray<string>]>> = {
  1: [[], ["M70 43v13", "M58 38v18", "M46 36v18", "M34 39v15", "M26 57q0 12 10 12h14"]],
  2: [["M70 60V31", "M58 60V18", "M46 60V13", "M34 60V20", thumbOut], []],
  3: [
    ["M35 60 24 18", "M46 60 52 13"],
    ["M70 49v12", "M58 46v15", "M28 62q2 9 11 8l13-3"]
  ],
  5: [["M70 62 82 31", "M59 58 74 17", "M45 58 34 13", "M34 60 24 22", "M36 78Q20 73 10 61"], []]
}

/** Seen from the side, as for a shadow puppet. */
const Lizard = (): VNode => (
  <>
    <path
      class="palm"
      d="M38 93V79q-3-8-11-11l-12-6c-7-4-3-13 4-11l15 5q11 2 12-6 0-7-12-7H15C6 43 5 33 13 30l30-12q13-4 21 5l8 11q6 9 3 22l-9 27v10"
    />
    <path class="crease" d="M15 36l24-7M56 68q5-6 5-14" />
    <circle cx="52" cy="31" r="2.6" />
  </>
)

export const Hand = ({ sign }: { sign: Rpsls.Sign }): VNode => (
  <svg class={`hand-sign sign-${sign}`} viewBox="0 0 100 104" aria-hidden="true">
    {sign === 4 ? (
      <Lizard />
    ) : (
      <>
        <Fingers paths={poses[sign][0]} />
        <path class="palm" d={palm} />
        {poses[sign][1].length === 0 && <path class="crease" d="M40 66q9 4 10 14" />}
        <Fingers paths={poses[sign][1]} />
      </>
    )}
    <rect class="cuff" x="34" y="89" width="36" height="13" rx="3" />
  </svg>
)
