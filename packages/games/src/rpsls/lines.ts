/** What a server of the assignment's protocol says, letter for letter. Players are numbered from 1. */
export const lines = {
  welcome: (player: number): string => `Bienvenido jugador ${player}`,
  waiting: (player: number): string => `Esperando a jugador ${player}`,
  connected: (player: number): string => `Jugador ${player} conectado`,
  disconnected: (player: number): string => `Jugador ${player} desconectado`,
  prompt: "Ingrese su movimiento (1 - 5)",
  won: "Haz ganado.",
  lost: "Perdiste",
  tie: "Empate",
  missed: "Tiempo agotado"
} as const
