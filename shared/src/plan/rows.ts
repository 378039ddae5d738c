import { type DataType, dt, type SortKey } from '../types/index.ts';
import { type ErrorColumnIds, errorColumnKinds } from './failures.ts';
import type { CollectInto, Command, Write } from './host.ts';
import type { Aggregate, Assignment, Join, Operator, PlanColumn, Relation, Union, Window } from './relation.ts';
import type { Scalar } from './scalar.ts';
import { columnValue } from './scalars.ts';

type Settings<T> = Omit<T, 'op' | 'input' | 'left' | 'right'>;

/** Adds one component's relations to a plan. */
export class PlanBuilder {
  readonly #component: Relation['component'];
  readonly #relations: Relation[];
  #scratchColumns = 0;

  constructor(component: Relation['component'], relations: Relation[]) {
    this.#component = component;
    this.#relations = relations;
  }

  add(operator: Operator, columns: readonly PlanColumn[]): Rows {
    const relation: Relation = { ...operator, columns, component: this.#component };
    this.#relations.push(relation);
    return new Rows(this, relation);
  }

  /** An id for a working column, which clashes with no other. */
  scratchId(): string {
    return `${this.#component.id}/${++this.#scratchColumns}`;
  }

  union([first, ...rest]: readonly Rows[], order: Union['order']): Rows {
    if (!first) throw new Error('A union needs an input.');
    if (rest.length === 0) return first;
    const inputs = [first, ...rest].map((rows) => rows.relation);
    return this.add({ op: 'union', inputs, order }, first.relation.columns);
  }
}

const assignedColumn = ({ id, value }: Assignment): PlanColumn => ({ id, type: value.type });

/** A relation, with the operators that can follow it. `relation.ts` and `host.ts` state what each one does. */
export class Rows {
  readonly #builder: PlanBuilder;
  readonly relation: Relation;

  constructor(builder: PlanBuilder, relation: Relation) {
    this.#builder = builder;
    this.relation = relation;
  }

  column(id: string): Scalar {
    return columnValue({ id, type: this.#typeOf(id) });
  }

  /** Adds or replaces columns, and keeps the rest. */
  project(assignments: readonly Assignment[]): Rows {
    const columns = [...this.relation.columns, ...assignments.map(assignedColumn)];
    const lastOfEachId = new Map(columns.map((column) => [column.id, column]));
    return this.#builder.add({ op: 'project', input: this.relation, assignments }, [...lastOfEachId.values()]);
  }

  /** Gives these columns and no others. */
  select(assignments: readonly Assignment[]): Rows {
    return this.#builder.add({ op: 'project', input: this.relation, assignments }, assignments.map(assignedColumn));
  }

  /** Drops every column but these. */
  keep(ids: readonly string[]): Rows {
    const { columns } = this.relation;
    if (ids.length === columns.length && ids.every((id, index) => id === columns[index]?.id)) return this;
    const types = new Map(columns.map(({ id, type }) => [id, type]));
    const kept = ids.map((id) => ({ id, type: types.get(id) ?? this.#typeOf(id) }));
    return this.#builder.add({ op: 'project', input: this.relation, assignments: [] }, kept);
  }

  filter(where: Scalar): Rows {
    return this.#withSameColumns({ op: 'filter', input: this.relation, where });
  }

  sort(keys: readonly SortKey[], { distinct = false } = {}): Rows {
    return this.#withSameColumns({ op: 'sort', input: this.relation, keys, distinct });
  }

  join({ relation: right }: Rows, settings: Settings<Join>): Rows {
    const left = this.relation;
    return this.#builder.add({ op: 'join', left, right, ...settings }, [...left.columns, ...right.columns]);
  }

  aggregate({ groups, measures }: Settings<Aggregate>): Rows {
    return this.#builder.add({ op: 'aggregate', input: this.relation, groups, measures }, [
      ...groups.map(({ column }) => ({ id: column, type: this.#typeOf(column) })),
      ...measures.map(({ id, type }) => ({ id, type })),
    ]);
  }

  window(id: string, value: Window['value']): Rows {
    const columns = [...this.relation.columns, { id, type: dt('DT_I8') }];
    return this.#builder.add({ op: 'window', input: this.relation, id, value }, columns);
  }

  write(settings: Settings<Write>): Rows {
    return this.#withSameColumns({ op: 'write', input: this.relation, ...settings });
  }

  command(settings: Settings<Command>): Rows {
    return this.#withSameColumns({ op: 'command', input: this.relation, ...settings });
  }

  collectInto(settings: Settings<CollectInto>): Rows {
    return this.#withSameColumns({ op: 'collectInto', input: this.relation, ...settings });
  }

  countInto(variable: string): Rows {
    return this.#withSameColumns({ op: 'countInto', input: this.relation, variable });
  }

  /** The rows that this project, read, write or command redirected. */
  rejects(errorColumns: ErrorColumnIds): Rows {
    const of = this.relation;
    const incoming =
      'input' in of && of.input
        ? of.input.columns
        : of.columns.filter(({ id }) => of.op === 'read' && id === of.rawColumn);
    const explanation = errorColumnKinds.map(({ key, type }) => ({ id: errorColumns[key], type }));
    return this.#builder.add({ op: 'rejects', of, errorColumns }, [...incoming, ...explanation]);
  }

  #withSameColumns(operator: Operator): Rows {
    return this.#builder.add(operator, this.relation.columns);
  }

  #typeOf(id: string): DataType {
    const column = this.relation.columns.find((candidate) => candidate.id === id);
    if (!column) throw new Error(`The rows of ${this.relation.component.name} have no column ${id}.`);
    return column.type;
  }
}
