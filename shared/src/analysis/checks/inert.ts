import { produce } from 'immer';
import {
  applyHeld,
  childrenOf,
  type HeldSetting,
  type Id,
  type Inert,
  isStillHeld,
  type PackageDocument,
  tasksAfter,
  type WorkspaceDocument,
} from '../../document/index.ts';
import type { Transaction } from '../../editing/transaction.ts';
import { type Diagnostic, type Fix, Report, type WorkspaceFix } from '../diagnostic.ts';
import type { Formulas } from '../formulas.ts';

const inertKinds: Record<Inert['kind'], { code: string; what: (name: string) => string; loss?: string }> = {
  eventHandler: { code: 'event-handler', what: (name) => `the event handler ${name}` },
  logProvider: { code: 'log-provider', what: (name) => `the log provider ${name}` },
  configuration: { code: 'configuration', what: (name) => `the configuration ${name}` },
  propertyExpression: { code: 'property-expression', what: (name) => `an expression for ${name}` },
  transaction: { code: 'transaction', what: () => 'a transaction', loss: 'Each task commits by itself.' },
  checkpoints: { code: 'checkpoints', what: () => 'checkpoints', loss: 'A run starts from the beginning.' },
  concurrency: { code: 'concurrency', what: (name) => name, loss: 'Its tasks run one at a time.' },
  setting: { code: 'setting', what: (name) => name },
};

function hasUnorderedTasks(document: PackageDocument): boolean {
  const constraints = Object.values(document.constraints);
  return [undefined, ...Object.keys(document.tasks)].some((parent) => {
    const siblings = childrenOf(document, parent);
    const orderedPairs = siblings.reduce((sum, id) => sum + tasksAfter(constraints, id).size - 1, 0);
    return orderedPairs < (siblings.length * (siblings.length - 1)) / 2;
  });
}

function stillMatters({ document, environment }: Formulas, taskId: Id | undefined, entry: Inert): boolean {
  const { kind, component, held } = entry;
  const connections = { ...environment.workspace.connections, ...document.connections };
  if (held && !isStillHeld({ ...document, connections }, held)) return false;
  if (component) return Boolean(document.tasks[taskId ?? '']?.components[component]);
  return kind !== 'concurrency' || hasUnorderedTasks(document);
}

/** Puts `replacement` in the place of an entry, which it finds by value, since the document may have changed since. */
function replace(edit: Transaction, taskId: Id | undefined, entry: Inert, ...replacement: Inert[]): void {
  const { inert: before = [] } = edit.document.tasks[taskId ?? ''] ?? edit.document;
  const after = before.flatMap((each) => (JSON.stringify(each) === JSON.stringify(entry) ? replacement : each));
  const inert = after.length > 0 ? after : undefined;
  if (taskId === undefined) edit.updatePackage({ inert });
  else edit.updateTask(taskId, { inert });
}

function turnOnInWorkspace(workspace: WorkspaceDocument, held: HeldSetting): WorkspaceFix | undefined {
  const [, id = ''] = held.of;
  const connection = produce(workspace, (draft: WorkspaceDocument) => applyHeld(draft, held)).connections[id];
  return connection && { title: 'Turn it on for every package', id, connection };
}

/** What a task, or the package, keeps of its original without effect. It stops a run until its user has seen it. */
export function checkInert(formulas: Formulas, taskId: Id | undefined): Diagnostic[] {
  const { document } = formulas;
  const task = document.tasks[taskId ?? ''];
  const report = new Report(task ? { task: taskId } : {});
  for (const entry of (task ?? document).inert ?? []) {
    if (!stillMatters(formulas, taskId, entry)) continue;
    const { kind, name, held, accepted } = entry;
    const { code, what, loss } = inertKinds[kind];
    const subject = `${task?.name ?? 'The package'} has ${what(name)}`;
    const say = (severity: Diagnostic['severity'], sentences: (string | undefined)[], ...fixes: Fix[]): void =>
      report.add(severity, `${code}-inert`, sentences.filter(Boolean).join(' '), { fixes });
    if (held) {
      const cause = `${subject}, which is switched off because it had no effect when the package was imported.`;
      const leave: Fix = { title: 'Leave it off', apply: (edit) => replace(edit, taskId, entry) };
      const turnOn: Fix = { title: 'Turn it on', apply: (edit) => edit.turnOn(held) };
      if (isStillHeld(document, held)) say('warning', [cause, loss], turnOn, leave);
      else {
        const workspaceFix = turnOnInWorkspace(formulas.environment.workspace, held);
        report.warning(`${code}-inert`, `${cause} Set it in the workspace's connection.`, {
          fixes: [leave],
          workspaceFix,
        });
      }
    } else if (accepted) say('warning', [`${subject}, which has no effect in Millrace.`, loss]);
    else {
      const remedy = 'Get the same result in another way, or choose to run without it.';
      say('error', [`${subject}, which Millrace cannot honour.`, remedy], {
        title: 'Run without it',
        apply: (edit) => replace(edit, taskId, entry, { ...entry, accepted: true }),
      });
    }
  }
  return report.diagnostics;
}
