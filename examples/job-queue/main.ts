// npx tsx examples/job-queue/main.ts
import { setTimeout as sleep } from "node:timers/promises"
import { createJobQueue } from "./JobQueue.ts"

const queue = createJobQueue({ concurrency: 2, attempts: 3 })

/** An upload that fails `failures` times before it works. */
const upload = async (file: string, failures: number): Promise<void> => {
  let attempt = 0
  try {
    await queue.run(async (signal) => {
      await sleep(100, undefined, { signal })
      if (++attempt <= failures) throw new Error("connection reset")
    })
    console.log(`${file}: uploaded at attempt ${attempt}`)
  } catch (error) {
    console.log(`${file}: gave up after ${attempt} attempts (${error})`)
  }
}

await Promise.all([upload("a.png", 0), upload("b.png", 2), upload("c.png", 5)])
await queue.close()
