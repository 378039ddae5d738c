import { createEnvironment } from '@millrace/shared/analysis';
import { newPackage } from '@millrace/shared/document';
import { exportPackage } from '@millrace/shared/dtsx';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { Flow } from '../../../shared/test/flow.ts';
import { RunnableFlow } from '../run-flow.ts';
import { dts, orders, packageOf, task } from './fixtures.ts';
import {
  componentOf,
  danglingReferences,
  editorOf,
  errorsOf,
  exported,
  idOf,
  imported,
  outline,
  shown,
} from './round-trip.ts';

/** Edits the imported package, and gives its export, having checked that this says all that the edit did. */
function afterEdit(change, original = orders) {
  const { document } = imported(original);
  const edit = editorOf(document);
  change(edit, (name) => idOf(document, name));
  const { text } = exported(edit.document);
  expect(danglingReferences(text)).toEqual([]);
  return { text, edited: edit.document, again: imported(text).document };
}

describe('an imported package', () => {
  it('keeps what Millrace does not model, and a second round changes nothing', () => {
    const { text, again } = afterEdit(() => {});
    for (const kept of [
      'DTS:ConnectRetryCount="3"',
      'name="MinSimilarity">0.8<',
      'name="JoinType">2<',
      'Package.EventHandlers[OnError]\\Tell',
      'Ask sales',
    ])
      expect(text).toContain(kept);
    expect(outline(again)).toEqual(outline(imported(orders).document));
    expect(again.layout).toEqual(imported(orders).document.layout);
  });

  it('takes a rename to every reference, also in a placeholder, an event handler and the layout', () => {
    const { text, again } = afterEdit((edit, id) => {
      const output = edit.component(id('Orders')).output('Output');
      output.renameColumn(output.value.columns[1].id, 'Town & <more>');
      edit.renameComponent(id('Orders'), 'Sales');
      edit.renameComponent(id('Fuzzy'), 'Similar');
      edit.renameTask(id('Flow'), 'Load');
      edit.putConnection({ ...edit.document.connections[id('Db')], name: 'Shop' }, id('Db'));
      edit.putVariable({ ...edit.document.variables[id('Rows')], name: 'Count' }, id('Rows'));
    });
    expect(text).not.toMatch(/Orders|\[Fuzzy\]|\\Fuzzy|\\Flow|\[Db\]|::Rows|\.Columns\[city\]/);
    expect(text).toContain('name="Key">#{Package\\Load\\Sales.Outputs[Out].Columns[Town &amp; &lt;more&gt;]}<');
    expect(text).toContain('DTS:Name="[Similar].[MinSimilarity]">@[User::Count]<');
    expect(shown(again, 'Tidy').expressions).toEqual(['UPPER([Town & <more>]) + "#{x}"']);
  });

  it('writes an edit over what the file had, and leaves the rest of that value', () => {
    const { text, again, edited } = afterEdit((edit, id) => {
      const connection = edit.document.connections[id('Db')];
      edit.putConnection({ ...connection, settings: { ...connection.settings, database: 'Archive' } }, id('Db'));
      edit.component(id('Orders')).setComponentProperty('sql', 'SELECT id, city FROM old');
      edit.component(id('Report')).setComponentProperty('delimiter', '\t');
    });
    expect(text).toMatch(/Initial Catalog=Archive;.*Provider=SQLNCLI11.1;Packet Size=32767;/);
    expect(outline(again)).toEqual(outline(edited));
  });

  it('leaves no trace of what is deleted', () => {
    const { text, again } = afterEdit((edit, id) => {
      edit.removeComponent(id('Fuzzy'));
      edit.removeTask(id('Log'));
      edit.attachPathAndPropagateNotifications(
        { component: id('Tidy'), port: 'Output' },
        { component: id('Report'), port: 'Input' },
      );
    });
    expect(text).not.toMatch(/Fuzzy|MinSimilarity|\\Log|PrecedenceConstraint/);
    expect(errorsOf(again)).toEqual([]);
  });

  it('stays in format 6, with the class names of SSIS 2012 for what is added', () => {
    const { text } = afterEdit((edit, id) => edit.addComponent(id('Flow'), 'sort'), orders.replace('">8<', '">6<'));
    expect(text).toContain('DTS:Name="PackageFormatVersion">6<');
    expect(text).toContain('componentClassID="DTSTransform.Sort.3"');
  });

  it('keeps apart the constraints that share a name', () => {
    const names = ['A', 'B', 'C', 'D', 'E'];
    const constraints = names.slice(1).map((name, index) =>
      dts('PrecedenceConstraint', {
        refId: `Package.PrecedenceConstraints[Then${index || ''}]`,
        From: 'Package\\A',
        ObjectName: 'Then',
        To: `Package\\${name}`,
      }),
    );
    const tasks = names.map((name) => task(name, 'STOCK:SEQUENCE', ''));
    const original = packageOf([dts('Executables', {}, tasks), dts('PrecedenceConstraints', {}, constraints)]);
    const pairsIn = (text) =>
      Array.from(text.matchAll(/\[(Then\d?)\][^>]*DTS:To="([^"]*)/g), ([, refId, to]) => `${refId} ${to}`).sort();
    expect(pairsIn(exported(imported(original).document).text)).toEqual(pairsIn(original));
  });

  it('gives a second connection manager to a second layout of one file', () => {
    const { again } = afterEdit((edit, id) => {
      const second = edit.addComponent(id('Flow'), 'flatFileDestination', { name: 'Bad rows' });
      edit.setConnection(second.id, id('Out'));
    });
    const { tasks } = outline(again);
    expect(tasks.Flow.components.Report).toMatchObject({ connection: 'Out', properties: { delimiter: ';' } });
    expect(tasks.Flow.components['Bad rows'].connection).toBe('Out for Bad rows');
  });
});

describe('a package made in Millrace', () => {
  it('re-imports with the same tasks, constraints, variables and notes', () => {
    const edit = editorOf(newPackage());
    const connection = edit.putConnection({
      name: 'Db',
      kind: 'sqlserver',
      settings: { host: 'dw', port: 1444, user: 'etl' },
    });
    const variables = [
      { name: 'File', type: unboundedText, value: '' },
      { name: 'Twice', type: dt('DT_I4'), value: '0', expression: '2 * @[$Package::Size]' },
      { name: 'Since', type: dt('DT_DBTIMESTAMP'), value: '2024-12-31 00:30:00', readOnly: true },
      { name: 'Rows', type: unboundedText, value: null, isObject: true },
    ];
    for (const variable of variables) edit.putVariable(variable);
    edit.putParameter({ name: 'Size', type: dt('DT_I4'), value: '5', required: true });
    edit.putParameter({ name: 'Key', type: unboundedText, value: null, sensitive: true });
    const add = (kind, properties, parent = undefined) => {
      const id = edit.addTask(kind, { parent, position: { x: 40, y: 80 } });
      for (const [name, value] of Object.entries(properties)) edit.setTaskProperty(id, name, value);
      return id;
    };
    const group = add('sequence', {});
    const parameters = [{ variable: 'User::Since', direction: 'input' }];
    const query = add(
      'executeSql',
      { sql: 'SELECT a\nFROM t WHERE d > ?', parameters, resultSet: 'full', resultVariable: 'User::Rows' },
      group,
    );
    edit.setTaskConnection(query, connection);
    const rows = add('foreachRow', { source: 'User::Rows', columns: [{ column: '0', variable: 'User::File' }] }, group);
    const files = add('foreachFile', { files: '*.csv', recurse: true, retrieve: 'name', variables: ['User::File'] });
    add('expression', { expression: '@[User::File] = "x"' }, files);
    add('executePackage', { package: 'Child.dtsx', bindings: [{ parameter: 'P', variable: 'User::File' }] }, rows);
    add('forLoop', { condition: '@[User::Twice] < 0' });
    edit.setPropertyExpression({ task: files }, 'folder', '"in/" + @[User::File]');
    edit.updateTask(rows, { disabled: true, delayValidation: true, maxErrors: 3, waitsFor: 'any' });
    edit.putConstraint({
      from: query,
      to: rows,
      outcome: 'failure',
      evaluation: 'either',
      expression: '@[User::Twice] > 1',
    });
    edit.putNote({ text: 'Two\nlines', parent: group });

    const { connections, ...before } = outline(edit.document);
    const { text } = exported(edit.document);
    expect(danglingReferences(text)).toEqual([]);
    const after = outline(imported(text).document);
    for (const task of Object.values(before.tasks))
      if (Object.keys(task.properties ?? {}).length === 0) delete task.properties;
    expect(after).toEqual({
      ...before,
      connections: [expect.objectContaining({ settings: expect.objectContaining(connections[0].settings) })],
    });
  });

  it.each([
    ['fixed widths', { format: 'fixedWidth', header: false }],
    ['fixed widths without line ends', { format: 'fixedWidth', hasRowDelimiter: false, header: false }],
    ['a ragged right', { format: 'raggedRight' }],
    [
      'UTF-16 and decimal commas',
      { encoding: 'utf-16le', byteOrderMark: true, delimiter: '||', qualifier: '', decimalSeparator: ',' },
    ],
  ])('writes the same file with %s', async (_, layout) => {
    const flow = new RunnableFlow();
    const connection = flow.sqlite(
      "CREATE TABLE t (n DECIMAL(4,1), s VARCHAR(3)); INSERT INTO t VALUES (1.5, 'ä'), (20, 'abc')",
    );
    const source = await flow.discover(flow.add('databaseSource', { connection, table: { name: 't' } }));
    const [n, s] = source.output('Output').value.columns;
    source.output('Output').setDataTypeProperties(n.id, dt('DT_NUMERIC', 4, 1));
    source.output('Output').setDataTypeProperties(s.id, dt('DT_WSTR', 3));
    flow.after(source, 'flatFileDestination', { connection: flow.file('out.txt'), ...layout });
    const written = async () => [(await flow.run()).status, flow.read('out.txt', 'latin1')];
    const before = await written();
    const { document } = imported(exported(flow.document).text);
    Object.assign(flow, { edit: editorOf(document), id: idOf(document, 'Data Flow') });
    expect(await written()).toEqual(before);
  });

  const outcomeOf = (change) => {
    const flow = new Flow();
    const source = flow.table('source', 'Orders', { id: dt('DT_I4'), memo: unboundedText });
    change(flow, source);
    return exportPackage(flow.document, { name: 'Test', environment: createEnvironment() });
  };

  it('tells of what SSIS will do differently', () => {
    const { notes, text } = outcomeOf((flow, source) => flow.after(source, 'derivedColumn', { name: 'Net = a/b' }));
    expect(notes.map(({ message }) => message)).toEqual([
      expect.stringContaining('"Excess decimals"'),
      expect.stringMatching(/Orders .*4000 characters at most: memo/),
      expect.stringContaining('SQLite3 ODBC Driver'),
    ]);
    expect(componentOf(imported(text).document, 'Net _ a_b')).toBeDefined();
  });

  it('tells of a fraction of a second that a variable loses', () => {
    const edit = editorOf(newPackage());
    edit.putVariable({ name: 'Whole', type: dt('DT_DBTIMESTAMP'), value: '2024-03-01 08:00:00.000' });
    edit.putVariable({ name: 'Since', type: dt('DT_DBTIMESTAMP'), value: '2024-03-01 08:00:00.250' });
    expect(exported(edit.document).notes).toMatchObject([
      { message: expect.stringContaining('Since loses its fraction') },
    ]);
  });

  it.each([
    [
      'updates rows by key',
      (flow, source) => flow.after(source, 'databaseDestination', { name: 'It', mode: 'upsert' }),
    ],
    [
      'compares with a file',
      (flow, source) =>
        flow.after(source, 'lookup', {
          name: 'It',
          connection: flow.edit.putConnection({ name: 'F', kind: 'file', settings: { path: 'f.csv' } }),
        }),
    ],
    ['uses "Rows to skip at the end"', (flow) => flow.add('flatFileSource', { name: 'It', footerRows: 1 })],
    ['takes 0.5% of the rows', (flow) => flow.add('percentageSampling', { name: 'It', percentage: 0.5 })],
    ['holds a control character', (flow) => flow.add('sqlCommand', { name: 'It', sql: 'SELECT \u0001' })],
    [
      'uses ErrorReason',
      (flow, source) => {
        const sort = flow.after(source, 'derivedColumn', { name: 'It', output: 'Errors' });
        sort.input('Input').setUsageType(flow.column(sort, 'ErrorReason'), 'readOnly');
      },
    ],
  ])('is refused where it %s', (cause, change) => {
    expect(outcomeOf(change).refusals.map(({ message }) => message)).toEqual([expect.stringContaining(`It ${cause}`)]);
  });
});
