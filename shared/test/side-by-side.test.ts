import { describe, expect, it } from 'vitest';
import { automaticConcurrency, newPackage } from '../src/document/index.ts';
import { dt, unboundedText } from '../src/types/index.ts';
import { Flow } from './flow.ts';

function parallel() {
  const flow = new Flow({ ...newPackage(), maxConcurrentExecutables: automaticConcurrency });
  const { edit } = flow;
  for (const name of ['a', 'b']) edit.putVariable({ name, type: dt('DT_I4'), value: '0' });
  edit.putConnection({ name: 'Db', kind: 'sqlite', settings: { path: 'db.sqlite' } }, 'db');
  const add = (kind, name, properties, parent = undefined) => {
    const id = edit.addTask(kind, { name, parent });
    if (kind === 'executeSql') edit.setTaskConnection(id, 'db');
    for (const [property, value] of Object.entries(properties)) edit.setTaskProperty(id, property, value);
    return id;
  };
  return {
    flow,
    edit,
    add,
    assign: (name, expression, parent = undefined) => add('expression', name, { expression }, parent),
    join: (from, to, outcome = 'success', more = {}) => edit.putConstraint({ from, to, outcome, ...more }),
    races: () => flow.problems().filter(({ code }) => code === 'side-by-side'),
  };
}

describe('tasks that may run side by side', () => {
  it('are warned of where one writes a variable that the other reads, and the fix joins their containers', () => {
    const { edit, assign, races } = parallel();
    assign('Set', '@a = 1', edit.addTask('sequence', { name: 'First' }));
    assign('Use', '@b = @a');
    expect(races().map(({ message }) => message)).toEqual([
      'Use reads User::a while Set may be writing it, so the result can differ from run to run. Join First and Use with a constraint.',
    ]);
    races()[0].fixes[0].apply(edit);
    expect(races()).toEqual([]);
  });

  it('are warned of once where several write one variable, and not when they run one at a time or are disabled', () => {
    const { edit, assign, races } = parallel();
    const ids = ['One', 'Two', 'Three'].map((name) => assign(name, '@a = 1'));
    expect(races()).toHaveLength(1);
    edit.updatePackage({ maxConcurrentExecutables: undefined });
    expect(races()).toEqual([]);
    edit.updatePackage({ maxConcurrentExecutables: 2 });
    for (const id of ids.slice(1)) edit.updateTask(id, { disabled: true });
    expect(races()).toEqual([]);
  });

  it('are warned of once where one constraint would settle several things', () => {
    const { assign, races } = parallel();
    assign('One', '@a = @b');
    assign('Two', '@b = @a');
    expect(races().map(({ message }) => message)).toEqual([expect.stringContaining('The same goes for User::b.')]);
  });

  it('do not include the branches of a decision, or the task where those meet again', () => {
    const { flow, edit, assign, join, races } = parallel();
    const [yes, no, after] = ['Yes', 'No', 'After'].map((name) => assign(name, '@a = 1'));
    join(flow.id, yes);
    const second = join(flow.id, no, 'failure');
    join(yes, after);
    join(no, after);
    edit.updateTask(after, { waitsFor: 'any' });
    expect(races()).toEqual([]);
    edit.putConstraint({ from: flow.id, to: no, outcome: 'completion' }, second);
    expect(races()).toHaveLength(1);
  });

  it('include one that waits for either of two', () => {
    const { flow, edit, assign, join, races } = parallel();
    const [slow, after] = [assign('Slow', '@a = 1'), assign('After', '@b = @a')];
    join(slow, after);
    join(flow.id, after);
    expect(races()).toEqual([]);
    edit.updateTask(after, { waitsFor: 'any' });
    expect(races()).toHaveLength(1);
  });

  it('include the handler of a neighbour, and not one of their container', () => {
    const { flow, edit, assign, races } = parallel();
    assign('Set', '@a = 1');
    assign('Tell', '@b = @a', edit.addEventHandler(undefined, 'OnError'));
    expect(races()).toEqual([]);
    assign('Tell', '@b = @a', edit.addEventHandler(flow.id, 'OnError'));
    expect(races()).toHaveLength(1);
  });

  it('are warned of where a loop reads a result set that is being filled', () => {
    const { edit, add, races } = parallel();
    edit.putVariable({ name: 'Rows', type: unboundedText, value: null, isObject: true });
    add('executeSql', 'Find', { sql: 'SELECT 1', resultSet: 'full', resultVariable: 'User::Rows' });
    add('foreachRow', 'Each', { source: 'User::Rows' });
    expect(races()[0].message).toContain('Each reads User::Rows while Find');
  });

  it.each([
    ['destination', 'SELECT count(*) FROM main."Cities"', 1],
    ['destination', 'DELETE FROM cities', 1],
    ['destination', 'INSERT INTO Cities VALUES (1)', 0],
    ['destination', "SELECT 'from Cities' FROM stage.Cities -- join Cities", 0],
    ['source', 'UPDATE c SET id = 1 FROM Cities AS c', 1],
    ['source', 'INSERT INTO Towns SELECT * FROM Cities', 0],
  ])('share a table between a %s and %s: %i', (role, sql, count) => {
    const { flow, add, races } = parallel();
    flow.table(role, 'Cities', { id: dt('DT_I4') });
    add('executeSql', 'Beside', { sql });
    expect(races()).toHaveLength(count);
  });

  it('are warned of where one moves a file that another copies, and not where both copy it', () => {
    const { edit, add, races } = parallel();
    const [first] = ['a', 'b'].map((name) => add('fileSystem', name, { source: 'in.csv', destination: 'archive' }));
    expect(races()).toEqual([]);
    edit.setTaskProperty(first, 'operation', 'moveFile');
    expect(races()[0].message).toContain('b reads in.csv while a may be writing it');
  });

  it('are warned of where one flow reads the file of another', () => {
    const { flow, edit, races } = parallel();
    const file = (name) => edit.putConnection({ name, kind: 'file', settings: { path: 'out.csv' } });
    flow.add('flatFileDestination', { connection: file('Out') });
    flow.id = edit.addTask('dataFlow', { name: 'Read' });
    flow.add('flatFileSource', { connection: file('In') });
    expect(races()[0].message).toContain('Read reads Out while Data Flow may be writing it');
  });
});
