import { prepareForSsis } from '@millrace/shared/dtsx/demands';
import { Transaction } from '@millrace/shared/editing';
import { dt, formatType } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { Designer, given, int, text } from '../transforms/designer.ts';

/** Swaps the flow's package for the prepared one, which must need nothing more. Gives the notes. */
function prepare(flow) {
  const { environment, mintId } = flow.edit;
  const { document, notes } = prepareForSsis(flow.document, environment);
  expect(prepareForSsis(document, environment)).toEqual({ document, notes: [] });
  flow.edit = new Transaction(document, environment, mintId);
  expect(flow.analyze().diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return notes;
}

const kindsOf = (flow) => [...flow.analyze().components.values()].map(({ component }) => component.kind);

function mappedTypes(flow, { id }) {
  const { view } = flow.analyze().components.get(id);
  const { byId } = view.getVirtualInput('Input');
  return view.mappingsOf(view.input('Input')).map(({ lineageId }) => formatType(byId.get(lineageId).type));
}

async function expectSameRows(flow, component) {
  const before = await flow.lines(component);
  const notes = prepare(flow);
  expect(await flow.lines(component)).toEqual(before);
  return notes;
}

describe('a destination', () => {
  it('gets text in its own encoding, and a copy of a column that fills two', () => {
    const flow = new Designer();
    const source = flow.table('source', 'from', { id: int, name: text(30), code: dt('DT_STR', 3, 1252) });
    const columns = { id: dt('DT_I8'), also: int, name: dt('DT_STR', 10, 1252), code: text(3) };
    const destination = flow.table('destination', 'to', columns);
    flow.attach(source, destination);
    const input = destination.input('Input');
    input.autoMap();
    input.mapInputColumn(flow.column(destination, 'id'), input.externalColumns[1].id);

    expect(prepare(flow)).toEqual([
      expect.stringContaining('Added Convert for to, as SSIS would not take id, name and code'),
    ]);
    expect(mappedTypes(flow, destination)).toEqual(['DT_I4', 'DT_I4', 'DT_STR(30,1252)', 'DT_WSTR(3)']);
    expect(new Set(Object.values(flow.edit.component(destination.id).input('Input').mappings)).size).toBe(4);
  });

  /** The prepared package of a flow that copies a table into Sales, replacing its rows. */
  function replacing(from, change = () => {}) {
    const flow = new Designer();
    const source = flow.table('source', from, { id: int });
    const destination = flow.table('destination', 'Sales', { id: int });
    flow.attach(source, destination);
    destination.input('Input').autoMap();
    destination.setComponentProperty('mode', 'replace');
    const first = flow.edit.addTask('sequence');
    flow.edit.putConstraint({ from: first, to: flow.id, outcome: 'completion' });
    change(flow, destination, source);
    const { tasks, constraints } = prepareForSsis(flow.document, flow.edit.environment).document;
    return {
      mode: tasks[flow.id].components[destination.id].properties.mode,
      order: Object.values(constraints).map(
        ({ from, to }) => `${tasks[from].name} > ${tasks[to].properties?.sql ?? tasks[to].name}`,
      ),
      expressions: Object.values(tasks).find(({ kind }) => kind === 'executeSql')?.propertyExpressions,
    };
  }

  it('that replaces its table is preceded by a task, unless the flow reads that table or computes its name', () => {
    expect(replacing('Orders')).toEqual({
      mode: 'append',
      order: ['Sequence > DELETE FROM "Sales"', 'Empty Sales > Data Flow'],
    });
    const untouched = { mode: 'replace', order: ['Sequence > Data Flow'] };
    expect(replacing('sales')).toEqual(untouched);
    const computeName = ({ edit }, { id }) =>
      edit.setPropertyExpression({ component: id }, 'table', '"Sales" + "2024"');
    expect(replacing('Orders', computeName)).toEqual(untouched);
    const computeSource = ({ edit }, _, { id }) => edit.setPropertyExpression({ component: id }, 'table', '"Sales"');
    expect(replacing('Orders', computeSource)).toEqual(untouched);
    const leaveQueryOpen = (_, __, source) => source.setComponentProperty('accessMode', 'sqlVariable');
    expect(replacing('Orders', leaveQueryOpen)).toEqual(untouched);
  });

  it('keeps the rows of its table when an expression disables the flow', () => {
    const disabled = 'DAY(GETDATE()) != 1';
    const disable = ({ edit, id }) => edit.setPropertyExpression({ task: id }, 'disabled', disabled);
    expect(replacing('Orders', disable).expressions).toEqual({ disabled });
  });
});

describe('the prepared flow gives the same rows', () => {
  const twoSources = (flow) => [
    flow.rows({ key: int, a: text(3) }, [
      [3, 'c'],
      [1, 'a'],
      [2, 'b'],
    ]),
    flow.rows({ key: dt('DT_I8'), a: dt('DT_STR', 5, 1252) }, [
      [2, 'two'],
      [1, 'one'],
    ]),
  ];

  it('for a Merge Join of unsorted inputs whose keys differ in type', async () => {
    const flow = new Designer();
    const join = flow.combine('mergeJoin', twoSources(flow), { joinType: 'left' });
    flow.sheet(join).do('Add a key', 'key');
    await expectSameRows(flow, join);
    expect(
      kindsOf(flow)
        .filter((kind) => kind !== 'givenRows')
        .sort(),
    ).toEqual(['dataConversion', 'mergeJoin', 'sort', 'sort']);
  });

  it('for a Merge Join that uses one of two columns of one name', async () => {
    const flow = new Designer();
    const [left, right] = twoSources(flow);
    const derived = flow.after(left, 'derivedColumn');
    derived.output('Output').addColumn({ name: 'a', expression: '"derived"' });
    const join = flow.combine('mergeJoin', [derived, right]);
    flow.sheet(join).do('Add a key', 'key');
    join.input('Left').setUsageType(left.output('Output').value.columns[1].id, 'ignored');
    await expectSameRows(flow, join);
    expect(await flow.lines(join)).toContain('1|derived|1|one');
  });

  it.each(['merge', 'unionAll'])('for a %s of columns that differ in type', async (kind) => {
    const flow = new Designer();
    const stack = flow.combine(kind, twoSources(flow));
    if (kind === 'merge') flow.sheet(stack).do('Add a key', 'key');
    expect(await expectSameRows(flow, stack)).toHaveLength(kind === 'merge' ? 4 : 2);
  });

  it('for a Lookup whose key differs in type', async () => {
    const { flow, component, sheet } = given({ id: dt('DT_I2') }, [[1]], 'lookup');
    flow.edit.setConnection(
      component.id,
      flow.sqlite("CREATE TABLE t (id BIGINT, v TEXT); INSERT INTO t VALUES (1, 'x')"),
    );
    component.setComponentProperty('table', { name: 't' });
    await flow.discover(component);
    sheet.do('Add a key', 'id').set('v', { Add: true });
    prepare(flow);
    expect((await flow.run()).records(component)).toEqual([{ id: '1', 'Copy of id': '1', v: 'x' }]);
  });

  it('for a Pivot of unsorted rows, and an Unpivot of differing types', async () => {
    const rows = [
      [1, 'a', 10],
      [2, 'a', 20],
      [1, 'b', 30],
    ];
    const { flow, component, sheet } = given({ id: int, grp: text(1), n: int }, rows, 'pivot');
    sheet
      .set('id', { Usage: 'Set key' })
      .set('grp', { Usage: 'Pivot key' })
      .set('n', { Usage: 'Value' })
      .do('Add key values', 'a, b');
    const derived = flow.after(component, 'derivedColumn');
    derived.output('Output').addColumn({ name: 'c', expression: '(DT_I8)id' });
    const unpivot = flow.after(derived, 'unpivot');
    for (const name of ['a', 'c']) flow.sheet(unpivot).set(name, { Use: 'Unpivot into Value' });
    expect(await expectSameRows(flow, unpivot)).toHaveLength(2);
  });

  it('for a Derived Column whose result is not of its type', async () => {
    const { flow, component } = given({ n: int }, [[7]], 'derivedColumn');
    component.output('Output').addColumn({ name: 's', type: dt('DT_STR', 5, 1252), expression: 'n + 1' });
    await expectSameRows(flow, component);
    expect(flow.edit.component(component.id).output('Output').value.columns[0].expression).toMatch(
      /^\(DT_STR,5,1252\)\(#\{n-\w+\} \+ 1\)$/,
    );
  });
});

it('puts NULLs in place of the error columns that SSIS lacks, and says so', async () => {
  const { flow, component, sheet } = given({ n: text() }, [['x']], 'dataConversion');
  sheet.do('Convert a column', 'n').set('Copy of n', { Type: int });
  flow.dispose(component, 'Copy of n', 'redirect');
  flow.after(component, 'flatFileDestination', { output: 'Errors', connection: flow.file('errors.csv') });
  expect(prepare(flow)).toEqual([expect.stringMatching(/^SSIS has no ErrorColumnName, ErrorValue and ErrorReason/)]);
  await flow.run();
  expect(flow.read('errors.csv')).toMatch(
    /^n,ErrorCode,ErrorColumn,ErrorColumnName,ErrorValue,ErrorReason\nx,-\d+,\d+,,,\n$/,
  );
});
