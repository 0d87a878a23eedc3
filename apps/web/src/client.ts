/** Served as `/croupier/client.js`, for pages that have no bundler. */
export * from "@croupier/client"
