import { defineConfig } from "vitest/config"
import shared from "../../../vitest.config.ts"

export default defineConfig({
  resolve: shared.resolve,
  test: {
    include: ["apps/web/test/*.browser.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } }
  }
})
