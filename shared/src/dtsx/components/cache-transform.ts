import { cacheColumnsOf } from '../connections/cache.ts';
import { readType } from '../data-types.ts';
import type { ComponentMapping } from '../flow/mapping.ts';

export const cacheTransform: ComponentMapping = {
  kind: 'cacheTransform',
  title: 'Cache Transform',
  classes: ['Cache'],
  guid: 'BF818E79',
  version: 1,
  hasSideEffects: true,
  inputs: { Input: 'Cache Input' },
  outputs: { Output: 'Cache Output' },
  connection: ['CacheConnection', 'cache'],
  keepsOwnSnapshot: true,

  read(reader) {
    const input = reader.input();
    const ofCache = cacheColumnsOf(reader.package.connection(reader.component.connection));
    const columns = ofCache.map(({ name, type }) => reader.newExternalColumn(name, type));
    const mappings: Record<string, string> = {};
    for (const column of input.columns) {
      const name = column.text('CacheColumnName');
      const origin = reader.package.byRefId.get(column.xml.attributes.lineageId ?? '');
      if (name && ofCache.length === 0)
        columns.push(reader.newExternalColumn(name, readType(origin?.attributes ?? {})));
      const filled = columns.find((each) => each.name === name);
      if (filled) mappings[filled.id] = column.model.lineageId;
    }
    input.model.externalMetadata = { isUsed: true, columns, mappings };
  },

  write(writer) {
    const input = writer.input();
    const mappings = writer.view.mappingsOf(input.model);
    writer.add('TreatDuplicateKeysAsError', false);
    for (const column of input.columns) {
      const [first, second] = mappings.filter(({ lineageId }) => lineageId === column.model.lineageId);
      column.add('CacheColumnName', first?.external.name ?? null);
      if (second) writer.refuse(`maps ${column.model.name} twice, which SSIS cannot. Make a copy of it first.`);
    }
  },
};
