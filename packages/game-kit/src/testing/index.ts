export { assertSound, check, type CheckOptions, describeReport, type Failure, type Report } from "./check.ts"
export type { FaultKind } from "./Inspection.ts"
export { play, type Played, simulate, type Simulation } from "./play.ts"
