import { type Analysis, planFlow } from '@millrace/shared/analysis';
import type { Run } from '@millrace/shared/api';
import type { ComponentDefinition } from '@millrace/shared/components';
import { dataFlowIds } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { executeFlow } from '../engine/execute-flow.ts';
import { FlowError } from '../engine/flow.ts';
import { limitMemory } from '../engine/open-workbench.ts';
import { validatePackage } from '../metadata/index.ts';
import { messageOf, UserError } from '../user-error.ts';
import { accessFor, environmentFor } from '../workspace/index.ts';
import { type Progress, progressInterval, type RunJob } from './jobs.ts';
import { FlowRecorder } from './recorder.ts';
import { endRun, packageNameOf } from './records.ts';
import { applySettings } from './settings.ts';
import { keepVariables, taskVariables } from './variables.ts';
import type { Workbenches } from './workbenches.ts';

interface Surroundings {
  readonly workbenches: Workbenches;
  readonly signal: AbortSignal;
  /** Takes the place of the built-in registry. */
  readonly components?: readonly ComponentDefinition[];
  report(progress: Progress): void;
}

/** Remembers the secrets that are handed out, so that a database's message cannot carry one into the record. */
function guardSecrets(access: Access): { access: Access; redact(text: string): string } {
  const secrets = new Set<string>();
  return {
    access: {
      resolvePath: (connection, path) => access.resolvePath(connection, path),
      secretOf(connection) {
        const secret = access.secretOf(connection);
        if (secret) secrets.add(secret);
        return secret;
      },
    },
    redact: (text) => [...secrets].reduce((clean, secret) => clean.replaceAll(secret, '***'), text),
  };
}

function refuseIfInvalid({ diagnostics, components }: Analysis): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const lines = errors.map(({ place, message }) => {
    const name = components.get(place.component ?? '')?.component.name;
    return name === undefined || message.includes(name) ? message : `${name}: ${message}`;
  });
  if (lines.length === 0) return;
  const count = lines.length === 1 ? 'an error' : `${lines.length} errors`;
  throw new InvalidPackage(
    [`The package has ${count}, so nothing was run.`, ...lines].join('\n'),
    errors[0]?.place.component,
  );
}

class InvalidPackage extends UserError {
  readonly componentId: string | undefined;

  constructor(message: string, componentId: string | undefined) {
    super(message);
    this.componentId = componentId;
  }
}

async function runTasks(
  job: RunJob,
  access: Access,
  { workbenches, signal, components }: Surroundings,
  report: (saving: boolean) => void,
): Promise<void> {
  const { run, settings = {}, memoryLimit } = job;
  const given = Object.keys(settings).length > 0;
  let declarations = given ? await workbenches.use((workbench) => applySettings(job, settings, workbench)) : job;
  const { document, workspace } = declarations;

  run.activity = { text: 'Validating' };
  const analysis = await validatePackage(
    document,
    { ...(await environmentFor(job.scope)), workspace, ...(components && { components }) },
    access,
    signal,
  );
  refuseIfInvalid(analysis);
  for (const { status, message, place } of analysis.diagnostics) {
    if (status === 'VS_NEEDSNEWMETADATA') run.warnings.push({ message, componentId: place.component });
  }

  const execution = { id: run.id, packageName: packageNameOf(run.file), startedAt: new Date(run.startedAt) };
  for (const taskId of dataFlowIds(document)) {
    const plan = planFlow(document, analysis, taskId);
    const observer = new FlowRecorder(run, plan, () => report(false));
    const onCommit = (): void => {
      run.activity = { text: 'Saving' };
      report(true);
    };
    const context = { access, signal, observer, onCommit, now: execution.startedAt };
    const variables = await workbenches.use(async (workbench) => {
      if (memoryLimit !== undefined) await limitMemory(workbench, memoryLimit);
      return executeFlow(plan, { ...context, workbench, variables: taskVariables(declarations, taskId, execution) });
    });
    observer.committed(document.tasks[taskId]?.components ?? {});
    declarations = keepVariables(declarations, taskId, variables);
    for (const [name, { value }] of variables) if (name.startsWith('User::')) run.variables[name] = value;
    report(false);
  }
}

/** Validates a package, then runs its data flows one after another. Whatever happens is in the record it gives. */
export async function runPackage(job: RunJob, surroundings: Surroundings): Promise<Run> {
  const { run } = job;
  const { workbenches, signal } = surroundings;
  const { access, redact } = guardSecrets(accessFor(job.scope));
  const redacted = <Message extends { message: string }>(each: Message): Message => ({
    ...each,
    message: redact(each.message),
  });
  const snapshot = (): Run => ({
    ...run,
    activity: run.activity && { ...run.activity, percent: workbenches.current?.progress() },
    warnings: run.warnings.map(redacted),
  });
  let saving = false;
  const report = (): void => surroundings.report({ kind: 'progress', run: snapshot(), saving });
  const timer = setInterval(report, progressInterval);
  try {
    await runTasks(job, access, surroundings, (now) => {
      saving = now;
      report();
    });
    return endRun(snapshot(), 'succeeded');
  } catch (error) {
    if (signal.aborted && !saving) return endRun(snapshot(), 'cancelled');
    const blamed = error instanceof FlowError ? error.fault.component : undefined;
    if (blamed) run.components[blamed.id] ??= { name: blamed.name, state: 'failed' };
    const componentId = error instanceof InvalidPackage ? error.componentId : blamed?.id;
    return endRun(snapshot(), 'failed', redacted({ message: messageOf(error), componentId }));
  } finally {
    clearInterval(timer);
  }
}
