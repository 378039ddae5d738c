import type { z } from 'zod';
import type { ComponentView } from '../../analysis/component-view.ts';
import type { PlanContext } from '../../analysis/plan-context.ts';
import type { ExternalColumn, Properties } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { choose, compare, convert, errorCodesFrom, literal, type Rows, type Scalar } from '../../plan/index.ts';
import { type DataType, familyOf, isNumeric, isTemporal, unboundedText } from '../../types/index.ts';
import { type ComponentDefinition, defineComponent } from '../definition.ts';
import { columnFailureSites, readText, sourceCapabilities, sourceSubtitle, typeColumns } from '../sources.ts';
import { fileNameOf } from './file-name.ts';
import { fileNameColumn, spellingSettings } from './layouts.ts';

const codes = errorCodesFrom(-1071607676);
const wholeRow = { side: 'output', port: 'Output' } as const;

const rawId = (view: ComponentView): string => `${view.id}.raw`;
const fileNameId = (view: ComponentView): string => `${view.id}.fileName`;

/** A file's text as a value of a type, in its column's spelling. Where the type has no empty value, empty is NULL. */
export function parseSpelled(text: Scalar, type: DataType, { properties }: Pick<ExternalColumn, 'properties'>): Scalar {
  if (familyOf(type) === 'text' || familyOf(type) === 'binary') return convert(text, type);
  const { decimalSeparator, groupSeparator, dateFormat } = parseSettings(spellingSettings, properties).values;
  const spelling = {
    ...(isNumeric(type) && decimalSeparator === ',' && { decimalSeparator }),
    ...(isNumeric(type) && groupSeparator && { groupSeparator }),
    ...(isTemporal(type) && dateFormat && { dateFormat }),
  };
  const present = choose(compare(text, '==', literal(text.type, '')), literal(text.type, null), text);
  return convert(present, type, { style: 'exact', ...(Object.keys(spelling).length > 0 && { spelling }) });
}

/** A note says why a column is text, so it goes once the user has chosen another type. */
const knownColumn = ({ name, type, typeIsAssumed, note, properties }: ExternalColumn): Properties => ({
  name,
  type: { ...type },
  ...(typeIsAssumed && { typeIsAssumed }),
  ...(note && familyOf(type) === 'text' && { note }),
  ...(properties && { properties }),
});

function planRead(context: PlanContext, parse: typeof parseSpelled): Record<string, Rows> {
  const [raw, fileName] = [rawId(context), context.properties.fileNameColumn ? fileNameId(context) : undefined];
  const read = readText(context, { rawColumn: raw, fileNameColumn: fileName, guard: context.guard(wholeRow, codes) });
  const typed = typeColumns(context, read, codes, parse);
  const errorIds = context.outputColumns('Errors').columns.map(({ id }) => id);
  const rejects = [read, typed].map((step) => step.rejects(context.errorColumns).keep(errorIds));
  return {
    Output: typed,
    Errors: context.builder.union(rejects, 'interleave'),
  };
}

interface FileSource extends Pick<ComponentDefinition, 'kind' | 'title' | 'summary' | 'icon' | 'validate'> {
  /** The name by which the server knows its format. */
  readonly format: string;
  readonly properties: z.ZodObject;
  readonly externalColumnProperties?: z.ZodObject;
  /** How it types a column's text, if not simply by `parseSpelled`. */
  parser?(properties: Properties): typeof parseSpelled;
}

/** What all file sources share: patterns, suggested columns, the file's name, and whole records as error rows. */
export const defineFileSource = ({ format, parser, properties, ...own }: FileSource): ComponentDefinition =>
  defineComponent<z.ZodObject>({
    ...own,
    role: 'source',
    connection: ['file'],
    allows: sourceCapabilities,
    properties: properties.extend({ fileNameColumn }),

    provideComponentProperties({ component }) {
      component.addOutput('Output', { externalMetadata: true });
      component.addErrorOutput();
    },

    /** The snapshot goes along, so that the server studies the whole file only for columns that are new to it. */
    describe(view) {
      const columns = (view.output('Output').externalMetadata?.columns ?? []).map(knownColumn);
      return { kind: 'file', format, layout: { ...(view.properties as Properties), columns } };
    },

    reinitializeMetadata({ component, description }) {
      const output = component.output('Output');
      output.refreshColumns(description.columns);
      // Columns that outlive a change to a fixed-width format have no width yet.
      output.externalColumns.forEach(({ id, properties: stored }, index) => {
        const width = description.columns[index]?.properties?.width;
        if (width !== undefined && stored?.width === undefined) output.setExternalColumnProperty(id, 'width', width);
      });
    },

    subtitle: (view) => sourceSubtitle(view, fileNameOf(view)),

    impliedColumns(view, { isErrorOut }) {
      if (isErrorOut) return [{ id: rawId(view), name: 'Record', type: unboundedText }];
      const name = String(view.properties.fileNameColumn);
      return name ? [{ id: fileNameId(view), name, type: unboundedText }] : [];
    },

    failureSites: (view) => [
      { ...wholeRow, label: 'Rows of the wrong shape', canTruncate: false },
      ...columnFailureSites(view.output('Output')),
    ],

    validate(view, report) {
      const name = view.properties.fileNameColumn;
      if (view.output('Output').columns.some((column) => column.name === name)) {
        const message = `The file already has a column named ${name}. Give the file name column another name.`;
        report.error('file-name-column-taken', message, { at: { property: 'fileNameColumn' } });
      }
      own.validate?.(view, report);
    },

    plan: (context) => planRead(context, parser?.(context.properties as Properties) ?? parseSpelled),
  });
