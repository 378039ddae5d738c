import type { ExternalMetadata } from '../../document/index.ts';
import { dt, familyOf } from '../../types/index.ts';
import { listOf } from '../../wording/index.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { unsupported } from '../report.ts';
import { unlessEmpty } from '../settings.ts';
import { errorRowColumns, sourceShape } from './database.ts';
import { type FlatFile, readFlatFile, writeFlatFile } from './flat-file.ts';

/** The model does not store the column with the file's name, since it follows from a property. */
function readFileNameColumn(reader: ComponentReader): string | undefined {
  const { model, columns } = reader.output();
  const name = reader.text('FileNameColumnName');
  const column = columns.find((each) => each.model.name === name);
  if (!column) return undefined;
  model.columns = model.columns.filter((each) => each !== column.model);
  reader.imply(column.xml, `${reader.id}.fileName`);
  return name;
}

/**
 * A source takes the qualifier off any column. SSIS leaves it on one that is not qualified, which can succeed only if
 * that is text.
 */
function refuseUnqualified(reader: ComponentReader, { columns }: ExternalMetadata): void {
  const names: string[] = [];
  for (const column of columns) {
    const { unqualified, ...others } = column.properties ?? {};
    if (unqualified && familyOf(column.type) === 'text') names.push(column.name);
    column.properties = unlessEmpty(others);
  }
  if (names.length > 0) reader.unhonoured.push(`TextQualified off for ${listOf(names)}`);
}

export const flatFileSource: ComponentMapping<FlatFile & { retainNulls: boolean; fileNameColumn: string }> = {
  ...sourceShape('Flat File Source', 'flatFileSource'),
  copiesAt: [],
  classes: ['FlatFileSource'],
  guid: 'D23FD76B',
  version: 1,
  connection: ['FlatFileConnection', 'file'],
  fixed: { matchColumnsBy: 'position', trimSpaces: false, surplusInLastColumn: true },
  lacks: { footerRows: 0 },

  read(reader) {
    const { model, columns } = reader.output();
    if (columns.some((column) => column.flag('UseBinaryFormat')))
      unsupported('It reads packed binary columns, which Millrace cannot.');
    const snapshot = model.externalMetadata ?? { isUsed: true, columns: [], mappings: {} };
    const { rowDelimiter, ...layout } = readFlatFile(reader, snapshot);
    refuseUnqualified(reader, snapshot);
    for (const column of snapshot.columns) column.typeIsAssumed = true;
    reader.set({
      ...layout,
      // A file that has passed through git or another system may have lost its carriage returns.
      rowDelimiter: rowDelimiter === '\r\n' ? '' : rowDelimiter,
      retainNulls: reader.flag('RetainNulls'),
      fileNameColumn: readFileNameColumn(reader),
    });
    const [record] = errorRowColumns(reader);
    if (record) reader.imply(record, `${reader.id}.raw`);
  },

  write(writer) {
    const { retainNulls, fileNameColumn: name, rowDelimiter, encoding } = writer.properties;
    const output = writer.output();
    writer.add('RetainNulls', retainNulls).add('FileNameColumnName', name);
    for (const column of output.columns)
      writer.dispose(column.add('FastParse', false).add('UseBinaryFormat', false), 'Conversion');
    if (name) writer.addColumn(output, `${writer.id}.fileName`, { name, type: dt('DT_WSTR', 260) });
    const type = /^utf-?16/i.test(encoding) ? dt('DT_NTEXT') : dt('DT_TEXT', 1252);
    writer.addColumn(writer.output('Errors'), `${writer.id}.raw`, {
      name: 'Flat File Source Error Output Column',
      type,
    });
    writeFlatFile(writer, writer.view.externalColumnsOf(output.model));
    if (!rowDelimiter && !writer.component.foreign)
      writer.note(`SSIS needs one row delimiter, so ${writer.component.name} will read rows that end with CRLF.`);
    if (/[*?]/.test(String(writer.package.connection(writer.component.connection)?.settings.path)) && writer.layout)
      writer.layout = { ...writer.layout, class: 'MULTIFLATFILE' };
  },
};
