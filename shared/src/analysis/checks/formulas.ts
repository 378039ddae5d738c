import { isValidationDelayed } from '../../document/index.ts';
import { type Diagnostic, type Place, Report } from '../diagnostic.ts';
import { nameOfOwner } from '../expressible.ts';
import type { Formula, Formulas } from '../formulas.ts';

function placeOf({ owner, scope, property }: Formula): Place {
  if ('variable' in owner) return { variable: owner.variable, ...(scope && { task: scope }) };
  if ('package' in owner) return { property, propertyExpression: true };
  const home = 'connection' in owner ? { connectionId: owner.connection } : { task: scope, ...owner };
  return { ...home, property, propertyExpression: true };
}

export function titleOfFormula({ document, environment }: Formulas, { owner, field, property }: Formula): string {
  if ('variable' in owner) return `The expression of ${document.variables[owner.variable]?.name}`;
  return `The expression for ${field?.label ?? property} of ${nameOfOwner(document, environment, owner)}`;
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
    // An event's variables are blank until there is an event, so a failure on those says nothing.
    const readsEvent = formula.inputs.some(({ name, isGivenLater }) => isGivenLater && name.startsWith('System::'));
    if (isOwn && !readsEvent) report.add(mayPass ? 'warning' : 'error', 'expression-failed', message);
  }
  return report.diagnostics;
}
