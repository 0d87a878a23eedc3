export * as ClusterRooms from "./ClusterRooms.ts"
export * as PgHistory from "./store/PgHistory.ts"
export { type NodeLoad, Whereabouts } from "./Whereabouts.ts"
