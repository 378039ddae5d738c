import * as z from 'zod';
import type { TaskView } from '../../analysis/task-view.ts';
import { type Connection, numbered, type Properties } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { ownFile } from '../../metadata/index.ts';
import { listOf } from '../../wording/index.ts';
import { defineTask } from '../definition.ts';

const operations = {
  copyFile: 'Copy file',
  moveFile: 'Move file',
  renameFile: 'Rename file',
  deleteFile: 'Delete file',
  createFolder: 'Create folder',
  copyFolder: 'Copy folder',
  moveFolder: 'Move folder',
  emptyFolder: 'Empty folder',
  deleteFolder: 'Delete folder',
  setAttributes: 'Set attributes',
};

const operationSchema = numbered({
  copyFile: 0,
  moveFile: 1,
  renameFile: 3,
  deleteFile: 2,
  createFolder: 5,
  copyFolder: 6,
  moveFolder: 7,
  emptyFolder: 9,
  deleteFolder: 8,
  setAttributes: 4,
});

export type FileSystemEnd = 'source' | 'destination';

const hasDestination = ({ operation }: Properties): boolean => /^(copy|move|rename)/.test(String(operation));

/** The paths that an operation works on. */
export const endsOf = (values: { operation: string }): FileSystemEnd[] =>
  hasDestination(values) ? ['source', 'destination'] : ['source'];

/** Says where one of the two paths comes from. In SSIS that is a flag: from a variable, or else from a connection. */
const origin = (name: string, label: string) => ({
  label,
  options: { path: 'This task', variable: 'A variable', connection: 'A file connection' },
  fromText(text: string): Properties | undefined {
    const isVariable = z.stringbool().safeParse(text).data;
    return isVariable === undefined ? undefined : { [name]: isVariable ? 'variable' : 'connection' };
  },
});
const originSchema = z.enum(['path', 'variable', 'connection']).default('path');
const text = z.string().default('');
const sourceAccess = ({ operation }: Properties) => (/^copy/.test(String(operation)) ? 'reading' : 'changing');
const destinationIn = (from: string) => (values: Properties) =>
  hasDestination(values) && values.destinationFrom === from;

/** By property: SSIS's name for the attribute. They are in the order of its bits. */
export const fileAttributes = { archive: 'Archive', hidden: 'Hidden', readOnly: 'ReadOnly', system: 'System' };

/** Reads SSIS's `Hidden, ReadOnly`, or the same as a number. */
export const attributesIn = (written: string): Properties =>
  Object.fromEntries(
    Object.entries(fileAttributes).map(([property, name], bit) => [
      property,
      written.includes(name) || Boolean(Number(written) & (1 << bit)),
    ]),
  );

const flag = z.boolean().default(false);
const setsAttributes = ({ operation }: Properties): boolean => operation === 'setAttributes';
const ofWindows = { help: 'Kept for SSIS. Millrace does not set it.', when: setsAttributes, advanced: true };

const properties = z.object({
  operation: field(operationSchema.default('copyFile'), { label: 'Operation', options: operations, wide: true }),
  sourceFrom: field(originSchema, origin('sourceFrom', 'Source comes from')),
  source: field(text, {
    label: 'Source',
    editor: 'path',
    mayBeFolder: true,
    help: 'One file or folder, relative to the package.',
    when: ({ sourceFrom }) => sourceFrom === 'path',
    access: sourceAccess,
  }),
  sourceVariable: field(text, {
    label: 'Source variable',
    editor: 'variable',
    when: ({ sourceFrom }) => sourceFrom === 'variable',
  }),
  sourceConnection: field(text, {
    label: 'Source connection',
    holds: 'fileConnection',
    when: ({ sourceFrom }) => sourceFrom === 'connection',
    access: sourceAccess,
  }),
  destinationFrom: field(originSchema, {
    ...origin('destinationFrom', 'Destination comes from'),
    when: hasDestination,
  }),
  destination: field(text, {
    label: 'Destination',
    editor: 'path',
    mayBeFolder: true,
    help: 'Move file takes a folder, Rename file a new path, and Copy file either.',
    when: destinationIn('path'),
    access: () => 'adding',
  }),
  destinationVariable: field(text, {
    label: 'Destination variable',
    editor: 'variable',
    when: destinationIn('variable'),
  }),
  destinationConnection: field(text, {
    label: 'Destination connection',
    holds: 'fileConnection',
    when: destinationIn('connection'),
    access: () => 'adding',
  }),
  overwrite: field(flag, {
    label: 'Overwrite',
    help: 'Otherwise a file that is already there fails the task.',
    when: hasDestination,
  }),
  useExisting: field(z.boolean().default(true), {
    label: 'Use the folder if it exists',
    when: ({ operation }) => operation === 'createFolder',
  }),
  readOnly: field(flag, { label: 'Read-only', when: setsAttributes, fromText: attributesIn }),
  hidden: field(flag, { label: 'Hidden', ...ofWindows }),
  archive: field(flag, { label: 'Archive', ...ofWindows }),
  system: field(flag, { label: 'System', ...ofWindows }),
});
export type FileSystemProperties = z.output<typeof properties>;

/** One of the two paths, if it is known before the run. */
function knownEnd(view: TaskView<FileSystemProperties>, end: FileSystemEnd): Connection | undefined {
  const from = view.properties[`${end}From`];
  if (from === 'path') return ownFile(view.properties[end], view.task.name);
  if (from === 'connection') return view.knownConnection(view.properties[`${end}Connection`]);
  const variable = view.properties[`${end}Variable`];
  const known = view.knownValue(variable);
  return known && ownFile(known.value ?? '', variable);
}

export const fileSystem = defineTask({
  kind: 'fileSystem',
  title: 'File System',
  summary: 'Copies, moves, renames, creates or deletes a file or a folder.',
  icon: 'folder-cog',
  properties,
  subtitle: ({ operation }) => operations[operation],
  reads: (values) =>
    endsOf(values).flatMap((end) => (values[`${end}From`] === 'variable' ? values[`${end}Variable`] : [])),

  createsFile(view, name) {
    if (!hasDestination(view.properties)) return false;
    if (!name || view.task.propertyExpressions || view.properties.operation.endsWith('Folder')) return true;
    const ends = endsOf(view.properties).map((end) => knownEnd(view, end));
    return ends.some((end) => !end || String(end.settings.path).endsWith(name));
  },

  prerequisite(view) {
    const [source, destination] = endsOf(view.properties).map((end) => knownEnd(view, end));
    return { kind: 'fileOperation', operation: view.properties.operation, source, destination };
  },

  validate(view) {
    const values = view.properties;
    for (const end of endsOf(values)) {
      const from = values[`${end}From`];
      if (from === 'path') view.requireText(end, `Give the ${end}'s path.`);
      else if (from === 'variable') view.requireReadable(`${end}Variable`, values[`${end}Variable`]);
      else view.requireFileConnection(`${end}Connection`, values[`${end}Connection`]);
    }
    const unset = (['hidden', 'archive', 'system'] as const).filter((name) => setsAttributes(values) && values[name]);
    if (unset.length > 0) {
      const message = `Millrace sets only Read-only, and not Windows's ${listOf(unset.map((name) => fileAttributes[name]))}.`;
      view.report.warning('windows-attribute', message, { at: { property: unset[0] } });
    }
  },
});
