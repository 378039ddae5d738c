import { type ComponentMapping, portsWithErrors } from '../flow/mapping.ts';
import { unsupported } from '../report.ts';
import { nameFor } from '../settings.ts';

/** The flags of Windows' LCMapString. */
const operations = { lower: 0x100, upper: 0x200 };
const linguisticCasing = 0x1000000;

export const characterMap: ComponentMapping = {
  kind: 'characterMap',
  title: 'Character Map',
  classes: ['CharacterMap'],
  guid: 'C86C867A',
  version: 2,
  ...portsWithErrors('Character Map'),

  read(reader) {
    const inPlace = reader.input().columns.filter(({ model }) => model.usage === 'readWrite');
    for (const column of reader.output().columns)
      reader.readSource(column, 'InputColumnLineageID', 'SourceInputColumnLineageID');
    for (const column of [...inPlace, ...reader.output().columns]) {
      const operation = nameFor(operations, (column.number('MapFlags') ?? 0) & ~linguisticCasing);
      if (!operation)
        unsupported(`It does more to ${column.model.name} than change its letter case, which Millrace cannot.`);
      column.set({ operation });
    }
  },

  write(writer) {
    const inPlace = writer.input().columns.filter(({ model }) => model.usage === 'readWrite');
    for (const column of writer.output().columns)
      column.addReference('InputColumnLineageID', writer.sourceKey(column.model));
    for (const column of [...inPlace, ...writer.output().columns]) {
      column.add('MapFlags', operations[column.model.properties?.operation === 'lower' ? 'lower' : 'upper']);
      writer.dispose(column, 'Map Column', 'truncations');
    }
  },
};
