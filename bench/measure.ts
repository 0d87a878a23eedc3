/** What every side of the actor benchmark shares: its unit, its method and its line of output. */
export interface Measurement {
  readonly value: number
  readonly unit: "ops/s" | "bytes"
}

/** Starts a stopwatch for `count` operations. */
export const stopwatch = (count: number): (() => Measurement) => {
  const began = performance.now()
  return () => ({ value: Math.round((count * 1000) / (performance.now() - began)), unit: "ops/s" })
}

/** Bytes held after a full collection. */
export const settledMemory = (): number => {
  if (globalThis.gc === undefined) throw new Error("measuring memory needs node --expose-gc")
  globalThis.gc()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

/** Starts weighing `count` things that are about to be made. */
export const scale = (count: number): (() => Measurement) => {
  const before = settledMemory()
  return () => ({ value: Math.floor((settledMemory() - before) / count), unit: "bytes" })
}

export const check = (actual: unknown, expected: unknown): void => {
  if (actual !== expected) throw new Error(`expected ${expected}, got ${actual}`)
}

/** The workload that the command line names. */
export const chosen = <Workload>(workloads: Readonly<Record<string, Workload>>): Workload => {
  const name = process.argv[2] ?? ""
  if (Object.hasOwn(workloads, name)) return workloads[name]!
  console.error(`Name a workload: ${Object.keys(workloads).join(", ")}.`)
  process.exit(2)
}

export const report = (measurement: Measurement): never => {
  console.log(JSON.stringify({ workload: process.argv[2], ...measurement }))
  process.exit(0)
}

/** Runs a peer's workload twice, as actors.exs does, and reports the second run. */
export const runTwice = async (workloads: Readonly<Record<string, () => Promise<Measurement>>>): Promise<never> => {
  const workload = chosen(workloads)
  await workload()
  return report(await workload())
}

export const percentile = (values: ReadonlyArray<number>, share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN
