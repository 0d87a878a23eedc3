export { type Listening, Server, type ServerOptions, type ServerServices } from "./Server.ts"
export { PortError } from "./ports.ts"
