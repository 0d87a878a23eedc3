export { Cluster, type ClusterOptions, type Peer } from "./Cluster.ts"
export { ClusterError } from "./ClusterError.ts"
export * as ClusterServer from "./ClusterServer.ts"
export * as Database from "./Database.ts"
