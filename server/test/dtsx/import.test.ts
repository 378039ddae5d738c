import { emptyWorkspace } from '@millrace/shared/document';
import { importNotes, importProject } from '@millrace/shared/dtsx';
import { describe, expect, it } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';
import {
  component,
  dataFlow,
  dts,
  errorOutput,
  flowPackage,
  guid,
  int,
  manager,
  orders,
  packageOf,
  ref,
  source,
  text,
  variable,
} from './fixtures.ts';
import { componentOf, editorOf, errorsOf, exported, idOf, imported, outline, shown } from './round-trip.ts';

describe('a package', () => {
  const { document } = imported(orders);

  it('keeps its columns, expressions and dispositions, and its placeholder is its only error', () => {
    expect(shown(document, 'Tidy').expressions).toEqual(['UPPER(city) + "#{x}"']);
    expect(componentOf(document, 'Tidy').outputs[0].columns[0].onTruncation).toBe('ignore');
    expect(shown(document, 'Fuzzy', 'Out').columns).toEqual([
      'id DT_I4',
      'city DT_WSTR(20)',
      'Loud DT_WSTR(20)',
      'Similarity DT_R4',
    ]);
    expect(errorsOf(document).map(({ message }) => message)).toEqual([expect.stringContaining('no Fuzzy Lookup')]);
  });

  it("gives a file's layout and locale to the component that writes it", () => {
    expect(componentOf(document, 'Report').properties).toMatchObject({
      delimiter: ';',
      qualifier: '"',
      rowDelimiter: '\r\n',
      encoding: 'windows-1252',
      locale: 'de-DE',
      decimalSeparator: ',',
      escapeText: false,
    });
  });

  it('keeps its control flow', () => {
    const { connections, variables, constraints, tasks } = outline(document);
    expect(connections[0].settings).toMatchObject({
      host: 'sales',
      instance: 'EU',
      database: 'Shop',
      authentication: 'ntlm',
    });
    expect(variables.map(({ value }) => value)).toEqual(['0', '2016-04-13 13:02:03']);
    expect(constraints).toEqual([
      { from: 'Flow', to: 'Log', outcome: 'completion', evaluation: 'both', expression: '@[User::Rows] > 0' },
    ]);
    expect(tasks.Log.properties.parameters.map(({ variable }) => variable)).toEqual(['User::Since', 'User::Rows']);
    expect(tasks['OnError/Tell']).toMatchObject({ kind: 'executeSql', parent: 'OnError' });
  });

  it('keeps its notes, and boxes on one centre line stay on one', () => {
    expect(outline(document).notes).toEqual([{ text: 'Ask sales\nfirst', parent: 'Flow' }]);
    const boxes = ['Orders', 'Tidy', 'Fuzzy', 'Report'].map((name) => document.layout[idOf(document, name)]);
    expect(boxes).toEqual([0, 112, 224, 336].map((y) => ({ x: 212, y })));
  });

  it('gives the same document with a BOM, Windows line ends and another prefix', () => {
    const respelled = `\uFEFF${orders.replaceAll('\n', '\r\n').replaceAll('DTS:', 'p4:').replace('xmlns:DTS', 'xmlns:p4')}`;
    expect(imported(respelled).document).toEqual(document);
  });
});

describe('a component that the real packages lack', () => {
  const sales = source('Sales', 'SELECT * FROM sales', { who: text, item: text, qty: int });
  const [who, item, qty] = ['who', 'item', 'qty'].map((name) => `Sales.Out.${name}`);
  const made = (type, properties) => ({ ...type, properties });

  /** Runs it as imported, and checks that an export brings it back the same. */
  async function rowsOf(className, content, components = [sales], paths = ['Sales.Out > It.In']) {
    const { document } = imported(flowPackage([component('It', className, content), ...components], paths));
    expect(outline(imported(exported(document).text).document)).toEqual(outline(document));
    const flow = new RunnableFlow(document);
    flow.sqlite(
      "CREATE TABLE sales (who TEXT, item TEXT, qty INT); INSERT INTO sales VALUES ('Al', 'Ham', 2), ('Al', 'Tea', 3), ('bo', 'Ham', NULL)",
    );
    return (await flow.run()).rows(flow.edit.component(idOf(document, 'It')));
  }

  it.each([
    ['Microsoft.DataConvert', { SourceInputColumnLineageID: ref('Sales.Out.price') }],
    ['Microsoft.DerivedColumn', { Expression: `(DT_NUMERIC,9,2)${ref('Sales.Out.price')}` }],
  ])('Narrowing a decimal: %s cuts, as in SSIS', async (className, properties) => {
    const narrow = made({ dataType: 'numeric', precision: 9, scale: 2 }, properties);
    const content = {
      inputs: { In: { columns: { 'Sales.Out.price': {} } } },
      outputs: { Out: { through: 'In', columns: { narrow } }, Bad: { through: 'In', ...errorOutput } },
    };
    const prices = source('Sales', 'SELECT 7.899 AS price', { price: { dataType: 'r8' } });
    expect(await rowsOf(className, content, [prices])).toEqual([['7.899', '7.89']]);
  });

  it('Aggregate', async () => {
    const columns = {
      who: made(text, { AggregationType: 0, AggregationColumnId: ref(who), AggregationComparisonFlags: 1 }),
      rows: made({ dataType: 'ui8' }, { AggregationType: 2, AggregationColumnId: '#{Package\\Flow\\0:invalid}' }),
      total: made({ dataType: 'i8' }, { AggregationType: 4, AggregationColumnId: ref(qty) }),
    };
    const rows = await rowsOf('Microsoft.Aggregate', {
      inputs: { In: { columns: { [who]: {}, [qty]: {} } } },
      outputs: { Out: { columns } },
    });
    expect(rows.sort()).toEqual([
      ['Al', '2', '5'],
      ['bo', '1', null],
    ]);
  });

  it('Pivot', async () => {
    const usage = (PivotUsage) => ({ properties: { PivotUsage } });
    const columns = {
      who: made(text, { SourceColumn: ref(who), PivotKeyValue: '' }),
      Ham: made(int, { SourceColumn: ref(qty), PivotKeyValue: 'Ham' }),
    };
    const rows = await rowsOf('Microsoft.Pivot', {
      properties: { PassThroughUnmatchedPivotKeys: true },
      inputs: { In: { columns: { [who]: usage(1), [item]: usage(2), [qty]: usage(3) } } },
      outputs: { Out: { columns }, Bad: { through: 'In', ...errorOutput } },
    });
    expect(rows).toEqual([
      ['Al', '2'],
      ['bo', null],
    ]);
  });

  it('Unpivot', async () => {
    const into = (column, PivotKeyValue) => ({
      properties: { DestinationColumn: ref(`It.Out.${column}`), PivotKeyValue },
    });
    const rows = await rowsOf('Microsoft.UnPivot', {
      inputs: {
        In: { columns: { [qty]: into('qty', ''), [who]: into('value', 'Buyer'), [item]: into('value', 'Item') } },
      },
      outputs: { Out: { columns: { qty: int, key: made(text, { PivotKey: true }), value: text } } },
    });
    expect(rows.slice(0, 2)).toEqual([
      ['2', 'Buyer', 'Al'],
      ['2', 'Item', 'Ham'],
    ]);
  });

  it('Character Map, by its name in SSIS 2012', async () => {
    const rows = await rowsOf('DTSTransform.CharacterMap.3', {
      inputs: { In: { columns: { [who]: { usageType: 'readWrite', properties: { MapFlags: 512 } }, [item]: {} } } },
      outputs: {
        Out: { through: 'In', columns: { quiet: made(text, { MapFlags: 256, InputColumnLineageID: ref(item) }) } },
        Bad: { through: 'In', ...errorOutput },
      },
    });
    expect(rows[2]).toEqual(['BO', 'Ham', null, 'ham']);
  });

  it('Merge, by its GUID', async () => {
    const sorted = (name) =>
      source(
        name,
        `SELECT ${name} FROM sales ORDER BY 1 DESC`,
        { [name]: { ...text, sortKeyPosition: -1 } },
        { isSorted: true },
      );
    const from = (name) => ({
      columns: { [`${name}.Out.${name}`]: { properties: { OutputColumnLineageID: ref('It.Out.word') } } },
    });
    const content = { inputs: { A: from('who'), B: from('item') }, outputs: { Out: { columns: { word: text } } } };
    const rows = await rowsOf(
      '{36E0E750-2510-4776-AA6E-17EAE84FD63E}',
      content,
      [sorted('who'), sorted('item')],
      ['who.Out > It.A', 'item.Out > It.B'],
    );
    expect(rows.flat().filter((word) => word !== 'bo')).toEqual(['Tea', 'Ham', 'Ham', 'Al', 'Al']);
  });

  it('a date that is read with FastParse stops a run, and an integer is not', () => {
    const fast = (type) => made(type, { SourceInputColumnLineageID: ref(who), FastParse: true });
    const outputs = { Out: { through: 'In', columns: { day: fast({ dataType: 'dbDate' }), number: fast(int) } } };
    const it = component('It', 'Microsoft.DataConvert', { inputs: { In: { columns: { [who]: {} } } }, outputs });
    expect(errorsOf(imported(flowPackage([sales, it], ['Sales.Out > It.In'])).document)).toMatchObject([
      { code: 'setting-inert', message: expect.stringContaining('FastParse for day in It') },
    ]);
  });

  it('a use that Millrace lacks makes a placeholder that says why, and goes back unchanged', () => {
    const inputs = { In: { columns: { [who]: { usageType: 'readWrite', properties: { MapFlags: 0x100000 } } } } };
    const { document } = imported(
      flowPackage([sales, component('It', 'Microsoft.CharacterMap', { inputs })], ['Sales.Out > It.In']),
    );
    expect(errorsOf(document).map(({ message }) => message)).toEqual([
      expect.stringContaining('more to who than change its letter case'),
    ]);
    expect(exported(document).text).toContain('name="MapFlags">1048576<');
  });

  it('ODBC and SQL Server sources and destinations become the Database ones', () => {
    const columns = { id: int };
    const { document } = imported(
      flowPackage(
        [
          component('Read', 'Microsoft.SSISODBCSrc', {
            properties: { AccessMode: 0, TableName: '"public"."my orders"' },
            connection: 'Pg',
            outputs: { Out: { columns, external: columns }, Bad: errorOutput },
          }),
          component('Load', 'Microsoft.SQLServerDestination', {
            properties: { BulkInsertTableName: '[dbo].[Orders]', BulkInsertTablock: true },
            connection: 'Db',
            inputs: { In: { columns: { 'Read.Out.id': {} }, external: columns } },
          }),
        ],
        ['Read.Out > Load.In'],
        [
          manager('Pg', 'ODBC', { ConnectionString: 'Dsn=Shop;uid=etl;' }),
          manager('Db', 'OLEDB', { ConnectionString: 'Provider=SQLOLEDB;Data Source=.' }, '', 2),
        ],
      ),
    );
    expect(errorsOf(document)).toEqual([]);
    expect(componentOf(document, 'Read')).toMatchObject({
      kind: 'databaseSource',
      properties: { table: { schema: 'public', name: 'my orders' } },
    });
    expect(componentOf(document, 'Load')).toMatchObject({
      kind: 'databaseDestination',
      properties: { tableLock: true },
    });
    expect(exported(document).text).toMatch(/Microsoft.SQLServerDestination.*Microsoft.SSISODBCSrc/s);
  });
});

it('a query from a variable that was saved empty keeps its parameters', () => {
  const read = component('Orders', 'Microsoft.OLEDBSource', {
    properties: {
      AccessMode: 3,
      SqlCommandVariable: 'User::Query',
      ParameterMapping: '"Parameter0:Input",User::Least;',
    },
    outputs: { Out: { columns: { id: int } } },
  });
  const variables = dts('Variables', {}, [variable('Query', 8, ''), variable('Least', 3, '1')]);
  const { document } = imported(packageOf([variables, dts('Executables', {}, dataFlow([read], []))]));
  expect(componentOf(document, 'Orders').properties.parameters).toEqual(['User::Least']);
});

describe('a project', () => {
  const conmgr = manager('Db', 'OLEDB', {
    ConnectionString: 'Provider=SQLNCLI11;Data Source=dw,1444;User ID=etl;',
  }).replace(/ DTS:refId="[^"]*"/, ' xmlns:DTS="www.microsoft.com/SqlServer/Dts"');
  const property = ([name, value]) => `<SSIS:Property SSIS:Name="${name}">${value}</SSIS:Property>`;
  const params = `<SSIS:Parameters xmlns:SSIS="www.microsoft.com/SqlServer/SSIS"><SSIS:Parameter SSIS:Name="Full"><SSIS:Properties>
    ${Object.entries({ ID: guid(7), Value: 'true', DataType: 3 })
      .map(property)
      .join('')}</SSIS:Properties></SSIS:Parameter></SSIS:Parameters>`;
  const read = source('Orders', 'SELECT id FROM orders WHERE ? = 1', { id: int })
    .replace(
      '</properties>',
      `<property name="ParameterMapping">"Parameter0:Input",${guid(7).replace('1111', 'EEEE')};"Parameter1:Input",${guid(8)};</property></properties>`,
    )
    .replace(
      /connectionManagerID=.*?>/,
      `connectionManagerID="${guid(1)}:external" connectionManagerRefId="Project.ConnectionManagers[Db]">`,
    );
  const dtsx = packageOf([dts('Executables', {}, dataFlow([read], []))]);

  it('shares its connections and parameters, and gets them back beside an export', () => {
    const files = [
      { name: 'Db.conmgr', text: conmgr },
      { name: 'Cut.conmgr', text: conmgr.slice(0, 200) },
      { name: 'Project.params', text: params },
    ];
    const { connections, parameters, faults } = importProject(files);
    expect(faults).toMatchObject([{ file: 'Cut.conmgr', fault: { code: 'not-xml' } }]);
    expect(Object.values(connections)).toMatchObject([
      { shared: true, secret: 'Db', settings: { host: 'dw', port: 1444, user: 'etl' } },
    ]);
    expect(Object.values(parameters)).toMatchObject([{ type: { kind: 'DT_BOOL' }, value: 'true' }]);

    const workspace = { ...emptyWorkspace, connections, parameters };
    const { document, notes } = imported(dtsx, workspace);
    expect([notes, document.connections, errorsOf(document, workspace)]).toEqual([[], {}, []]);
    expect(componentOf(document, 'Orders').properties.parameters).toEqual(['$Project::Full']);
    const { text, projectFiles } = exported(document, workspace);
    expect(text).toContain(`connectionManagerID="${guid(1)}:external"`);
    expect(importProject(projectFiles)).toMatchObject({
      connections,
      parameters: { [Object.keys(parameters)[0]]: { value: 'true' } },
    });
  });

  it("finds a connection that has been renamed, and leaves its old name in the package's export", () => {
    const { connections } = importProject([{ name: 'Dw.conmgr', text: conmgr.replace('"Db"', '"Dw"') }]);
    const workspace = { ...emptyWorkspace, connections };
    const { document } = imported(dtsx, workspace);
    expect(connections[componentOf(document, 'Orders').connection].name).toBe('Dw');
    const { text, projectFiles } = exported(document, workspace);
    expect(text).toContain('connectionManagerRefId="Project.ConnectionManagers[Db]"');
    expect(projectFiles).toMatchObject([{ name: 'Dw.conmgr' }]);
  });

  it('has a stand-in for a missing .conmgr, which the notes name for as long as it exists', () => {
    const { document } = imported(dtsx);
    const connection = idOf(document, 'Db');
    expect(importNotes(document)).toMatchObject([{ code: 'missing-connection', place: { connection } }]);
    expect(exported(document).text).not.toContain('<DTS:ConnectionManager');
    const edit = editorOf(document);
    edit.setConnection(idOf(document, 'Orders'), edit.putConnection({ name: 'Own', kind: 'sqlserver', settings: {} }));
    edit.removeConnection(connection);
    expect(importNotes(edit.document)).toEqual([]);
  });
});
