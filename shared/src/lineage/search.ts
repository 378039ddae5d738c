import * as z from 'zod';
import type { Analysis, ComponentAnalysis } from '../analysis/index.ts';
import { type PackageDocument, type Properties, portsOf } from '../document/index.ts';
import { fieldsOf, parseSettings } from '../fields/index.ts';
import { formatTableName, tableNameSchema } from '../metadata/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';

/** One place in a package where a table or column is named. */
export const usageSchema = z.object({
  kind: z.enum(['table', 'file', 'column', 'sql']),
  /** The name that matched, or the line of SQL. */
  text: z.string(),
  /** The name of the component or task. */
  owner: z.string(),
  /** `reads`, `writes`, `makes`… It stands between the owner and the text. */
  verb: z.string(),
  place: z.object({
    task: z.string(),
    component: z.string().optional(),
    side: z.enum(['input', 'output']).optional(),
    port: z.string().optional(),
    column: z.string().optional(),
    externalColumn: z.string().optional(),
    property: z.string().optional(),
    connection: z.literal(true).optional(),
  }),
});
export type Usage = z.infer<typeof usageSchema>;

type Found = Pick<Usage, 'kind' | 'text' | 'verb'> & { readonly at: Partial<Usage['place']> };

/** Letter case and SQL's quoting make no difference: `[dbo].[Orders]` is `dbo.orders`. */
const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[[\]"`]/g, '')
    .trim();

class Query {
  readonly #text: string;
  readonly #qualifier: string;
  readonly #name: string;

  constructor(text: string) {
    this.#text = plain(text);
    const dot = this.#text.lastIndexOf('.');
    this.#qualifier = this.#text.slice(0, Math.max(0, dot));
    this.#name = this.#text.slice(dot + 1);
  }

  matches(name: string): boolean {
    return this.#text !== '' && plain(name).includes(this.#text);
  }

  /** `orders.price` finds the column of that table alone. */
  matchesColumn(name: string, home: string): boolean {
    const isQualified = this.#qualifier !== '' && plain(home).includes(this.#qualifier);
    return this.matches(name) || (isQualified && plain(name).includes(this.#name));
  }

  /** A query names a column and its table apart. */
  lineOf(sql: string): string | undefined {
    const lines = sql.split(/\r\n?|\n/);
    const line = lines.find((each) => this.matches(each)) ?? lines.find((each) => this.matchesColumn(each, sql));
    return line?.trim().slice(0, 200);
  }
}

interface Subject {
  readonly property: string;
  readonly kind: 'table' | 'sql';
  readonly text: string;
}

/** The tables and SQL among the settings that apply. */
function subjectsIn(schema: z.ZodObject, stored: Properties | undefined): Subject[] {
  const values = parseSettings(schema, stored).values as Properties;
  return fieldsOf(schema).flatMap(({ name: property, editor, when }): Subject[] => {
    if (when && !when(values)) return [];
    const table = editor === 'table' && tableNameSchema.safeParse(values[property]).data;
    if (table) return [{ property, kind: 'table', text: formatTableName(table) }];
    return editor === 'sql' ? [{ property, kind: 'sql', text: String(values[property] ?? '') }] : [];
  });
}

function* inSubjects(subjects: Subject[], query: Query, verb: string): Generator<Found> {
  for (const { property, kind, text } of subjects) {
    const line = kind === 'sql' ? query.lineOf(text) : undefined;
    if (line) yield { kind, text: line, verb: 'runs', at: { property } };
    else if (kind === 'table' && query.matches(text)) yield { kind, text, verb, at: { property } };
  }
}

function* inComponent({ component, definition, view }: ComponentAnalysis, query: Query): Generator<Found> {
  const verb = definition.role === 'destination' ? 'writes' : 'reads';
  const subjects = subjectsIn(definition.properties, component.properties);
  yield* inSubjects(subjects, query, verb);
  const path = view.connection?.kind === 'file' ? String(view.connection.settings.path ?? '') : '';
  if (query.matches(path)) yield { kind: 'file', text: path, verb, at: { connection: true } };
  const home = [path, ...subjects.map(({ text }) => text)].join('\n');
  const used = new Set(definition.usedExternalColumns?.(view));
  for (const side of ['input', 'output'] as const) {
    for (const { name: port, externalMetadata } of portsOf(component, side)) {
      for (const { id, name } of externalMetadata?.columns ?? []) {
        if (!(externalMetadata?.mappings[id] || used.has(id)) || !query.matchesColumn(name, home)) continue;
        yield {
          kind: 'column',
          text: name,
          verb: side === 'input' ? 'writes' : 'reads',
          at: { side, port, externalColumn: id },
        };
      }
    }
  }
  for (const { name: port, columns, externalMetadata } of component.outputs) {
    const read = new Map(externalMetadata?.columns.map(({ id, name }) => [externalMetadata.mappings[id], name]));
    for (const { id, name } of columns) {
      if (query.matches(name) && read.get(id) !== name)
        yield { kind: 'column', text: name, verb: 'gives', at: { side: 'output', port, column: id } };
    }
  }
}

/** Where a package uses a table, a file or a column whose name holds the text. A column that is not mapped is not used. */
export function findUsages(document: PackageDocument, analysis: Analysis, text: string): Usage[] {
  const query = new Query(text);
  const placed = (found: Iterable<Found>, owner: string, home: Usage['place']): Usage[] =>
    [...found].map(({ at, ...usage }) => ({ ...usage, owner, place: { ...home, ...at } }));
  const inTasks = Object.entries(document.tasks).flatMap(([task, { kind, name, properties }]) =>
    placed(inSubjects(subjectsIn(taskDefinitionOf(kind).properties, properties), query, 'uses'), name, { task }),
  );
  const inComponents = [...analysis.components.values()].flatMap((each) =>
    each.status === 'VS_ISCORRUPT'
      ? []
      : placed(inComponent(each, query), each.component.name, {
          task: each.view.surroundings.flowId,
          component: each.id,
        }),
  );
  return [...inTasks, ...inComponents];
}
