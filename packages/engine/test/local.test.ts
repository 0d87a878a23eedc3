import { behavesAsAnEngine } from "./behaviour/index.ts"
import { local } from "./node.ts"

behavesAsAnEngine(local)
