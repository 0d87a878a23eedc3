import { Cluster } from "@croupier/cluster"
import { Otp } from "@croupier/otp"
import { Layer, Logger, ManagedRuntime } from "effect"
import { onTestFinished } from "vitest"

/** A node in this process, for the length of a test. */
export const startNode = async (options, hosted = Layer.empty, services = Layer.empty) => {
  const runtime = ManagedRuntime.make(
    hosted.pipe(
      Layer.provideMerge([Cluster.layer({ port: 0, ...options }), Otp.layer]),
      Layer.provideMerge([Logger.layer([]), services]),
      Layer.fresh
    )
  )
  onTestFinished(() => runtime.dispose())
  return { ...(await runtime.runPromise(Cluster)), run: runtime.runPromise, stop: () => runtime.dispose() }
}
