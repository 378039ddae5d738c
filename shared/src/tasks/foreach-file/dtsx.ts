import type * as z from 'zod';
import { nameFor } from '../../dtsx/settings.ts';
import { enumeratorData, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, findAll, isTrue } from '../../dtsx/xml/element.ts';
import { type foreachFile as definition, retrievals } from './index.ts';

const path = `${enumeratorData}/ForEachFileEnumeratorProperties`;

export const foreachFile: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'foreachFile',
  classes: ['STOCK:FOREACHLOOP'],
  enumeratorExpressions: { folder: 'Directory', files: 'FileSpec', recurse: 'Recurse', retrieve: 'FileNameRetrieval' },
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const settings = findAll(reading.xml, `${path}/FEFEProperty`);
    const setting = (name: string): string | undefined =>
      settings.find(({ attributes }) => name in attributes)?.attributes[name];
    return {
      folder: setting('Folder'),
      files: setting('FileSpec'),
      recurse: isTrue(setting('Recurse')),
      retrieve: nameFor(retrievals, setting('FileNameRetrievalType')),
      variables: readVariableMappings(reading).map(({ variable }) => variable),
    };
  },

  write(writing) {
    const { folder, files, retrieve, recurse, variables } = writing.properties;
    const settings = [
      { Folder: folder },
      { FileSpec: files },
      { FileNameRetrievalType: retrievals[retrieve] },
      { Recurse: recurse ? -1 : 0 },
    ].map((each) => element('FEFEProperty', each));
    const enumerator = writing.writer.isLegacy ? 'DTS.ForEachFileEnumerator.3' : 'Microsoft.ForEachFileEnumerator';
    const bindings = variables.map((variable) => ({ column: '0', variable }));
    writeLoop(writing, enumerator, element('ForEachFileEnumeratorProperties', {}, settings), bindings);
  },
};
