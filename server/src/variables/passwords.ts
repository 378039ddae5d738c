import type { Formulas } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';

const loneVariable = /^\s*@(\w+|\[[^\]]+\])\s*$/;

/** The variables whose whole value is the password of a connection. */
export function passwordVariablesOf(formulas: Formulas): Id[] {
  const { document, environment } = formulas;
  return Object.keys({ ...environment.workspace.connections, ...document.connections })
    .flatMap((connection) => formulas.of({ connection }))
    .filter(({ property, text, inputs }) => property === 'password' && loneVariable.test(text) && inputs.length === 1)
    .flatMap(({ inputs }) => inputs.flatMap(({ id }) => id ?? []));
}
