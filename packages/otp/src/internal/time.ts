import * as Duration from "effect/Duration"

/** OTP's default for calls, Sys requests and a worker's shutdown. */
export const defaultTimeout = 5000

export const toMillis = (duration: Duration.Input): number =>
  typeof duration === "number" ? duration : Duration.toMillis(Duration.fromInputUnsafe(duration))
