import { bracketTableName, sqlserver } from '../../connections/index.ts';
import { unsupported } from '../../dtsx/report.ts';
import { managedClass, objectData, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, integerIn, isTrue, prefixed } from '../../dtsx/xml/element.ts';
import { codePageOf } from '../../types/index.ts';
import type { BulkInsertProperties } from './index.ts';
import { readCodePage, readRowTerminator, readTable, readTerminator, writeTerminator } from './spellings.ts';

const path = 'ObjectData/BulkInsertTaskData';
const wideChar = 'DTSBulkInsert_DataFileType_WideChar';

export const bulkInsert: TaskMapping<BulkInsertProperties> = {
  kind: 'bulkInsert',
  classes: ['Microsoft.BulkInsertTask', managedClass('Tasks.BulkInsertTask.BulkInsertTask', 'BulkInsertTask')],
  expressions: {
    connection: 'DestinationConnection',
    table: 'DestinationTableName',
    file: 'SourceConnection',
    delimiter: 'FieldTerminator',
    rowDelimiter: 'RowTerminator',
    encoding: 'CodePage',
    firstRow: 'FirstRow',
    lastRow: 'LastRow',
    maxBadRows: 'MaximumErrors',
    batchSize: 'BatchSize',
    keepNulls: 'KeepNulls',
    keepIdentity: 'KeepIdentity',
    checkConstraints: 'CheckConstraints',
    fireTriggers: 'FireTriggers',
    tableLock: 'TableLock',
  },
  matches: (xml) => find(xml, path) !== undefined,

  read({ reader, task, xml }) {
    const setting = (name: string): string | undefined => find(xml, path)?.attributes[`BulkInsertTask:${name}`];
    const instead = 'Give its delimiters in the task, or load the file with a data flow.';
    if (isTrue(setting('UseFormatFile')))
      unsupported(`It uses the format file ${setting('FormatFile')}, which Millrace cannot read. ${instead}`);
    if (setting('DataFileType')?.endsWith('Native'))
      unsupported("It loads a file in SQL Server's native format, which Millrace cannot read. Export it as text.");
    task.connection = reader.findConnection(setting('DestinationConnectionName'), sqlserver.kind);
    const { table, database } = readTable(setting('DestinationTableName') ?? '') ?? {};
    // A table in the connection's own database follows the connection when that is changed.
    const usual = reader.connection(task.connection)?.settings.database;
    return {
      table,
      database: String(database).toLowerCase() === String(usual).toLowerCase() ? undefined : database,
      file: reader.findConnection(setting('SourceConnectionName'), 'file'),
      delimiter: readTerminator(setting('FieldTerminator') || 'Tab'),
      rowDelimiter: readRowTerminator(setting('RowTerminator') ?? ''),
      qualifier: '',
      conversion: 'cast',
      encoding: setting('DataFileType') === wideChar ? 'utf-16le' : readCodePage(setting('CodePage') ?? ''),
      firstRow: integerIn(setting('FirstRow')),
      lastRow: integerIn(setting('LastRow')),
      maxBadRows: integerIn(setting('MaximumErrors')),
      batchSize: integerIn(setting('BatchSize')),
      keepNulls: isTrue(setting('KeepNulls')),
      keepIdentity: isTrue(setting('KeepIdentity')),
      checkConstraints: isTrue(setting('CheckConstraints') ?? 'True'),
      fireTriggers: isTrue(setting('FireTriggers')),
      tableLock: isTrue(setting('TableLock')),
    };
  },

  write({ writer, id, task, xml, properties }) {
    const { table, database, delimiter, rowDelimiter, qualifier, encoding, firstRow } = properties;
    const [place, connection] = [{ task: id }, writer.connection(task.connection)];
    const isWide = /^utf-?16(le)?$/i.test(encoding);
    const codePage = isWide ? 1252 : codePageOf(encoding.toLowerCase());
    if (!codePage)
      writer.refuse(`${task.name} uses the encoding ${encoding}, which has no code page. Choose another.`, place);
    if (qualifier)
      writer.note(
        `SSIS's Bulk Insert has no text qualifier, so ${task.name} will load each ${qualifier} as text.`,
        place,
      );
    if (connection && connection.kind !== sqlserver.kind)
      writer.note(`SSIS's Bulk Insert loads only SQL Server, so ${task.name} needs another connection there.`, place);
    const prefix = database && `${bracketTableName({ name: database })}${table?.schema ? '.' : '..'}`;
    const attributes = prefixed('BulkInsertTask', {
      BatchSize: properties.batchSize || undefined,
      CheckConstraints: !properties.checkConstraints && 'False',
      CodePage: codePage !== 1252 && codePage,
      SourceConnectionName: writer.connectionGuid(properties.file),
      DestinationConnectionName: writer.connectionGuid(task.connection),
      DataFileType: isWide && wideChar,
      DestinationTableName: table && prefix + bracketTableName(table),
      FirstRow: firstRow > 1 && firstRow,
      LastRow: properties.lastRow || undefined,
      TableLock: properties.tableLock && 'True',
      KeepIdentity: properties.keepIdentity && 'True',
      KeepNulls: properties.keepNulls && 'True',
      FieldTerminator: delimiter !== '\t' && writeTerminator(delimiter),
      RowTerminator: writeTerminator(rowDelimiter) || undefined,
      FireTriggers: properties.fireTriggers && 'True',
      MaximumErrors: properties.maxBadRows || undefined,
    });
    const namespace = { 'xmlns:BulkInsertTask': 'www.microsoft.com/sqlserver/dts/tasks/bulkinserttask' };
    xml.children.push(objectData(element('BulkInsertTask:BulkInsertTaskData', { ...attributes, ...namespace })));
  },
};
