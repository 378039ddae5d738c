import type { Run } from '@millrace/shared/api';
import type { FlowPlan, Relation } from '@millrace/shared/plan';
import { dt, unboundedText } from '@millrace/shared/types';
import { type Component, type Fault, type FlowObserver, shorten } from '../engine/flow.ts';

const mostMessages = 1000;

const errorRowColumns = [
  ...['Source', 'ErrorColumnName', 'ErrorValue', 'ErrorReason'].map((name) => ({ name, type: unboundedText })),
  { name: 'ErrorCode', type: dt('DT_I4') },
];

const errorRow = ({ source, columnName, value, reason, code }: Fault): (string | null)[] => [
  source ?? null,
  columnName ?? null,
  typeof value === 'string' ? shorten(value) : null,
  reason,
  String(code ?? 0),
];

/** Writes what one data flow does into its run's record. */
export class FlowRecorder implements FlowObserver {
  readonly #run: Run;
  readonly #plan: FlowPlan;
  readonly #onStage: () => void;
  readonly #counts = new Map<Relation, number>();
  /** Destinations and commands are not done until the flow commits. */
  readonly #effects: readonly Relation[];
  #stage?: { readonly component: Component; readonly startedAt: number };

  /** A stage may keep the process too busy to report, so `onStage` is called as each one starts. */
  constructor(run: Run, plan: FlowPlan, onStage: () => void) {
    this.#onStage = onStage;
    this.#run = run;
    this.#plan = plan;
    this.#effects = plan.relations.filter(({ op }) => op === 'write' || op === 'command');
  }

  stageStarted(component: Component, activity: string): void {
    this.#stage = { component, startedAt: performance.now() };
    this.#entry(component).state = 'running';
    this.#run.activity = { text: `${component.name}: ${activity}` };
    this.#onStage();
  }

  streamed(rows: number): void {
    if (!this.#stage || !this.#run.activity) return;
    this.#run.activity.rows = rows;
    const { component } = this.#stage;
    this.#entry(component).rows = rows;
    // A source's rows show on its path as they arrive. The exact count follows.
    if (!this.#plan.relations.some((each) => each.op === 'read' && each.component === component)) return;
    const [mainOutput] = this.#plan.outputs.get(component.id)?.values() ?? [];
    this.#showOnPaths(mainOutput, rows);
  }

  stageEnded(component: Component): void {
    const entry = this.#entry(component);
    entry.milliseconds = (entry.milliseconds ?? 0) + Math.round(performance.now() - (this.#stage?.startedAt ?? 0));
    for (const [id, outputs] of this.#plan.outputs) {
      const started = this.#run.components[id];
      const isCounted = [...outputs.values()].every((relation) => this.#counts.has(relation));
      if (started && isCounted && !this.#hasEffects(id)) started.state = 'succeeded';
    }
  }

  counted(relation: Relation, rows: number): void {
    this.#counts.set(relation, rows);
    this.#showOnPaths(relation, rows);
    const { component } = relation;
    const [mainOutput] = this.#plan.outputs.get(component.id)?.values() ?? [];
    if (relation === mainOutput && !this.#hasEffects(component.id)) this.#entry(component).rows = rows;
  }

  redirected({ id }: Component, rows: number, first: readonly Fault[]): void {
    const { errorRows } = this.#run;
    const table = errorRows.find(({ componentId }) => componentId === id);
    if (!table) errorRows.push({ componentId: id, total: rows, columns: errorRowColumns, rows: first.map(errorRow) });
    else Object.assign(table, { total: table.total + rows, rows: [...table.rows, ...first.map(errorRow)] });
  }

  message({ severity, component, text }: Parameters<FlowObserver['message']>[0]): void {
    const messages = severity === 'warning' ? this.#run.warnings : this.#run.log;
    if (messages.length > mostMessages) return;
    const message = messages.length < mostMessages ? `${component.name}: ${text}` : 'Further messages are left out.';
    messages.push({ componentId: component.id, message });
  }

  /** `names` has every component of the flow, including those that only pass rows on. */
  committed(names: Readonly<Record<string, { name: string }>>): void {
    for (const [id, { name }] of Object.entries(names)) this.#entry({ id, name }).state = 'succeeded';
    for (const effect of this.#effects) {
      if (effect.op === 'write') this.#entry(effect.component).rows = this.#counts.get(effect);
    }
  }

  #showOnPaths(relation: Relation | undefined, rows: number): void {
    for (const [id, onPath] of this.#plan.paths) if (onPath === relation) this.#run.rowCounts[id] = rows;
  }

  #hasEffects(componentId: string): boolean {
    return this.#effects.some(({ component }) => component.id === componentId);
  }

  #entry({ id, name }: Component): Run['components'][string] {
    this.#run.components[id] ??= { name, state: 'running' };
    return this.#run.components[id];
  }
}
