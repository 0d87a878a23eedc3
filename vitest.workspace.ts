import { globSync } from "tinyglobby"
import type { TestProjectInlineConfiguration } from "vitest/config"

const folders: ReadonlyArray<string> = globSync(["packages/*", "apps/*", "conformance", "examples", "test"], {
  onlyDirectories: true,
  expandDirectories: false
}).map((folder) => folder.replace(/\/$/, ""))

/** One Vitest project per folder, named after it: `npx vitest --project otp`. */
export default folders.map((folder): TestProjectInlineConfiguration => ({
  extends: true,
  test: { name: folder.replace(/.*\//, ""), include: [`${folder}/**/*.test.ts`] }
}))
