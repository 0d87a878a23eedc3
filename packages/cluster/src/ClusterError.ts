import * as Data from "effect/Data"

/** A node cannot join its cluster. The message is for the user, and there is no `cause` to carry a password. */
export class ClusterError extends Data.TaggedError("ClusterError")<{ readonly message: string }> {}
