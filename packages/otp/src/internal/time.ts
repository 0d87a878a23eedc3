import * as Duration from "effect/Duration"

/** OTP's default for calls, Sys requests and a worker's shutdown. */
export const defaultTimeout = 5000

// NaN takes the slow way, where it becomes 0: at the top of the deadline heap it would hold up every timer.
export const toMillis = (duration: Duration.Input): number =>
  typeof duration === "number" && duration >= 0 ? duration : Duration.toMillis(Duration.fromInputUnsafe(duration))
