import type { ComponentAnalysis, Place } from '../analysis/index.ts';
import { groupedBy, type Id, type Input, partsOf, remembered } from '../document/index.ts';
import { referencedColumnIds } from '../expressions/index.ts';
import { fieldsOf } from '../fields/index.ts';

/** One thing that a component does with a column that it is given. */
export interface Use {
  /** A `copy` only passes the value on. A `source` is worked into another value, as by a sum. */
  readonly kind: 'mapping' | 'expression' | 'copy' | 'source' | 'setting';
  readonly component: Id;
  readonly input: string;
  readonly column: Id;
  /** `price is mapped to UnitPrice` */
  readonly sentence: string;
  readonly place: Place;
  /** The lineage id of the column that gets its value from this. */
  readonly fills?: Id;
}

/** A component's uses, indexed in both directions. */
interface Uses {
  of(input: string, column: Id): readonly Use[];
  filling(column: Id): readonly Use[];
  /** Whether an expression takes the place of the value that arrived. */
  replaces(column: Id): boolean;
}

type Found = Pick<Use, 'kind' | 'column' | 'fills'> & { readonly phrase: string; readonly at: Place };

function* referencesTo(
  { component, definition, view }: ComponentAnalysis,
  input: Input,
  names: ReadonlyMap<Id, string>,
): Generator<Found> {
  for (const { lineageId: column, external } of view.mappingsOf(input)) {
    const at = { side: 'input', port: input.name, column, externalColumn: external.id } as const;
    yield { kind: 'mapping', column, phrase: `is mapped to ${external.name}`, at };
  }
  for (const { settings, ...at } of input === component.inputs[0] ? partsOf(component, 'expression') : []) {
    const phrase = `is in the ${at.column ? 'expression' : 'condition'} of ${settings.name}`;
    for (const column of settings.expression ? referencedColumnIds(settings.expression) : [])
      yield { kind: 'expression', column, fills: at.column, phrase, at };
  }
  const from = component.inputs.length > 1 ? `from ${input.name} ` : '';
  for (const { name: port, columns } of component.outputs) {
    for (const made of columns) {
      const source = made.sources?.[input.name];
      const filled = { fills: made.id, at: { side: 'output', port, column: made.id } } as const;
      if (source && !definition.outputColumnProperties) {
        yield {
          kind: 'copy',
          column: source,
          phrase: from + (names.get(source) === made.name ? 'is passed on' : `becomes ${made.name}`),
          ...filled,
        };
        continue;
      }
      for (const column of source ? [source] : (definition.madeFrom?.(view, made) ?? []))
        yield { kind: 'source', column, phrase: `goes into ${made.name}`, ...filled };
    }
  }
}

function usesOfInput(analysis: ComponentAnalysis, input: Input): Use[] {
  const { id, definition, view } = analysis;
  const names = new Map(input.columns.map(({ lineageId, name }) => [lineageId, name]));
  const found = [...referencesTo(analysis, input, names)];
  const referenced = new Set(found.map(({ column }) => column));
  const fields = definition.inputColumnProperties ? fieldsOf(definition.inputColumnProperties) : [];
  for (const { lineageId: column, properties = {} } of input.columns) {
    const field = fields.find(({ name }) => properties[name] !== undefined);
    if (!field && referenced.has(column)) continue;
    const value = String(field && properties[field.name]);
    const phrase = field ? `is used (${field.label}: ${field.options?.[value] ?? value})` : 'is used';
    found.push({ kind: 'setting', column, phrase, at: { side: 'input', port: input.name, column } });
  }

  return found.map(({ phrase, at, ...use }) => ({
    ...use,
    component: id,
    input: input.name,
    sentence: `${names.get(use.column) ?? use.column} ${phrase}`,
    place: { task: view.surroundings.flowId, component: id, ...at },
  }));
}

export const usesIn = remembered((analysis: ComponentAnalysis): Uses => {
  const inputs = analysis.status === 'VS_ISCORRUPT' ? [] : analysis.component.inputs;
  const all = inputs.flatMap((input) => usesOfInput(analysis, input));
  const byColumn = groupedBy(all, (use) => `${use.input}\n${use.column}`);
  const byFilled = groupedBy(all, (use) => use.fills);
  const written = inputs.flatMap(({ columns }) => columns).filter(({ expression }) => expression !== undefined);
  const replaced = new Set(written.map(({ lineageId }) => lineageId));
  return {
    of: (input, column) => byColumn.get(`${input}\n${column}`) ?? [],
    filling: (column) => byFilled.get(column) ?? [],
    replaces: (column) => replaced.has(column),
  };
});
