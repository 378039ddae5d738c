import type { Formulas } from '@millrace/shared/analysis';
import {
  type Id,
  type PackageDocument,
  qualifiedName,
  type Variable,
  variablesInScope,
} from '@millrace/shared/document';
import { formatType } from '@millrace/shared/types';
import { UserError } from '../user-error.ts';

const typeOf = ({ isObject, type }: Variable): string => (isObject ? 'Object' : formatType(type));

/** What the task that calls a package lets it see. Secrets pass only through parameters, which keep them secret. */
export function variablesForCallee(formulas: Formulas, taskId: Id): Variable[] {
  const isSecret = (name: string): boolean =>
    formulas.named([name], taskId).some((each) => formulas.isSecret(each, taskId));
  return [...variablesInScope(formulas.document, taskId)].flatMap(([name, { id: _, ...variable }]) =>
    isSecret(name) ? [] : variable,
  );
}

/**
 * A called package, with a declaration for each of its caller's variables that it does not hide with a name of its own.
 * A computed one is read-only there, and has the `value` that it is given here. One that it expects from a caller who
 * has none is left out, so that whatever uses it is refused and does not get the value meant for a run on its own.
 */
export function withCallersVariables(callee: PackageDocument, callers: readonly Variable[]): PackageDocument {
  const own = Object.entries(callee.variables).filter(([, { scope }]) => scope === undefined);
  const taken = new Set([...own.map(([, each]) => each), ...Object.values(callee.parameters)].map(({ name }) => name));
  const variables = { ...callee.variables };
  for (const [id, { fromCaller }] of own) if (fromCaller) delete variables[id];
  for (const theirs of callers) {
    const name = qualifiedName(theirs);
    const [id, declared] = own.find(([, each]) => each.fromCaller && qualifiedName(each) === name) ?? [
      `caller ${name}`,
    ];
    if (!declared && taken.has(theirs.name)) continue;
    if (declared && typeOf(declared) !== typeOf(theirs))
      throw new UserError(`${name} is a ${typeOf(declared)} there, and a ${typeOf(theirs)} here. Give both one type.`);
    const readOnly = declared?.readOnly || theirs.readOnly || theirs.expression !== undefined;
    variables[id] = { ...theirs, scope: undefined, expression: undefined, readOnly, fromCaller: true };
  }
  return { ...callee, variables };
}
