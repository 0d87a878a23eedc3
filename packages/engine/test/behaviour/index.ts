import { describe } from "vitest"
import { startNode } from "../node.ts"
import { api } from "./api.ts"
import { clocks } from "./clocks.ts"
import { crashes } from "./crashes.ts"
import { dialects } from "./dialects.ts"
import { native } from "./native.ts"

/** What must hold however rooms are run. `rooms` is a Layer that gives `Rooms`, and the processes that it needs. */
export const behavesAsAnEngine = (rooms) => {
  for (const [name, part] of Object.entries({ native, dialects, clocks, crashes, api })) {
    describe(`${name}`, () => {
      part((options) => startNode(rooms, options))
    })
  }
}
