import { type Constraint, constraintFault, sortedEntries } from '../../document/index.ts';
import { type Diagnostic, Report } from '../diagnostic.ts';
import type { Formulas } from '../formulas.ts';
import { checkCondition } from '../task-view.ts';
import { checkRaces } from './races.ts';

function checkEachConstraint(formulas: Formulas): Diagnostic[] {
  const { document } = formulas;
  const sound: Constraint[] = [];
  return sortedEntries(document.constraints).flatMap(([id, constraint]) => {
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

/** The constraints that the package has, and those that it lacks. */
export const checkConstraints = (formulas: Formulas): Diagnostic[] => [
  ...checkEachConstraint(formulas),
  ...checkRaces(formulas),
];
