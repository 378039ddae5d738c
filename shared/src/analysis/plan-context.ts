import { columnNumber, type Input, type Output, type Part } from '../document/index.ts';
import type { CheckOptions } from '../expressions/index.ts';
import type {
  Endpoint,
  ErrorCodes,
  ErrorColumnIds,
  FieldBinding,
  Guard,
  PlanBuilder,
  Relation,
  Scalar,
} from '../plan/index.ts';
import { Rows } from '../plan/index.ts';
import { ComponentView, type Surroundings } from './component-view.ts';
import { errorColumnIds } from './output-columns.ts';

/** What a component's `plan` is given: its view, the rows that arrive, and a way to make more. */
export class PlanContext<Values = Record<string, unknown>> extends ComponentView<Values> {
  readonly errorColumns: ErrorColumnIds;
  readonly #arriving: ReadonlyMap<string, Relation>;

  constructor(
    surroundings: Surroundings,
    readonly builder: PlanBuilder,
    arriving: ReadonlyMap<string, Relation>,
  ) {
    super(surroundings);
    this.errorColumns = errorColumnIds(surroundings.id);
    this.#arriving = arriving;
  }

  /** The rows of an attached input. */
  rows(input: string): Rows {
    const relation = this.#arriving.get(input);
    if (!relation) throw new Error(`${input} of ${this.component.name} has no path.`);
    return new Rows(this.builder, relation);
  }

  scalar(expression: string, options?: CheckOptions): Scalar {
    const checked = this.check(expression, options);
    if ('fault' in checked) throw new Error(checked.fault.message);
    return checked.scalar;
  }

  /** The dispositions of a part. `name` is the column to blame; without one, the whole row is. */
  guard(part: Part, codes: ErrorCodes, name?: string): Guard {
    const number = part.column === undefined ? 0 : columnNumber(part.column);
    return { ...this.dispositionsOf(part), codes, column: name === undefined ? undefined : { name, number } };
  }

  /** For the output `Errors`: the rows that any of the steps redirected, in the order in which they came. */
  errorRows(steps: readonly Rows[]): Rows {
    const ids = this.outputColumns('Errors').columns.map(({ id }) => id);
    const rejects = steps.map((step) => step.rejects(this.errorColumns).keep(ids));
    return this.builder.union(rejects, 'interleave');
  }

  /** The component's connection, with a port's snapshot. The subject is by default the one that it has described. */
  endpoint(port: Input | Output, bindings: readonly FieldBinding[], subject?: Endpoint['subject']): Endpoint {
    const { connection, component, definition } = this.surroundings;
    const described = subject ?? definition.describe?.(this as ComponentView);
    if (!connection || !component.connection || !described)
      throw new Error(`${component.name} has nothing to connect to.`);
    const fields = this.externalColumnsOf(port).map(({ id: _, foreign: __, ...field }) => field);
    return { connectionId: component.connection, connection, subject: described, fields, bindings };
  }
}
