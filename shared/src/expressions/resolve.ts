import type { Scalar } from '../plan/scalar.ts';
import { columnValue, variableValue } from '../plan/scalars.ts';
import { columnReference, variableReference } from './references.ts';
import { columnsNamed, type ExpressionScope, isVariableNamed, unqualified } from './scope.ts';
import { type SyntaxOf, typeFaultAt } from './syntax.ts';

const isAlike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export function resolveColumnId({ id, span }: SyntaxOf<'columnId'>, { columns }: ExpressionScope): Scalar {
  const column = columns.find((candidate) => candidate.id === id);
  if (column) return columnValue(column);
  throw typeFaultAt(span, 'This column is not in the input. Put another in its place.');
}

function adviceForVariable(name: string, variables: ExpressionScope['variables']): string {
  const similar = variables.find((variable) => isAlike(unqualified(variable.name), unqualified(name)));
  return similar ? ` Did you mean ${variableReference(similar.name)}?` : '';
}

function adviceForColumn(name: string, { columns, variables }: ExpressionScope): string {
  const column = columns.find((candidate) => isAlike(candidate.name, name));
  if (column) return ` Did you mean ${columnReference(column, columns)}?`;
  const ofNull = ' A NULL needs a type, as in NULL(DT_I4); to test for one, use ISNULL.';
  return adviceForVariable(name, variables) || (isAlike(name, 'NULL') ? ofNull : '');
}

export function resolveColumn({ name, componentName, span }: SyntaxOf<'column'>, scope: ExpressionScope): Scalar {
  const matches = columnsNamed(scope.columns, name, componentName);
  const [column] = matches;
  if (!column) {
    const origin = componentName === undefined ? '' : ` from ${componentName}`;
    throw typeFaultAt(span, `There is no column ${name}${origin}.${adviceForColumn(name, scope)}`);
  }
  if (matches.length === 1) return columnValue(column);
  const choices = matches.map((match) => columnReference(match, scope.columns));
  throw typeFaultAt(span, `${matches.length} columns are named ${name}. Write ${choices.join(' or ')}.`);
}

export function resolveVariable({ name, span }: SyntaxOf<'variable'>, { variables }: ExpressionScope): Scalar {
  const matches = variables.filter((variable) => isVariableNamed(variable.name, name));
  const choices = [...new Set(matches.map((match) => variableReference(match.name)))];
  if (choices.length > 1)
    throw typeFaultAt(span, `Several variables are named ${name}. Write ${choices.join(' or ')}.`);
  if (matches[0]) return variableValue(matches[0].name, matches[0].type);
  throw typeFaultAt(span, `There is no variable or parameter ${name}.${adviceForVariable(name, variables)}`);
}
