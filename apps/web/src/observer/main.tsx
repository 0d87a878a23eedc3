import { render } from "preact"
import { Dashboard } from "./Dashboard.tsx"
import { connect } from "./api.ts"

render(<Dashboard api={connect()} />, document.body)
