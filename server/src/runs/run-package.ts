import { hostname } from 'node:os';
import type { ComponentDefinition } from '@millrace/shared/components';
import type { PackageDocument, WorkspaceDocument } from '@millrace/shared/document';
import type { Checkpoint, RunIdentity } from '@millrace/shared/runs';
import { Scratch } from '../disk/scratch.ts';
import { Emitter } from '../events/emitter.ts';
import type { EventLog } from '../events/log.ts';
import { Resources } from '../resources/index.ts';
import { type Workbenches, withLazyWorkbench } from '../resources/workbenches.ts';
import { Turns } from '../turns/index.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { Execution } from '../variables/system.ts';
import { realPathOf } from '../workspace/confine.ts';
import { environmentFor, type Scope } from '../workspace/index.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import { invoke, packageFrame } from './invoke.ts';
import type { Checkpointing } from './package-run.ts';

/** A package with all that surrounds it, as plain data that can cross to a child process. */
export interface OpenPackage {
  readonly document: PackageDocument;
  readonly workspace: WorkspaceDocument;
  readonly scope: Scope;
}

export interface RunRequest extends OpenPackage {
  readonly run: RunIdentity;
  /** Why its settings or configurations could not be applied. Not even a handler may then run, on design-time values. */
  readonly refusal?: string;
  readonly memoryLimit?: string;
}

export interface Surroundings {
  readonly workbenches: Workbenches;
  readonly signal: AbortSignal;
  /** Takes the place of the built-in registry. */
  readonly components?: readonly ComponentDefinition[];
}

export const executionOf = ({ id, file, startedAt }: RunIdentity): Execution => ({
  id,
  packageName: packageNameOf(file),
  startedAt: new Date(startedAt),
});

async function withResources(
  { run, memoryLimit }: RunRequest,
  { workbenches, signal }: Surroundings,
  work: (resources: Resources, cacheFolder: string) => Promise<void>,
): Promise<void> {
  const scratch = await Scratch.create();
  const name = `${packageNameOf(run.file)} (process ${process.pid} on ${hostname()})`;
  const resources = new Resources({ signal, turns: new Turns({ name, scratch, signal }), workbenches, memoryLimit });
  try {
    await work(resources, scratch.folder);
  } finally {
    await resources.close().finally(() => scratch.remove());
  }
}

/** Validates a package, then runs the tasks that `checkpoint` leaves to do. Whatever happens is in the events. */
export async function runPackage(
  request: RunRequest,
  surroundings: Surroundings,
  log: EventLog,
  { checkpoint, checkpointing }: { checkpoint?: Checkpoint; checkpointing: Checkpointing },
): Promise<void> {
  const { run, document, workspace, scope, refusal } = request;
  const { signal, components } = surroundings;
  let hasEnded = false;
  log.listen({
    hear({ kind, at }) {
      hasEnded ||= kind === 'ended' && at.length === 0;
    },
  });
  await withResources(request, surroundings, (resources, cacheFolder) =>
    withLazyWorkbench(async (workbench) => {
      if (refusal) throw new UserError(refusal);
      const invocation = {
        document,
        environment: { ...environmentFor(scope), workspace, ...(components && { components }) },
        scope,
        execution: executionOf({ ...run, ...checkpoint?.origin }),
        callStack: scope.file === undefined ? [] : [realPathOf(scope.file)],
        resources,
      };
      const whole = { signal, log, cacheFolder, workbench, checkpointing };
      await invoke(
        packageFrame(invocation, whole, (overhear) => ({ emit: new Emitter(log, [], overhear), checkpoint })),
      );
    }),
  ).catch((error: unknown) => {
    if (hasEnded && !signal.aborted) log.add([], { kind: 'message', severity: 'warning', message: messageOf(error) });
    if (hasEnded) return;
    log.add([], {
      kind: 'ended',
      ...(signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: { message: messageOf(error) } }),
    });
  });
}
