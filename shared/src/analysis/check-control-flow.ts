import { type Constraint, constraintFault, type Id, type Inert, isValidationDelayed } from '../document/index.ts';
import { type Diagnostic, listOf, type Place, Report } from './diagnostic.ts';
import { ownerIn } from './expressible.ts';
import type { Formula, Formulas } from './formulas.ts';
import { checkCondition } from './task-view.ts';

function placeOf({ owner, scope, property }: Formula): Place {
  if ('variable' in owner) return { variable: owner.variable, ...(scope && { task: scope }) };
  const home = 'connection' in owner ? { connectionId: owner.connection } : { task: scope, ...owner };
  return { ...home, property, propertyExpression: true };
}

export function titleOfFormula({ document, environment }: Formulas, { owner, field, property }: Formula): string {
  if ('variable' in owner) return `The expression of ${document.variables[owner.variable]?.name}`;
  return `The expression for ${field?.label ?? property} of ${ownerIn(document, environment, owner)?.name}`;
}

/** A failure on design-time values is only a warning where a run may have other values, or may never read it. */
export function checkFormula(formulas: Formulas, formula: Formula): Diagnostic[] {
  const { checked, answer, owner, scope = '' } = formula;
  const report = new Report(placeOf(formula));
  if ('fault' in checked) {
    const { message, span } = checked.fault;
    report.error('expression', `${titleOfFormula(formulas, formula)} has a mistake. ${message}`, { at: { span } });
  } else if (answer && 'error' in answer) {
    const isOwn = answer.variable === ('variable' in owner ? owner.variable : undefined);
    const mayPass =
      'variable' in owner || formulas.changeInARun(formula.inputs) || isValidationDelayed(formulas.document, scope);
    const message = `${titleOfFormula(formulas, formula)} fails with the values that the variables have now. ${answer.error}`;
    if (isOwn) report.add(mayPass ? 'warning' : 'error', 'expression-failed', message);
  }
  return report.diagnostics;
}

export function checkConstraints(formulas: Formulas): Diagnostic[] {
  const { document } = formulas;
  const sound: Constraint[] = [];
  return Object.entries(document.constraints)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([id, constraint]) => {
      const [from, to] = [document.tasks[constraint.from], document.tasks[constraint.to]];
      const scope = (to ?? from)?.parent;
      const report = new Report({ constraint: id, ...(scope && { task: scope }) });
      const fault = constraintFault(document, constraint, sound);
      if (fault) {
        report.error('constraint-corrupt', `A precedence constraint cannot stand. ${fault}`, {
          status: 'VS_ISCORRUPT',
          fixes: [{ title: 'Remove the constraint', apply: (edit) => edit.removeConstraint(id) }],
        });
        return report.diagnostics;
      }
      sound.push(constraint);
      const { evaluation = 'outcome', expression = '' } = constraint;
      if (evaluation !== 'outcome') checkCondition(formulas, expression, scope, report, { property: 'expression' });
      return report.diagnostics.map((each) => ({
        ...each,
        message: `From ${from?.name} to ${to?.name}: ${each.message}`,
      }));
    });
}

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
