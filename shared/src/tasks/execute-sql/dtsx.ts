import type * as z from 'zod';
import { foreignOf, remember } from '../../dtsx/carry/foreign.ts';
import { type Provider, providerOf } from '../../dtsx/connections/mapping.ts';
import { typeCode } from '../../dtsx/data-types.ts';
import { unsupported } from '../../dtsx/report.ts';
import { nameFor } from '../../dtsx/settings.ts';
import {
  managedClass,
  objectData,
  type TaskMapping,
  type TaskReading,
  type TaskWriting,
} from '../../dtsx/tasks/mapping.ts';
import {
  type Attributes,
  assign,
  element,
  find,
  findAll,
  integerIn,
  isTrue,
  namespaces,
  prefixed,
  type XmlElement,
} from '../../dtsx/xml/element.ts';
import { familyOf, type TypeFamily, unboundedText } from '../../types/index.ts';
import type { ColumnBinding, executeSql as definition, SqlParameter } from '../index.ts';

type Properties = z.output<typeof definition.properties>;

const path = 'ObjectData/SqlTaskData';
const sources = { direct: 'DirectInput', variable: 'Variable', file: 'FileConnection' };
const resultSets = {
  none: 'ResultSetType_None',
  singleRow: 'ResultSetType_SingleRow',
  full: 'ResultSetType_Rowset',
  xml: 'ResultSetType_XML',
};
const directions = { input: 'Input', output: 'Output', returnValue: 'ReturnValue' };

/** ADO.NET's DbType and ODBC's SQL type. OLE DB numbers types as the pipeline does. */
const parameterTypes: Partial<Record<TypeFamily, Record<Exclude<Provider, 'OLEDB'>, number>>> = {
  boolean: { 'ADO.NET': 3, ODBC: -7 },
  integer: { 'ADO.NET': 12, ODBC: -5 },
  float: { 'ADO.NET': 8, ODBC: 8 },
  decimal: { 'ADO.NET': 7, ODBC: 2 },
  timestamp: { 'ADO.NET': 6, ODBC: 93 },
};
const textTypes = { 'ADO.NET': 16, ODBC: -9 };

const setting = (xml: XmlElement | undefined, name: string): string | undefined => xml?.attributes[`SQLTask:${name}`];

const sqlTask = (tag: string, attributes: Attributes, children: XmlElement[] = []): XmlElement =>
  element(`SQLTask:${tag}`, prefixed('SQLTask', attributes), children);

/** Each provider's numbers for varchar and char. */
const varcharTypes: Record<Provider, readonly number[]> = { OLEDB: [129], 'ADO.NET': [0, 22], ODBC: [12, 1] };

/** Numbered parameters may be listed in any order. The model has them in the order of their markers. */
function readParameters({ reader, id, task }: TaskReading, data: XmlElement): SqlParameter[] {
  const positionOf = (xml: XmlElement): number | undefined =>
    integerIn(setting(xml, 'ParameterName')?.replace(/^Param(eter)?/i, ''));
  const listed = findAll(data, 'ParameterBinding');
  const isNumbered = listed.every((each) => positionOf(each) !== undefined);
  const bindings = isNumbered ? listed.toSorted((a, b) => (positionOf(a) ?? 0) - (positionOf(b) ?? 0)) : listed;
  const parameterOrder = listed.map((each) => bindings.indexOf(each));
  if (parameterOrder.some((index, place) => index !== place)) remember(task, { parameterOrder });
  const provider = providerOf(reader.connection(task.connection));
  const isNamed = provider === 'ADO.NET';
  return bindings.map((each) => ({
    name: isNamed && positionOf(each) === undefined ? setting(each, 'ParameterName')?.replace(/^@?/, '@') : undefined,
    variable: reader.variableName(setting(each, 'DtsVariableName'), id),
    direction: nameFor(directions, setting(each, 'ParameterDirection')) ?? 'input',
    asVarchar: varcharTypes[provider].includes(integerIn(setting(each, 'DataType')) ?? -1) || undefined,
  }));
}

function writeParameters({ writer, id, task, properties }: TaskWriting<Properties>): XmlElement[] {
  const provider = providerOf(writer.connection(task.connection));
  if (provider !== 'ADO.NET' && properties.parameters.some(({ name }) => name)) {
    const message = `${task.name} has named parameters, which SSIS takes only through ADO.NET. Use ? markers.`;
    writer.refuse(message, { task: id });
  }
  const bindings = properties.parameters.map(({ name, variable, direction, asVarchar }, index) => {
    const type = writer.variable(variable, id)?.type ?? unboundedText;
    const ownType = provider === 'OLEDB' ? typeCode(type) : (parameterTypes[familyOf(type)] ?? textTypes)[provider];
    return sqlTask('ParameterBinding', {
      ParameterName: name || index + (provider === 'ODBC' ? 1 : 0),
      DtsVariableName: variable,
      ParameterDirection: directions[direction],
      DataType: asVarchar ? varcharTypes[provider][0] : ownType,
      ParameterSize: -1,
    });
  });
  const asListed = (foreignOf(task).parameterOrder ?? []).flatMap((index) => bindings[index] ?? []);
  return [...new Set([...asListed, ...bindings])];
}

export const executeSql: TaskMapping<Properties> = {
  kind: 'executeSql',
  classes: ['Microsoft.ExecuteSQLTask', managedClass('Tasks.ExecuteSQLTask.ExecuteSQLTask', 'SQLTask')],
  expressions: {
    sql: 'SqlStatementSource',
    sqlVariable: 'SqlStatementSource',
    sqlFile: 'SqlStatementSource',
    commandTimeout: 'TimeOut',
    resultSet: 'ResultSetType',
    sqlSource: 'SqlStatementSourceType',
    isStoredProcedure: 'IsStoredProcedure',
  },
  // The maintenance tasks and Execute T-SQL have the same element.
  matches: (xml) => /ExecuteSQLTask/i.test(xml.attributes['DTS:ExecutableType'] ?? ''),

  read(reading) {
    const { reader, id, task, xml } = reading;
    const data = find(xml, path) ?? element('none');
    // Visual Studio saves 0 where an expression sets it.
    const resultSet = nameFor(resultSets, setting(data, 'ResultType')) ?? 'none';
    const connection = reader.findConnection(setting(data, 'Connection'), 'sqlserver');
    if (reader.connection(connection)?.kind === 'file')
      unsupported('It runs SQL on a workbook, which Millrace cannot.');
    task.connection = connection;
    const sqlSource = nameFor(sources, setting(data, 'SqlStmtSourceType')) ?? 'direct';
    const statement = setting(data, 'SqlStatementSource');
    const results = findAll(data, 'ResultBinding').map((each) => ({
      column: setting(each, 'ResultName') ?? '',
      variable: reader.variableName(setting(each, 'DtsVariableName'), id),
    }));
    return {
      sqlSource,
      sql: sqlSource === 'direct' ? statement : undefined,
      sqlVariable: sqlSource === 'variable' ? reader.variableName(statement, id) : undefined,
      sqlFile: sqlSource === 'file' ? reader.findConnection(statement, 'file') : undefined,
      parameters: readParameters(reading, data),
      resultSet,
      results: resultSet === 'singleRow' ? results : undefined,
      resultVariable: resultSet === 'full' ? results[0]?.variable : undefined,
      xmlVariable: resultSet === 'xml' ? results[0]?.variable : undefined,
      isStoredProcedure: isTrue(setting(data, 'IsStoredProc')),
      commandTimeout: integerIn(setting(data, 'TimeOut')),
    };
  },

  write(writing) {
    const { writer, task, xml, properties } = writing;
    const { sqlSource, sql, sqlVariable, sqlFile, resultSet, results, resultVariable, xmlVariable } = properties;
    if (sqlSource === 'file') writer.use(sqlFile);
    const whole = (variable: string): ColumnBinding[] => (variable ? [{ column: '0', variable }] : []);
    const bound = { none: [], singleRow: results, full: whole(resultVariable), xml: whole(xmlVariable) };
    const bindings = bound[resultSet].map(({ column, variable }) =>
      sqlTask('ResultBinding', { ResultName: column, DtsVariableName: variable }),
    );
    const attributes = {
      Connection: writer.connectionGuid(task.connection),
      TimeOut: properties.commandTimeout || undefined,
      IsStoredProc: properties.isStoredProcedure && 'True',
      SqlStmtSourceType: sqlSource !== 'direct' && sources[sqlSource],
      SqlStatementSource: { direct: sql, variable: sqlVariable, file: writer.connection(sqlFile)?.name }[sqlSource],
      ResultType: resultSet !== 'none' && resultSets[resultSet],
    };
    const data = sqlTask('SqlTaskData', attributes, [...bindings, ...writeParameters(writing)]);
    xml.children.push(objectData(assign(data, { 'xmlns:SQLTask': namespaces.SQLTask })));
  },
};
