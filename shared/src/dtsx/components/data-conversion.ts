import { type ComponentMapping, portsWithErrors } from '../flow/mapping.ts';

export const dataConversion: ComponentMapping = {
  kind: 'dataConversion',
  title: 'Data Conversion',
  classes: ['DataConvert'],
  guid: '62B1106C',
  ...portsWithErrors('Data Conversion'),

  read(reader) {
    for (const column of reader.output().columns) reader.readSource(column, 'SourceInputColumnLineageID');
  },

  write(writer) {
    for (const column of writer.output().columns) {
      column.addReference('SourceInputColumnLineageID', writer.sourceKey(column.model)).add('FastParse', false);
      writer.dispose(column, 'Conversion');
    }
  },
};
