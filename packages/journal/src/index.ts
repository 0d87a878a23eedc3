export * as Token from "./Token.ts"
export type * from "./Writer.ts"
