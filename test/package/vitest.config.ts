import { defineConfig } from "vitest/config"
import everyday from "../../vitest.config.ts"

// These install packages, so they are slow and need a registry: `npm test` leaves them out.
export default defineConfig({
  ...everyday,
  test: { include: ["test/package/*.check.ts"], testTimeout: 300_000, hookTimeout: 300_000 }
})
