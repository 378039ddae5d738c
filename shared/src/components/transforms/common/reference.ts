import * as z from 'zod';
import { ComponentView, type Surroundings } from '../../../analysis/component-view.ts';
import type { Report } from '../../../analysis/diagnostic.ts';
import { PlanContext } from '../../../analysis/plan-context.ts';
import { connectionKindOf, findByName } from '../../../connections/index.ts';
import type { Connection, ExternalColumn, Id, Properties } from '../../../document/index.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import { field, fieldsOf } from '../../../fields/index.ts';
import { formatTableName, type Subject } from '../../../metadata/index.ts';
import type { Rows, Scalar } from '../../../plan/index.ts';
import { cacheSource } from '../../cache/index.ts';
import { databaseSource } from '../../database/source/index.ts';
import type { ComponentDefinition } from '../../definition.ts';
import { fileComponents, flatFileFormat, formatOfFile } from '../../files/index.ts';
import { fix } from './checks.ts';
import type { View } from './columns.ts';
import { type Context, validated } from './planning.ts';

// Reference rows are read by an ordinary source that works inside the component, and so have all its settings.

const sources = [databaseSource, ...fileComponents.filter(({ role }) => role === 'source'), cacheSource];

const referenceTitle = ({ title }: { title: string }): string => title.replace(/ Source$/, '');

/** Every source's fields, each shown only while a source that has it is chosen. */
function sourceFields(): Record<string, z.ZodType> {
  const entries = sources.flatMap(({ kind, properties }) =>
    fieldsOf(properties).map((entry) => ({ ...entry, kind, schema: properties.shape[entry.name] as z.ZodType })),
  );
  const applies = (name: string, values: Properties): boolean =>
    entries.some((entry) => entry.name === name && entry.kind === values.reference && (entry.when?.(values) ?? true));
  return Object.fromEntries(
    entries
      .filter(({ name }) => name !== 'fileNameColumn')
      .map(({ name, schema, kind: _, ...shown }) => [
        name,
        field(schema, { ...shown, when: (values) => applies(name, values) }),
      ]),
  );
}

export const referenceProperties = z.object({
  reference: field(z.enum(sources.map(({ kind }) => kind)).default(databaseSource.kind), {
    label: 'Reference',
    options: Object.fromEntries(sources.map((source) => [source.kind, referenceTitle(source)])),
  }),
  ...sourceFields(),
});

export const referenceColumnProperties = z.object(
  Object.assign({}, ...sources.map(({ externalColumnProperties }) => externalColumnProperties?.shape)),
);

function sourceFor({ kind, settings }: Connection): Pick<ComponentDefinition, 'kind' | 'title'> {
  const family = connectionKindOf(kind)?.family;
  if (family === 'file') return formatOfFile(String(settings.path)) ?? flatFileFormat;
  return family === 'cache' ? cacheSource : databaseSource;
}

export const followConnection = (component: ComponentEditor<unknown>, connection: Connection): void =>
  component.setComponentProperty('reference', sourceFor(connection).kind);

export interface ReferenceRows {
  readonly rows: Rows;
  column(column: ExternalColumn): Scalar;
}

/** The rows that a component compares its input with. `port` is the output that holds their snapshot. */
export class Reference {
  readonly columns: readonly ExternalColumn[];
  readonly #view: View;
  readonly #source: ComponentDefinition;

  constructor(view: ComponentView<{ reference: string }>, port: string) {
    this.columns = view.output(port).externalMetadata?.columns ?? [];
    this.#view = view;
    this.#source = sources.find(({ kind }) => kind === view.properties.reference) ?? databaseSource;
  }

  /** By name, and failing that in any letter case. */
  column(name: string | undefined): ExternalColumn | undefined {
    return name ? findByName(this.columns, name) : undefined;
  }

  get subject(): Subject | undefined {
    return this.#fitsConnection ? this.#source.describe?.(new ComponentView(this.#surroundings([]))) : undefined;
  }

  get title(): string | undefined {
    const { subject } = this;
    if (subject?.kind === 'table') return formatTableName(subject.table);
    return subject && (subject.kind === 'file' ? this.#view.connection?.name : 'Query');
  }

  validate(report: Report): void {
    const { connection } = this.#view;
    if (!connection) return;
    if (this.#fitsConnection) {
      this.#source.validate?.(new ComponentView(this.#surroundings([])), report);
      return;
    }
    const title = `Change it to ${referenceTitle(sourceFor(connection))}`;
    const follow = fix(this.#view, title, (component) => followConnection(component, connection));
    const message = `${connection.name} cannot be read by a ${this.#source.title}. Change the reference.`;
    report.error('wrong-reference', message, { at: { property: 'reference' }, fixes: [follow] });
  }

  /** Reads these columns. A value that does not take its type fails the run. */
  read(context: Context, columns: readonly ExternalColumn[]): ReferenceRows {
    const inner = new PlanContext(this.#surroundings([...new Set(columns)]), context.builder, new Map());
    const rows = validated(this.#source.plan(inner).Output);
    return { rows, column: (column) => rows.column(this.#idOf(column)) };
  }

  get #fitsConnection(): boolean {
    const family = connectionKindOf(this.#view.connection?.kind ?? '')?.family;
    return family !== undefined && Boolean(this.#source.connection?.includes(family));
  }

  #idOf({ id }: ExternalColumn): Id {
    return `${this.#view.id}.reference.${id}`;
  }

  #surroundings(read: readonly ExternalColumn[]): Surroundings {
    const { surroundings, component } = this.#view;
    const columns = read.map((column) => ({ id: this.#idOf(column), name: column.name }));
    const mappings = Object.fromEntries(read.map((column) => [column.id, this.#idOf(column)]));
    const outputs = [
      { name: 'Output', columns, externalMetadata: { isUsed: true, columns: [...this.columns], mappings } },
      { name: 'Errors', columns: [], isErrorOut: true },
    ];
    return { ...surroundings, definition: this.#source, component: { ...component, inputs: [], outputs } };
  }
}
