import { checkExpression } from '@millrace/shared/expressions';
import { columnValue, convert } from '@millrace/shared/plan';
import { dt, unboundedText } from '@millrace/shared/types';
import { afterAll } from 'vitest';
import { evaluate } from '../../src/engine/evaluate.ts';
import { openWorkbench } from '../../src/engine/open-workbench.ts';
import type { Workbench } from '../../src/engine/workbench.ts';

export let workbench: Workbench;

/** Each test file that evaluates calls this first. */
export async function openWorkbenchForFile() {
  workbench = await openWorkbench();
  afterAll(() => workbench.close());
}

export const now = new Date(2024, 2, 5, 6, 7, 8, 90);

/** `typeNamed('NUMERIC,10,2')`; a bare `WSTR` is unbounded. */
export function typeNamed(text) {
  const [kind, ...settings] = text.split(',');
  return text === 'WSTR' ? unboundedText : dt(`DT_${kind}`, ...settings.map(Number));
}

/** A value as it is; a failure as `!overflow`, followed by what is left of the value. */
export const shown = ({ value, failure }) => (failure ? `!${failure.kind}${value === null ? '' : ` ${value}`}` : value);

export const scopeOf = (types) => ({
  columns: Object.entries(types).map(([name, type]) => ({ id: name, name, componentName: 'Source', type })),
  variables: [],
});

/** Evaluates an expression for each row. `types` has a type for each column, by name. */
export async function outcomes(text, types = {}, rows = [[]], options = {}) {
  const scope = scopeOf(types);
  const checked = checkExpression(text, scope, options);
  if (checked.fault) return [`!${checked.fault.kind}`];
  return (await evaluate(workbench, checked.scalar, { columns: scope.columns, rows, now })).map(shown);
}

export const outcome = async (text) => (await outcomes(text))[0];

export function converted(from, to, values, rules = { style: 'exact' }) {
  const column = { id: 'value', type: from };
  const rows = values.map((value) => [value]);
  return evaluate(workbench, convert(columnValue(column), to, rules), { columns: [column], rows, now });
}
