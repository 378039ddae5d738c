import { scriptDeclarations } from '@millrace/shared/components/script';
import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { scripted } from './scripted.ts';

test('a script reads a variable of any namespace, and its editor knows of it', async () => {
  const { flow, component } = scripted(
    'export function processInputRow(row) { row.n = variables["My audit"].Batch; }',
    {
      writable: ['n'],
      readOnlyVariables: ['My audit::Batch'],
    },
  );
  flow.edit.putVariable({ namespace: 'My audit', name: 'Batch', type: dt('DT_I4'), value: '7' });
  expect((await flow.run()).rows(component, 'Output')).toEqual([['7']]);
  expect(scriptDeclarations(flow.analyze().components.get(component.id).view)).toMatch(/"My audit": \{\n.*"Batch"/);
});
