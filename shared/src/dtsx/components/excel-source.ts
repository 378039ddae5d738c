import type { ComponentMapping } from '../flow/mapping.ts';
import { unsupported } from '../report.ts';
import { errorRowColumns, readErrorCopies, sourceShape, writeSourceColumns } from './database.ts';
import { readSheet, writeSheet } from './excel.ts';

/** The driver needs both corners of a range. */
const closed = (range: string): string => (range.includes(':') ? range : `${range}:IU`).replaceAll('$', '');

export const excelSource: ComponentMapping<{ sheet?: string; range?: string; header?: boolean }> = {
  ...sourceShape('Excel Source', 'excelSource'),
  classes: ['ExcelSource'],
  version: 1,
  connection: ['OleDbConnection', 'file'],
  lacks: { footerRows: 0, fileNameColumn: '' },

  read(reader) {
    if (errorRowColumns(reader).some((xml) => reader.flow.isUsed(xml)))
      unsupported("It passes on the columns of its error rows, and Millrace's Excel Source gives each as one record.");
    reader.set(readSheet(reader));
    const columns = reader.output().model.externalMetadata?.columns ?? [];
    for (const column of columns) column.typeIsAssumed = true;
    // The driver makes up names for empty headings, and changes a point into #. The sheet does not have those.
    if (columns.some(({ name }) => /#|^F\d+$/.test(name))) reader.set({ matchColumnsBy: 'position' });
    readErrorCopies(reader);
  },

  write(writer) {
    const { sheet = 'Sheet1', range, header = true } = writer.properties;
    writeSheet(writer, sheet, range ? closed(range) : '', header);
    writer.add('SqlCommandVariable', '').add('ParameterMapping', '');
    writeSourceColumns(writer);
  },
};
