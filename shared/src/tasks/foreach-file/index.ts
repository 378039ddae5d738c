import * as z from 'zod';
import { numbered } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

export const retrievals = { fullPath: 0, nameAndExtension: 1, name: 2 };

export const foreachFile = defineTask({
  kind: 'foreachFile',
  title: 'Foreach File',
  summary: 'Repeats its tasks for each file in a folder.',
  icon: 'folder-sync',
  isContainer: true,
  properties: z.object({
    folder: field(z.string().default(''), { label: 'Folder', holds: 'folder', help: 'Relative to the package.' }),
    files: field(z.string().default('*.*'), {
      label: 'Files',
      help: '* stands for any text, and ? for one character. Letter case does not matter.',
    }),
    recurse: field(z.boolean().default(false), { label: 'Look in subfolders too' }),
    retrieve: field(numbered(retrievals).default('fullPath'), {
      label: 'Give',
      options: { fullPath: 'The full path', nameAndExtension: 'The name and extension', name: 'The name only' },
    }),
    variables: field(z.array(z.string()).default([]), { label: 'To variables', editor: 'variables' }),
    backslashes: field(z.boolean().optional(), {
      label: 'Give paths with backslashes',
      help: 'For another package that cuts them up there. Where this one does, they have them anyway.',
      when: ({ retrieve }) => retrieve === 'fullPath',
      advanced: true,
    }),
  }),
  subtitle: ({ folder, files }) => folder && `${files} in ${folder}`,
  fills: ({ variables }) => variables,
  prerequisite: ({ properties: { folder, files, recurse } }) => ({ kind: 'folder', folder, files, recurse }),

  validate(view) {
    view.requireText('folder', 'Choose a folder.');
    const { files } = view.properties;
    if (/[\\/]/.test(files)) {
      const message = `${files} names a folder. Put that in Folder, and leave a pattern such as *.csv.`;
      view.report.error('invalid-property', message, { at: { property: 'files' } });
    }
    for (const name of view.properties.variables) view.requireWritable('variables', name);
  },
});
