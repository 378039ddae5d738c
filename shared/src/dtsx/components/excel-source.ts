import { referencedVariables, tokenize, variableReference } from '../../expressions/index.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { unsupported } from '../report.ts';
import { errorRowColumns, readErrorCopies, sourceShape, writeSourceColumns } from './database.ts';
import { readSheet, sheetVariableOf, writeSheet } from './excel.ts';

/** The driver needs both corners of a range. */
const closed = (range: string): string => (range.includes(':') ? range : `${range}:IU`).replaceAll('$', '');

/** SSIS takes a sheet from a variable, and from no other expression. */
function variableOfSheet(writer: ComponentWriter<{ range?: string }>): string {
  const { name, propertyExpressions, foreign } = writer.component;
  const expression = propertyExpressions?.sheet;
  if (!expression) return '';
  const [variable = ''] = referencedVariables(expression);
  if (!variable || tokenize(expression).length > 1)
    writer.refuse('computes its sheet, which SSIS cannot. Put it in a variable, and make that the whole expression.');
  else if (writer.properties.range)
    writer.refuse('has a range and takes its sheet from a variable, which SSIS cannot. Clear Range.');
  else if (!foreign) writer.note(`In SSIS, ${variable} must name the sheet of ${name} as Sheet1$.`);
  return variable;
}

export const excelSource: ComponentMapping<{ sheet?: string; range?: string; header?: boolean }> = {
  ...sourceShape('Excel Source', 'excelSource'),
  classes: ['ExcelSource'],
  version: 1,
  connection: ['OleDbConnection', 'file'],
  lacks: { footerRows: 0, fileNameColumn: '' },
  ownExpressions: ['sheet'],

  read(reader) {
    if (errorRowColumns(reader).some((xml) => reader.flow.isUsed(xml)))
      unsupported("It passes on the columns of its error rows, and Millrace's Excel Source gives each as one record.");
    const variable = sheetVariableOf(reader);
    if (variable) reader.component.propertyExpressions = { sheet: variableReference(variable) };
    reader.set(readSheet(reader, variable ? '' : undefined));
    const columns = reader.output().model.externalMetadata?.columns ?? [];
    for (const column of columns) column.typeIsAssumed = true;
    // The driver makes up names for empty headings, and changes a point into #. The sheet does not have those.
    if (columns.some(({ name }) => /#|^F\d+$/.test(name))) reader.set({ matchColumnsBy: 'position' });
    readErrorCopies(reader);
  },

  write(writer) {
    const { sheet = 'Sheet1', range, header = true } = writer.properties;
    writeSheet(writer, sheet, range ? closed(range) : '', header, variableOfSheet(writer));
    writer.add('SqlCommandVariable', '').add('ParameterMapping', '');
    writeSourceColumns(writer);
  },
};
