export * as Roster from "./Roster.ts"
export * as Standings from "./Standings.ts"
export * as Tournament from "./Tournament.ts"
export { TournamentError } from "./TournamentError.ts"
