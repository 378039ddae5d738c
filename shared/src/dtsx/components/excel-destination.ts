import { keyed, portKey } from '../carry/references.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { CustomProperties } from '../flow/properties.ts';
import { unsupported } from '../report.ts';
import { childOf, element } from '../xml/element.ts';
import { destinationShape, oneCommit } from './database.ts';
import { readSheet, writeSheet } from './excel.ts';

export const excelDestination: ComponentMapping<{ sheet: string; header: boolean }> = {
  ...destinationShape('Excel Destination', 'excelDestination'),
  classes: ['ExcelDestination'],
  connection: ['OleDbConnection', 'file'],

  read(reader) {
    if (reader.flow.isUsed(reader.output('Errors').xml))
      unsupported("It has a path on its error output, which Millrace's Excel Destination lacks.");
    const { sheet, range, header } = readSheet(reader);
    if (range) unsupported('It writes into a range of a sheet, and Millrace writes whole sheets.');
    reader.set({ sheet, header });
    reader.component.outputs = [];
    reader.notes.push(
      'fails if its sheet already has rows, or its workbook has other sheets. In SSIS it adds to them. Give it a workbook of its own.',
    );
  },

  write(writer) {
    writeSheet(writer, writer.properties.sheet, '', writer.properties.header);
    writer
      .add('FastLoadKeepIdentity', false)
      .add('FastLoadKeepNulls', false)
      .add('FastLoadOptions', '')
      .add('FastLoadMaxInsertCommitSize', oneCommit);
    writer.dispose(writer.input(), 'Insert', 'errors');
    const errors = element('output', {
      exclusionGroup: 1,
      isErrorOut: 'true',
      name: 'Excel Destination Error Output',
      synchronousInputId: portKey('input', { component: writer.id, port: 'Input' }),
    });
    writer.addErrorColumns(new CustomProperties(errors));
    errors.children.push(element('externalMetadataColumns'));
    childOf(writer.xml, 'outputs').children.push(
      keyed(errors, portKey('output', { component: writer.id, port: 'Errors' })),
    );
    if (!writer.component.foreign)
      writer.note(`In SSIS, ${writer.component.name} adds rows to a sheet that must exist, with its heading.`);
  },
};
