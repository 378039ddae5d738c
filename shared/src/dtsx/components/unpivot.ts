import type { ComponentMapping } from '../flow/mapping.ts';

export const unpivot: ComponentMapping = {
  kind: 'unpivot',
  title: 'Unpivot',
  classes: ['UnPivot'],
  hasSideEffects: true,
  inputs: { Input: 'Unpivot Input' },
  outputs: { Output: 'Unpivot Output' },
  lacks: { nullValues: 'skipButKeepRow' },

  read(reader) {
    for (const column of reader.output().columns) column.set({ isPivotKey: column.flag('PivotKey') || undefined });
    for (const column of reader.input().columns) {
      const destination = reader.ownColumn(column.text('DestinationColumn'))?.model;
      const pivotKeyValue = column.text('PivotKeyValue');
      // A column that passes through has a destination too, but no key value.
      if (destination && pivotKeyValue === undefined) destination.sources = { Input: column.model.lineageId };
      else if (destination) column.set({ destination: destination.id, pivotKeyValue });
    }
  },

  write(writer) {
    const output = writer.output();
    for (const column of output.columns) column.add('PivotKey', column.model.properties?.isPivotKey === true);
    for (const column of writer.input().columns) {
      const { lineageId, name, properties = {} } = column.model;
      const { destination, pivotKeyValue = column.xml.attributes.cachedName } = properties;
      const copies = output.model.columns.filter(({ sources }) => sources?.Input === lineageId);
      if (copies.length + (destination ? 1 : 0) > 1)
        writer.refuse(`uses ${name} twice, which SSIS cannot. Make a copy of it first.`);
      column.addReference('DestinationColumn', destination ? String(destination) : copies[0]?.id);
      column.add('PivotKeyValue', destination ? String(pivotKeyValue) : null);
    }
  },
};
