import type { Id, Inert } from '../../document/index.ts';
import { listOf } from '../../wording/index.ts';
import { type Diagnostic, Report } from '../diagnostic.ts';
import type { Formulas } from '../formulas.ts';

const inertKinds: Record<Inert['kind'], { code: string; what: string; effect: string }> = {
  eventHandler: { code: 'event-handler', what: 'event handler', effect: 'will not run' },
  logProvider: { code: 'log-provider', what: 'log provider', effect: 'will not be written to' },
  configuration: {
    code: 'configuration',
    what: 'configuration',
    effect: 'will not be applied. Give the values with --set',
  },
  propertyExpression: { code: 'property-expression', what: 'property expression', effect: 'will not be evaluated' },
  transaction: {
    code: 'transaction',
    what: 'transaction',
    effect: 'will not be started, so each task commits by itself',
  },
  checkpoints: {
    code: 'checkpoints',
    what: 'checkpoint file',
    effect: 'will not be used, so a run starts from the beginning',
  },
};

/** One warning for each kind of thing that a task, or the package, keeps without effect. */
export function checkInert({ document }: Formulas, taskId: Id | undefined): Diagnostic[] {
  const task = taskId === undefined ? undefined : document.tasks[taskId];
  const report = new Report(task ? { task: taskId } : {});
  for (const [kind, { code, what, effect }] of Object.entries(inertKinds)) {
    const names = (task ?? document).inert?.filter((each) => each.kind === kind).map(({ name }) => name) ?? [];
    if (names.length === 0) continue;
    const kept = `the ${what}${names.length > 1 ? 's' : ''} ${listOf(names)}`.trimEnd();
    report.warning(`${code}-inert`, `${task?.name ?? 'The package'} keeps ${kept}, which ${effect}.`);
  }
  return report.diagnostics;
}
