import { type ComponentMapping, portsWithErrors } from '../flow/mapping.ts';
import { CustomProperties, expressible, multiline } from '../flow/properties.ts';
import { unsupported } from '../report.ts';
import { findAll } from '../xml/element.ts';
import { readRejections, requireDatabase, writeRejections } from './database.ts';

const parameters = 'externalMetadataColumns/externalMetadataColumn';
/** OLE DB's DBPARAMFLAGS. */
const [isInput, isOutput, isNullable] = [1, 2, 64];

export const oleDbCommand: ComponentMapping<{ sql: string; commandTimeout: number }> = {
  kind: 'sqlCommand',
  title: 'OLE DB Command',
  classes: ['OLEDBCommand'],
  guid: '93FFEC66',
  version: 2,
  ...portsWithErrors('OLE DB Command'),
  hasSideEffects: true,
  connection: ['OleDbConnection', 'sqlserver'],
  provider: 'OLEDB',
  expressions: { sql: 'SqlCommand', commandTimeout: 'CommandTimeout' },

  read(reader) {
    requireDatabase(reader);
    const { xml, model } = reader.input();
    if (model.columns.some(({ usage }) => usage === 'readWrite'))
      unsupported('It puts output parameters into columns, which a SQL Command cannot.');
    const flags = findAll(xml, parameters).map(
      (each) => new CustomProperties(each).number('DBParamInfoFlags') ?? isInput,
    );
    // A procedure's return value is listed first, although no marker stands for it.
    const [snapshot, [first = isInput]] = [model.externalMetadata, flags];
    const isListedOnly =
      (first & (isInput | isOutput)) === isOutput && !/^\W*(exec\w*)?\s*\?\s*=/i.test(reader.text('SqlCommand') ?? '');
    if (snapshot && isListedOnly && !snapshot.mappings[snapshot.columns[0]?.id ?? '']) snapshot.columns.shift();
    reader.set({ sql: reader.text('SqlCommand'), commandTimeout: reader.number('CommandTimeout') });
    readRejections(reader);
  },

  write(writer) {
    writer
      .add('CommandTimeout', writer.properties.commandTimeout)
      .add('SqlCommand', writer.properties.sql, { ...expressible, ...multiline })
      .add('DefaultCodePage', 1252);
    for (const xml of findAll(writer.input().xml, parameters))
      new CustomProperties(xml).add('DBParamInfoFlags', isInput | isNullable);
    writeRejections(writer, 'Command Execution');
  },
};
