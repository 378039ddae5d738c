// Packages of our own, spelled as Visual Studio spells them and without the help of the exporter.

const escaped = (text) => String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const attributes = (values, prefix = '') =>
  Object.entries(values)
    .map(([name, value]) => ` ${prefix}${name}="${escaped(value)}"`)
    .join('');
const tag = (name, values, ...content) => `<${name}${attributes(values)}>${content.flat().join('\n')}</${name}>`;
export const dts = (name, values, ...content) =>
  `<DTS:${name}${attributes(values, 'DTS:')}>${content.flat().join('\n')}</DTS:${name}>`;

export const guid = (number) => `{${String(number).padStart(8, '0')}-1111-2222-3333-444444444444}`;

export const packageOf = (content, { format = 8, ...settings } = {}) =>
  `<?xml version="1.0"?>\n<DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts"${attributes(
    { refId: 'Package', ExecutableType: 'Microsoft.Package', ObjectName: 'Test', LocaleID: 1033, ...settings },
    'DTS:',
  )}>${dts('Property', { Name: 'PackageFormatVersion' }, format)}${content.join('\n')}</DTS:Executable>`;

export const manager = (name, CreationName, inner, content = '', number = 1) =>
  dts(
    'ConnectionManager',
    { refId: `Package.ConnectionManagers[${name}]`, CreationName, DTSID: guid(number), ObjectName: name },
    dts('ObjectData', {}, dts('ConnectionManager', inner, content)),
  );

export const variable = (name, DataType, value, settings = {}) =>
  dts(
    'Variable',
    { Namespace: 'User', ObjectName: name, ...settings },
    dts('VariableValue', { DataType }, escaped(value)),
  );

export const task = (name, type, content, parent = 'Package') =>
  dts(
    'Executable',
    { refId: `${parent}\\${name}`, CreationName: type, ExecutableType: type, ObjectName: name },
    content,
  );

const flow = 'Package\\Flow';
const portRef = (component, side, port) => `${flow}\\${component}.${side}[${port}]`;

/** `Source.Out.id` is the column id of the output Out of Source. */
function lineage(column) {
  const [component, port, name] = column.split('.');
  return `${portRef(component, 'Outputs', port)}.Columns[${name}]`;
}
export const ref = (column) => `#{${lineage(column)}}`;

const propertiesOf = (properties = {}) =>
  tag(
    'properties',
    {},
    Object.entries(properties).map(([name, value]) => tag('property', { name }, escaped(value))),
  );

export const int = { dataType: 'i4' };
export const text = { dataType: 'wstr', length: 20 };
export const errorOutput = {
  isErrorOut: true,
  columns: { ErrorCode: { ...int, specialFlags: 1 }, ErrorColumn: { ...int, specialFlags: 2 } },
};

function portOf(component, side, name, { columns = {}, external, properties, through, ...settings }) {
  const refId = portRef(component, side === 'input' ? 'Inputs' : 'Outputs', name);
  const externalRef = (column) => `${refId}.ExternalColumns[${column}]`;
  const own = Object.entries(columns).map(([key, { properties, ...column }]) => {
    const label = key.split('.').at(-1);
    const identity =
      side === 'input'
        ? { cachedName: label, lineageId: lineage(key) }
        : { name: label, lineageId: `${refId}.Columns[${label}]` };
    const mapping = external?.[label] && { externalMetadataColumnId: externalRef(label) };
    return tag(
      `${side}Column`,
      { refId: `${refId}.Columns[${label}]`, ...identity, ...mapping, ...column },
      propertiesOf(properties),
    );
  });
  const externals = Object.entries(external ?? {}).map(([label, { dataType, length = 0 }]) =>
    tag('externalMetadataColumn', { refId: externalRef(label), name: label, dataType, length }),
  );
  const synchronous = through && { synchronousInputId: portRef(component, 'Inputs', through) };
  return tag(
    side,
    { refId, name, ...synchronous, ...settings },
    propertiesOf(properties),
    tag(`${side}Columns`, {}, own),
    tag('externalMetadataColumns', {}, externals),
  );
}

export function component(name, componentClassID, { properties, connection, inputs = {}, outputs = {}, ...settings }) {
  const id = `Package.ConnectionManagers[${connection}]`;
  const slot = {
    refId: `${flow}\\${name}.Connections[C]`,
    name: 'C',
    connectionManagerID: id,
    connectionManagerRefId: id,
  };
  const ports = (side, all) =>
    tag(
      `${side}s`,
      {},
      Object.entries(all).map(([port, content]) => portOf(name, side, port, content)),
    );
  return tag(
    'component',
    { refId: `${flow}\\${name}`, componentClassID, name, ...settings },
    propertiesOf(properties),
    connection ? tag('connections', {}, tag('connection', slot)) : '',
    ports('input', inputs),
    ports('output', outputs),
  );
}

/** A data flow named Flow. A path is `Source.Out > Sort.In`. */
export function dataFlow(components, paths, more = '') {
  const elements = paths.map((path, index) => {
    const [[from, output], [to, input]] = path.split(' > ').map((end) => end.split('.'));
    const ends = { startId: portRef(from, 'Outputs', output), endId: portRef(to, 'Inputs', input) };
    return tag('path', { refId: `${flow}.Paths[${index}]`, name: output, ...ends });
  });
  const pipeline = tag('pipeline', { version: 1 }, tag('components', {}, components), tag('paths', {}, elements));
  return task('Flow', 'Microsoft.Pipeline', [more, dts('ObjectData', {}, pipeline)]);
}

/** An OLE DB Source on the connection Db, with the output Out. */
export const source = (name, sql, columns, output = {}) =>
  component(name, 'Microsoft.OLEDBSource', {
    properties: { AccessMode: 2, SqlCommand: sql },
    connection: 'Db',
    outputs: {
      Out: { columns, external: columns, ...output },
      Bad: { ...errorOutput, columns: { ...columns, ...errorOutput.columns } },
    },
  });

const sqliteManager = manager('Db', 'OLEDB', {
  ConnectionString: 'Provider=MSDASQL.1;Driver={SQLite3 ODBC Driver};Database=db.sqlite;',
});

export const flowPackage = (components, paths, managers = [sqliteManager]) =>
  packageOf([dts('ConnectionManagers', {}, managers), dts('Executables', {}, dataFlow(components, paths))]);

const sqlTask = (name, parent) =>
  task(
    name,
    'Microsoft.ExecuteSQLTask',
    dts(
      'ObjectData',
      {},
      `<q:SqlTaskData xmlns:q="www.microsoft.com/sqlserver/dts/tasks/sqltask" q:Connection="${guid(1)}" q:SqlStatementSource="EXEC log ?, ?">
      <q:ParameterBinding q:ParameterName="1" q:DtsVariableName="User::Rows" q:ParameterDirection="Input" q:DataType="3" q:ParameterSize="-1" />
      <q:ParameterBinding q:ParameterName="0" q:DtsVariableName="User::Since" q:ParameterDirection="Input" q:DataType="7" q:ParameterSize="-1" />
    </q:SqlTaskData>`,
    ),
    parent,
  );

const drawing = `<?xml version="1.0"?><Objects Version="8"><TaskHost design-time-name="${flow}"><LayoutInfo><GraphLayout>
  ${['Orders', 'Tidy', 'Fuzzy', 'Report'].map((name, row) => `<NodeLayout Size="${100 + 20 * row},42" Id="${flow}\\${name}" TopLeft="${150 - 10 * row},${row * 80}" />`).join('')}
  <AnnotationLayout Text="Ask sales&#xD;&#xA;first" ParentId="${flow}" Size="100,50" Id="1" TopLeft="4E2,10" />
  </GraphLayout></LayoutInfo></TaskHost></Objects>`;

const fileColumn = (ObjectName, DataType, ColumnDelimiter) =>
  dts('FlatFileColumn', { ColumnType: 'Delimited', ColumnDelimiter, DataType, TextQualified: 'True', ObjectName });

/** A little of everything, and much that Millrace does not model. */
export const orders = packageOf([
  dts(
    'ConnectionManagers',
    {},
    manager('Db', 'OLEDB', {
      ConnectRetryCount: 3,
      ConnectionString:
        'Data Source=sales\\EU;Initial Catalog=Shop;Provider=SQLNCLI11.1;Integrated Security=SSPI;Packet Size=32767;',
    }),
    manager(
      'Out',
      'FLATFILE',
      {
        Format: 'Delimited',
        LocaleID: 1031,
        ColumnNamesInFirstDataRow: 'True',
        TextQualifier: '_x0022_',
        CodePage: 1252,
        ConnectionString: 'C:\\out.csv',
      },
      dts('FlatFileColumns', {}, fileColumn('id', 3, '_x003B_'), fileColumn('Loud', 130, '_x000D__x000A_')),
      2,
    ),
  ),
  dts('Variables', {}, variable('Rows', 3, 0), variable('Since', 7, '4/13/2016 1:02:03 PM')),
  dts(
    'Executables',
    {},
    dataFlow(
      [
        component('Report', 'Microsoft.FlatFileDestination', {
          properties: { Overwrite: true },
          connection: 'Out',
          inputs: { In: { columns: { 'Orders.Out.id': {}, 'Tidy.Out.Loud': {} }, external: { id: int, Loud: text } } },
        }),
        component('Fuzzy', 'Microsoft.FuzzyLookup', {
          properties: { MinSimilarity: 0.8, Key: ref('Orders.Out.city') },
          connection: 'Db',
          inputs: { In: { columns: { 'Orders.Out.city': { properties: { JoinType: 2 } } } } },
          outputs: { Out: { through: 'In', columns: { Similarity: { dataType: 'r4' } } } },
        }),
        component('Tidy', 'Microsoft.DerivedColumn', {
          inputs: { In: { columns: { 'Orders.Out.city': {} } } },
          outputs: {
            Out: {
              through: 'In',
              columns: {
                Loud: {
                  ...text,
                  truncationRowDisposition: 'IgnoreFailure',
                  properties: { Expression: `[UPPER](${ref('Orders.Out.city')}) + "#{x}"` },
                },
              },
            },
            Bad: { through: 'In', ...errorOutput },
          },
        }),
        source('Orders', 'SELECT id, city FROM orders', { id: int, city: text }),
      ],
      ['Orders.Out > Tidy.In', 'Tidy.Out > Fuzzy.In', 'Fuzzy.Out > Report.In'],
      dts('PropertyExpression', { Name: '[Fuzzy].[MinSimilarity]' }, '@[User::Rows]'),
    ),
    sqlTask('Log'),
  ),
  dts(
    'PrecedenceConstraints',
    {},
    dts('PrecedenceConstraint', {
      refId: 'Package.PrecedenceConstraints[Then]',
      ObjectName: 'Then',
      From: flow,
      To: 'Package\\Log',
      LogicalAnd: 'True',
      Value: 2,
      EvalOp: 3,
      Expression: '@[User::Rows] > 0',
    }),
  ),
  dts(
    'EventHandlers',
    {},
    dts(
      'EventHandler',
      { refId: 'Package.EventHandlers[OnError]', EventName: 'OnError' },
      dts('Executables', {}, sqlTask('Tell', 'Package.EventHandlers[OnError]')),
    ),
  ),
  dts('DesignTimeProperties', {}, `<![CDATA[${drawing}]]>`),
]);
