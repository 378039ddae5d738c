import { cache as cacheKind } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import type { DataType } from '../../types/index.ts';
import { guidFrom } from '../carry/foreign.ts';
import { lengthOf, readType, typeCode } from '../data-types.ts';
import { dts, dtsAttribute, findAll, integerIn, isTrue } from '../xml/element.ts';
import { pathOf } from './file.ts';
import type { ConnectionMapping } from './mapping.ts';

export const cacheColumnsOf = (
  connection: Connection | undefined,
): { name: string; type: DataType; indexPosition?: number }[] =>
  parseSettings(cacheKind.settings, connection?.settings).values.columns;

export const cache: ConnectionMapping = {
  classes: ['CACHE'],
  kinds: [cacheKind.kind],
  expressions: { path: 'ConnectionString' },

  read(inner) {
    const columns = findAll(inner, 'CacheColumns/CacheColumn').map((column) => {
      const names = ['DataType', 'Length', 'Precision', 'Scale', 'CodePage'];
      const [dataType, length, precision, scale, codePage] = names.map((name) => dtsAttribute(column, name));
      return {
        name: dtsAttribute(column, 'ObjectName') ?? '',
        type: { ...readType({ dataType, length, precision, scale, codePage }) },
        indexPosition: integerIn(dtsAttribute(column, 'IndexPosition')) || undefined,
      };
    });
    const path = isTrue(dtsAttribute(inner, 'UseFile')) ? dtsAttribute(inner, 'ConnectionString') : undefined;
    return { kind: cacheKind.kind, settings: { columns, path } };
  },

  write(connection, note) {
    const [all, path] = [cacheColumnsOf(connection), pathOf(connection)];
    if (!all.some(({ indexPosition }) => indexPosition))
      note(`${connection.name} has no index columns. Choose them in SSIS: they must be the keys of its Lookups.`);
    const columns = all.map(({ name, type, indexPosition }) =>
      dts('CacheColumn', {
        DataType: typeCode(type),
        Length: lengthOf(type),
        Precision: type.precision,
        Scale: type.scale || undefined,
        CodePage: type.codePage,
        IndexPosition: indexPosition,
        ObjectName: name,
        DTSID: guidFrom(`${connection.name} ${name}`),
        CreationName: '',
      }),
    );
    const attributes = path ? { UseFile: 'True', ConnectionString: path } : {};
    return { creationName: 'CACHE', inner: dts('ConnectionManager', attributes, [dts('CacheColumns', {}, columns)]) };
  },
};
