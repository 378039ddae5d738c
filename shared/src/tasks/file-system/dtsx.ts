import { freeName, variablesInScope } from '../../document/index.ts';
import { guidFrom } from '../../dtsx/carry/foreign.ts';
import { unsupported } from '../../dtsx/report.ts';
import { nameFor, type Settings } from '../../dtsx/settings.ts';
import {
  managedClass,
  objectData,
  type TaskMapping,
  type TaskReading,
  type TaskWriting,
} from '../../dtsx/tasks/mapping.ts';
import { childOf, dts, element, find, isTrue } from '../../dtsx/xml/element.ts';
import { attributesIn, endsOf, type FileSystemEnd, type FileSystemProperties, fileAttributes } from './index.ts';

const path = 'ObjectData/FileSystemData';
const ends = { source: 'Source', destination: 'Destination' };
const operations = {
  copyFile: 'CopyFile',
  moveFile: 'MoveFile',
  renameFile: 'RenameFile',
  deleteFile: 'DeleteFile',
  createFolder: 'CreateDirectory',
  copyFolder: 'CopyDirectory',
  moveFolder: 'MoveDirectory',
  emptyFolder: 'DeleteDirectoryContent',
  deleteFolder: 'DeleteDirectory',
  setAttributes: 'SetAttributes',
};
const stringVariant = 8;

function readEnd({ reader, id }: TaskReading, data: Record<string, string>, end: FileSystemEnd): Settings {
  const written = data[`Task${ends[end]}Path`];
  return isTrue(data[`TaskIs${ends[end]}Variable`])
    ? { [`${end}From`]: 'variable', [`${end}Variable`]: reader.variableName(written, id) }
    : { [`${end}From`]: 'connection', [`${end}Connection`]: reader.findConnection(written, 'file') };
}

/** SSIS has no typed paths, so one becomes a variable of the task. Gives that variable's qualified name. */
function declarePath({ writer, id, task, xml, properties }: TaskWriting<FileSystemProperties>, end: FileSystemEnd) {
  const taken = [...variablesInScope(writer.document, id).values()].map(({ name }) => name);
  const name = freeName(`${ends[end]}Path`, taken).replace(' ', '');
  const expression = task.propertyExpressions?.[end];
  const attributes = {
    CreationName: '',
    DTSID: guidFrom(`${id} ${end}`),
    EvaluateAsExpression: expression !== undefined && 'True',
    Expression: expression,
    Namespace: 'User',
    ObjectName: name,
  };
  const value = dts('VariableValue', { DataType: stringVariant }, properties[end]);
  childOf(xml, 'DTS:Variables').children.push(dts('Variable', attributes, [value]));
  return `User::${name}`;
}

function writeEnd(writing: TaskWriting<FileSystemProperties>, end: FileSystemEnd): [string, string | undefined][] {
  const { writer, properties } = writing;
  const [from, pathAttribute] = [properties[`${end}From`], `Task${ends[end]}Path`];
  if (from === 'connection') return [[pathAttribute, writer.connectionGuid(properties[`${end}Connection`])]];
  return [
    [pathAttribute, from === 'path' ? declarePath(writing, end) : properties[`${end}Variable`]],
    [`TaskIs${ends[end]}Variable`, 'True'],
  ];
}

export const fileSystem: TaskMapping<FileSystemProperties> = {
  kind: 'fileSystem',
  classes: ['Microsoft.FileSystemTask', managedClass('Tasks.FileSystemTask.FileSystemTask', 'FileSystemTask')],
  expressions: {
    operation: 'Operation',
    sourceFrom: 'IsSourcePathVariable',
    sourceVariable: 'Source',
    sourceConnection: 'Source',
    destinationFrom: 'IsDestinationPathVariable',
    destinationVariable: 'Destination',
    destinationConnection: 'Destination',
    overwrite: 'OverwriteDestinationFile',
    useExisting: 'OverwriteDestinationFile',
    readOnly: 'Attributes',
  },
  exportsExpressions: ['source', 'destination'],
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const data = find(reading.xml, path)?.attributes ?? {};
    const operation = nameFor(operations, data.TaskOperationType ?? operations.copyFile);
    if (!operation) return unsupported(`Its operation, ${data.TaskOperationType}, is not one of SSIS's ten.`);
    const overwrite = isTrue(data.TaskOverwriteDestFile);
    const usesDestination = endsOf({ operation }).includes('destination') || reading.expressions.has('Operation');
    return {
      operation,
      ...readEnd(reading, data, 'source'),
      ...(usesDestination && readEnd(reading, data, 'destination')),
      overwrite,
      useExisting: overwrite,
      ...attributesIn(data.TaskFileAttributes ?? ''),
    };
  },

  write(writing) {
    const { operation, overwrite, useExisting } = writing.properties;
    const values: Record<string, unknown> = writing.properties;
    const attributes = Object.entries(fileAttributes).flatMap(([property, name]) => (values[property] ? name : []));
    const data = element('FileSystemData', {
      TaskOperationType: operation !== 'copyFile' && operations[operation],
      TaskOverwriteDestFile: (operation === 'createFolder' ? useExisting : overwrite) && 'True',
      ...Object.fromEntries(endsOf({ operation }).flatMap((end) => writeEnd(writing, end))),
      TaskFileAttributes: attributes.join(', ') || undefined,
    });
    writing.xml.children.push(objectData(data));
  },
};
