import type { FlowPlan, Relation } from '@millrace/shared/plan';
import { counted } from '@millrace/shared/wording';
import type { Component, Flow } from '../flow.ts';
import { collect } from '../hosts/collect.ts';
import { read } from '../hosts/read.ts';
import { script } from '../hosts/script.ts';
import { write } from '../hosts/write.ts';
import { aggregate } from './aggregate.ts';
import { withAncestors } from './graph.ts';
import { join } from './join.ts';
import { sort, union, window } from './order.ts';
import { filter, type Outcome, project, rejects } from './project.ts';
import type { Slice } from './slice.ts';

const keptErrorRows = 10;

/** The operators whose redirected rows these relations take up. */
const rejectingAmong = (relations: Iterable<Relation>): Set<Relation> =>
  new Set([...relations].flatMap((relation) => (relation.op === 'rejects' ? relation.of : [])));

/** Turns a plan's relations into the flow's stages. */
export class FlowCompiler {
  readonly #flow: Flow;
  readonly #outcomes = new Map<Relation, Outcome>();
  readonly #scripts = new Map<Relation, ReadonlyMap<string, Slice>>();

  constructor(flow: Flow, { relations, paths, outputs, deadEnds = [] }: FlowPlan) {
    this.#flow = flow;
    const intended = deadEnds.flatMap(({ relation, isIntended }) => (isIntended ? relation : []));
    const handled = rejectingAmong(withAncestors([...paths.values(), ...intended]));
    const withErrorOutput = rejectingAmong(relations);
    const tallied = new Set([...paths.values(), ...[...outputs.values()].flatMap((ports) => [...ports.values()])]);

    // Every read ends before any write starts, so a flow can write to what it reads.
    const readsFirst = relations.toSorted((a, b) => Number(b.op === 'read') - Number(a.op === 'read'));
    for (const relation of readsFirst) {
      if (relation.op === 'script') {
        this.#scripts.set(relation, script(flow, relation, relation.input && this.rowsOf(relation.input)));
        continue;
      }
      const outcome = this.#lower(relation);
      const rows = outcome.rows.keep(relation.columns);
      this.#outcomes.set(relation, { ...outcome, rows });
      if (tallied.has(relation) || relation.op === 'write')
        rows.sheet.count(rows.where, (count) => flow.observer.counted(relation, count));
      if (!outcome.redirected || flow.preview) continue;
      this.#reportRedirected(relation, outcome.redirected, handled.has(relation));
      if (!withErrorOutput.has(relation)) this.#countDropped(outcome.redirected.rows, relation.component);
    }
    for (const { relation, component, output } of deadEnds)
      this.#countDropped(this.rowsOf(relation), component, output);
  }

  rowsOf(relation: Relation): Slice {
    return this.#outcomeOf(relation).rows;
  }

  #outcomeOf(relation: Relation): Outcome {
    const outcome = this.#outcomes.get(relation);
    if (!outcome) throw new Error(`The plan uses rows of ${relation.component.name} before it defines them.`);
    return outcome;
  }

  #lower(relation: Relation & { op: Exclude<Relation['op'], 'script'> }): Outcome {
    const flow = this.#flow;
    switch (relation.op) {
      case 'read':
        return read(flow, relation);
      case 'write':
      case 'command':
        return write(flow, relation, this.rowsOf(relation.input));
      case 'project':
        return project(flow, relation.component, this.rowsOf(relation.input), relation.assignments);
      case 'filter':
        return { rows: filter(flow, this.rowsOf(relation.input), relation.where) };
      case 'join':
        return { rows: join(flow, relation, this.rowsOf(relation.left), this.rowsOf(relation.right)) };
      case 'aggregate':
        return { rows: aggregate(flow, relation, this.rowsOf(relation.input)) };
      case 'sort':
        return { rows: sort(flow, relation, this.rowsOf(relation.input)) };
      case 'window':
        return { rows: window(flow, relation, this.rowsOf(relation.input)) };
      case 'union': {
        const inputs = relation.inputs.map((input) => this.rowsOf(input));
        return { rows: union(flow, relation, inputs) };
      }
      case 'rejects': {
        const { of } = relation;
        return { rows: rejects(relation, this.#outcomeOf(of), this.rowsOf(('input' in of && of.input) || of)) };
      }
      case 'countInto': {
        const rows = this.rowsOf(relation.input);
        rows.sheet.count(rows.where, (count) => flow.assigned.set(relation.variable, String(count)));
        return { rows };
      }
      case 'collectInto':
        return collect(flow, relation, this.rowsOf(relation.input));
      case 'scriptOutput': {
        const rows = this.#scripts.get(relation.of)?.get(relation.output);
        if (!rows) throw new Error(`${relation.component.name} has no output named ${relation.output}.`);
        return { rows };
      }
    }
  }

  #countDropped({ sheet, where }: Slice, component: Component, output?: string): void {
    sheet.count(where, (rows) => this.#flow.observer.leftOut({ component, kind: 'dropped', output, rows }));
  }

  #reportRedirected(
    { component }: Relation,
    { rows, complaint }: Required<Outcome>['redirected'],
    handled: boolean,
  ): void {
    const { observer, origins, stages } = this.#flow;
    let count = 0;
    rows.sheet.count(rows.where, (redirected) => {
      count = redirected;
    });
    stages.push({
      component,
      activity: 'Collecting error rows',
      prepare() {
        const firstComplaints = rows.sheet.firstComplaints(complaint, keptErrorRows);
        return async () => {
          if (count === 0) return;
          const faults = [];
          for (const found of await firstComplaints()) {
            faults.push({ ...found, source: await origins.locate(found.origin, false) });
          }
          observer.redirected(component, count, faults);
          if (handled) return;
          const text = `${counted(count, 'row')} went to the error output, which has no path, and no further. Attach a destination to keep such rows.`;
          observer.message({ severity: 'warning', component, text });
        };
      },
    });
  }
}
