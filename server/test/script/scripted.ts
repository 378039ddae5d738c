import { dt } from '@millrace/shared/types';
import { RunnableFlow } from '../run-flow.ts';

/**
 * A flow of given rows into a script, with every column selected. `outputs` replaces the usual output:
 * `{ Name: { columns: { n: dt('DT_I4') }, synchronous: true, group: 1 } }`.
 */
export function scripted(
  script,
  { columns = { n: dt('DT_I4') }, rows = [[1]], writable = [], outputs = undefined, ...settings } = {},
) {
  const { kind = 'scriptTransform', ...properties } = settings;
  const flow = new RunnableFlow();
  const component = flow.add(kind, { name: 'Script', script, ...properties });
  if (kind !== 'scriptSource') {
    flow.attach(flow.rows(columns, rows), component);
    for (const name of Object.keys(columns))
      component
        .input('Input')
        .setUsageType(flow.column(component, name), writable.includes(name) ? 'readWrite' : 'readOnly');
  }
  if (outputs) component.removeOutput('Output');
  for (const [name, { columns = {}, synchronous = false, group = 0 }] of Object.entries(outputs ?? {})) {
    const output = component.addOutput(name);
    if (synchronous) output.setSynchronousInput('Input', group);
    for (const [column, type] of Object.entries(columns)) output.addColumn({ name: column, type });
  }
  return { flow, component };
}

/** Runs such a flow. `rowsOf` takes an output's name. */
export async function runScripted(script, options = {}) {
  const { flow, component } = scripted(script, options);
  const run = await flow.run();
  return { ...run, rowsOf: (output = 'Output') => run.rows(component, output) };
}

export const numbers = (count) => Array.from({ length: count }, (_, index) => [index + 1]);
