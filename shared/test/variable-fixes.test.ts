import { expect, it } from 'vitest';
import { Flow } from './flow.ts';

it.each([
  ['foreachFile', { folder: 'in', variables: ['', ''] }, { variables: ['User::Value', 'User::Value2'] }],
  ['foreachFile', { folder: 'in', variables: ['User::File'] }, { variables: ['User::File'] }],
  [
    'foreachRow',
    { columns: [{ column: '0', variable: '' }] },
    { source: 'User::Rows', columns: [{ column: '0', variable: 'User::Value' }] },
  ],
])('the variables that a %s with %j lacks are created by fixes', (kind, given, mended) => {
  const flow = new Flow();
  const id = flow.edit.addTask(kind);
  for (const [name, value] of Object.entries(given)) flow.edit.setTaskProperty(id, name, value);
  for (let left = flow.problems().length; left > 0; left--) flow.problems()[0].fixes[0].apply(flow.edit);
  expect(flow.codes()).toEqual([]);
  expect(flow.document.tasks[id].properties).toMatchObject(mended);
});
