import { childrenOf, handlersOf } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { expect, it } from 'vitest';
import { Flow } from '../../../shared/test/flow.ts';
import { duplicateTasks } from './duplicate.ts';

it('duplicates a container with its tasks, constraints, variables and data flow', () => {
  const flow = new Flow();
  const { edit } = flow;
  flow.after(flow.table('source', 'Cities', { id: dt('DT_I4') }), 'multicast');
  const load = edit.addTask('sequence', { name: 'Load' });
  edit.setTaskParent(flow.id, load);
  const clear = edit.addTask('executeSql', { name: 'Clear', parent: load });
  edit.setTaskConnection(clear, 'db');
  edit.putVariable({ name: 'Table', type: dt('DT_WSTR', 9), value: 'Cities', scope: load });
  edit.setPropertyExpression({ task: clear }, 'sql', '"DELETE FROM " + @Table');
  edit.putConstraint({ from: clear, to: flow.id, outcome: 'completion' });
  const before = flow.codes();

  const [copy] = duplicateTasks(edit, 'Load.mill.json', [load]);
  const { tasks, constraints, variables, connections } = edit.document;
  const [from, to] = childrenOf(edit.document, copy);
  expect(tasks[copy].name).toBe('Load 2');
  expect(tasks[from]).toEqual({ ...tasks[clear], parent: copy });
  expect(Object.values(constraints)).toContainEqual({ from, to, outcome: 'completion' });
  expect(Object.values(variables).map(({ scope }) => scope)).toEqual([load, copy]);
  expect(Object.keys(connections)).toEqual(['db']);
  expect(flow.analyze().components.size).toBe(4);
  expect(flow.codes()).toEqual([...before, ...before]);
});

it('duplicates a task with its settings and its event handlers', () => {
  const { edit, id } = new Flow();
  const settings = { retry: { times: 2, seconds: 1 }, transaction: 'required', failPackageOnFailure: true };
  edit.updateTask(id, settings);
  const handler = edit.addEventHandler(id, 'OnWarning');
  edit.setTaskProperty(handler, 'propagate', false);
  edit.putVariable({ name: 'n', type: dt('DT_I4'), value: '0', scope: handler });
  const [first, second] = ['A', 'B'].map((name) => edit.addTask('sequence', { name, parent: handler }));
  edit.putConstraint({ from: first, to: second, outcome: 'success' });

  const [copy] = duplicateTasks(edit, 'Load.mill.json', [id]);
  const { tasks, constraints, variables } = edit.document;
  const [handlerCopy] = handlersOf(edit.document, copy);
  const [from, to] = childrenOf(edit.document, handlerCopy);
  expect(tasks[copy]).toMatchObject(settings);
  expect(tasks[handlerCopy]).toEqual({ ...tasks[handler], parent: copy });
  expect(Object.values(constraints)).toContainEqual({ from, to, outcome: 'success' });
  expect(Object.values(variables).map(({ scope }) => scope)).toEqual([handler, handlerCopy]);
});

it('refuses to duplicate a placeholder', () => {
  const { document } = new Flow();
  const ftp = { kind: 'Microsoft.FtpTask', name: 'Fetch', components: {}, paths: {} };
  const { edit } = new Flow({ ...document, tasks: { ftp } });
  expect(() => duplicateTasks(edit, 'Load.mill.json', ['ftp'])).toThrow('Fetch cannot be duplicated');
});
