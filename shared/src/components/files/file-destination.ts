import type * as z from 'zod';
import { nameGiver, namesOf, type Properties } from '../../document/index.ts';
import type { InputEditor } from '../../editing/input-editor.ts';
import { fileErrorCodes } from '../../plan/index.ts';
import { type ComponentDefinition, defineComponent } from '../definition.ts';
import { convertForFields } from '../destinations.ts';
import { fileNameOf } from './file-name.ts';
import { excelFormat, formatOfFile, parquetFormat } from './source-formats.ts';

const isBinary = (format: string): boolean => format === excelFormat.format || format === parquetFormat.format;

/**
 * Gives the file a column for each one that arrives, whose type follows it until the user chooses one. The columns
 * that the file already has keep their names and settings.
 */
function mirror(input: InputEditor): void {
  const { columns, byId } = input.getVirtualInput();
  for (const { id } of input.externalColumns) {
    if (!byId.has(input.mappings[id] ?? '')) input.removeExternalColumn(id);
  }
  const written = new Set(Object.values(input.mappings));
  const giveName = nameGiver(namesOf(input.externalColumns));
  for (const column of columns.filter(({ id }) => !written.has(id))) {
    const name = giveName(column.name);
    input.mapInputColumn(column.id, input.addExternalColumn({ name, type: column.type, typeIsAssumed: true }));
  }
}

/** Whether a new path brings the columns that the file was designed for. */
function stillFits(input: InputEditor): boolean {
  const { byId } = input.getVirtualInput();
  return Object.values(input.mappings).some((lineageId) => byId.has(lineageId));
}

interface FileDestination extends Pick<ComponentDefinition, 'kind' | 'title' | 'summary' | 'icon' | 'validate'> {
  /** The name by which the server knows its format. */
  readonly format: string;
  readonly properties: z.ZodObject;
  readonly externalColumnProperties?: z.ZodObject;
}

/** What all file destinations share. A file has no columns of its own, so it takes those of its input. */
export const defineFileDestination = ({ format, ...own }: FileDestination): ComponentDefinition =>
  defineComponent<z.ZodObject>({
    ...own,
    role: 'destination',
    connection: ['file'],
    allows: ['externalColumns'],

    provideComponentProperties({ component }) {
      component.addInput('Input', { externalMetadata: true });
    },

    onInputPathAttached({ input }) {
      if (input.getVirtualInput().isComplete && !stillFits(input)) mirror(input);
    },

    reinitializeMetadata({ component }) {
      const input = component.input('Input');
      if (input.getVirtualInput().isComplete) mirror(input);
    },

    subtitle: fileNameOf,

    validate(view, report) {
      const name = fileNameOf(view);
      if (view.connection && (!name || /[*?]/.test(name))) {
        const message = `The connection ${view.connection.name} must name one file to write. Change its path.`;
        report.error('no-file', message, { at: { connection: true } });
      }
      const named = formatOfFile(name ?? '');
      if (named && named.format !== format && [named.format, format].some(isBinary)) {
        const message = `${name} is not a name for what this ${own.title} writes, so other programs may not open it. Change its extension, or use another destination.`;
        report.warning('wrong-extension', message, { at: { connection: true } });
      }
      const { fileReader } = view.surroundings;
      if (fileReader !== undefined) {
        const message = `This would write to the file that ${fileReader} reads. Give it a new connection, to another file.`;
        report.error('overwrites-source', message, { at: { connection: true } });
      }
      if (view.getVirtualInput('Input').isComplete && view.input('Input').externalMetadata?.columns.length === 0) {
        report.error('metadata-missing', "The file has no columns yet. Give it the input's.", {
          status: 'VS_NEEDSNEWMETADATA',
          fixes: [
            {
              title: "Use the input's columns",
              apply: (edit) => mirror(edit.component(view.id).input('Input')),
            },
          ],
        });
      }
      own.validate?.(view, report);
    },

    plan(context) {
      const { rows, bindings } = convertForFields(context, fileErrorCodes);
      const layout = context.properties as Properties;
      rows.write(context.endpoint(context.input('Input'), bindings, { kind: 'file', format, layout }));
      return {};
    },
  });
