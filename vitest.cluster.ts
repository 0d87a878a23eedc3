import { defineConfig } from "vitest/config"
import base from "./vitest.config.ts"

/** The tests that need PostgreSQL and several processes: `npm run test:cluster`. */
export default defineConfig({
  resolve: base.resolve!,
  test: {
    include: ["{packages,apps}/*/test/**/*.cluster.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } }
  }
})
