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
import { messageOf } from '../user-error.ts';
import { applySettings } from '../variables/settings.ts';
import { realPathOf } from '../workspace/confine.ts';
import { environmentFor, type Scope } from '../workspace/index.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import { invoke, packageFrame } from './invoke.ts';

/** A package with all that surrounds it, as plain data that can cross to a child process. */
export interface OpenPackage {
  readonly document: PackageDocument;
  readonly workspace: WorkspaceDocument;
  readonly scope: Scope;
}

export interface RunRequest extends OpenPackage {
  readonly run: RunIdentity;
  /** From `--set`. */
  readonly settings?: Readonly<Record<string, string>>;
  readonly memoryLimit?: string;
}

export interface Surroundings {
  readonly workbenches: Workbenches;
  readonly signal: AbortSignal;
  /** Takes the place of the built-in registry. */
  readonly components?: readonly ComponentDefinition[];
}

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
  checkpoint?: Checkpoint,
): Promise<void> {
  const { run, scope, settings = {} } = request;
  const { signal, components } = surroundings;
  let hasEnded = false;
  log.listen({
    hear({ kind, at }) {
      hasEnded ||= kind === 'ended' && at.length === 0;
    },
  });
  await withResources(request, surroundings, (resources, cacheFolder) =>
    withLazyWorkbench(async (workbench) => {
      const isGiven = Object.keys(settings).length > 0;
      const { document, workspace } = isGiven ? await applySettings(request, settings, await workbench()) : request;
      const invocation = {
        document,
        environment: { ...environmentFor(scope), workspace, ...(components && { components }) },
        scope,
        execution: { id: run.id, packageName: packageNameOf(run.file), startedAt: new Date(run.startedAt) },
        callStack: scope.file === undefined ? [] : [realPathOf(scope.file)],
        resources,
      };
      const whole = { signal, log, cacheFolder, workbench };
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
