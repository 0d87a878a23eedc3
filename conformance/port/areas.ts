import { agent } from "./scenarios/agent.ts"
import { application } from "./scenarios/application.ts"
import { dynamicSupervisor } from "./scenarios/dynamicSupervisor.ts"
import { genServerLifecycle } from "./scenarios/genServerLifecycle.ts"
import { genServerMessages } from "./scenarios/genServerMessages.ts"
import { processGroups } from "./scenarios/processGroups.ts"
import { registry } from "./scenarios/registry.ts"
import { signals } from "./scenarios/signals.ts"
import { stateMachine } from "./scenarios/stateMachine.ts"
import { supervisorChildren } from "./scenarios/supervisorChildren.ts"
import { supervisorRestarts } from "./scenarios/supervisorRestarts.ts"
import { sys } from "./scenarios/sys.ts"
import { task } from "./scenarios/task.ts"
import { timers } from "./scenarios/timers.ts"
import type { Scenario } from "./support/scenario.ts"

/** The port's scenarios, by the name that their area has in `traces/`. */
export const areas: Readonly<Record<string, ReadonlyArray<Scenario>>> = {
  signals,
  timers,
  "gen-server-lifecycle": genServerLifecycle,
  "gen-server-messages": genServerMessages,
  "supervisor-children": supervisorChildren,
  "supervisor-restarts": supervisorRestarts,
  "dynamic-supervisor": dynamicSupervisor,
  registry,
  task,
  agent,
  sys,
  "state-machine": stateMachine,
  "process-groups": processGroups,
  application
}
