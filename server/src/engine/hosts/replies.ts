import type { RowStream } from '../../rows/row-stream.ts';
import { widen } from '../compile/join.ts';
import { selectList } from '../compile/layers.ts';
import type { Slice } from '../compile/slice.ts';
import type { Component, Flow } from '../flow.ts';

/** What a host stage says about some of its input rows: each reply is the row's place, then text values. */
export class Replies {
  readonly #flow: Flow;
  readonly #view: string;
  readonly #values: readonly string[];

  constructor(flow: Flow, width: number) {
    this.#flow = flow;
    this.#view = flow.names.mint('replies');
    this.#values = Array.from({ length: width }, () => flow.names.mint('reply'));
  }

  async receive(rows: RowStream): Promise<void> {
    const { workbench } = this.#flow;
    const select = await workbench.receive(rows, ['replied', ...this.#values]);
    await workbench.run(`CREATE VIEW ${this.#view} AS ${select}`);
  }

  /** Call it after adding the stage that receives. `replied` is SQL that is true for a row with a reply. */
  attachTo(component: Component, input: Slice): { rows: Slice; values: readonly string[]; replied: string } {
    const { names, workbench, stages } = this.#flow;
    const [table, key] = [names.mint('replies'), names.mint('key')];
    const columns = selectList([`ordinal AS ${key}`, ...this.#values]);
    stages.push({
      component,
      activity: 'Matching',
      prepare: () => {
        const replies = `${this.#view} JOIN (${input.selectPlaces()}) ON CAST(replied AS BIGINT) = place`;
        return () => workbench.run(`CREATE TABLE ${table} AS SELECT ${columns} FROM ${replies}`);
      },
    });
    const right = { select: () => `FROM ${table}`, names: new Set([key, ...this.#values]) };
    const rows = widen(this.#flow, component, input, right, `${input.sheet.ordinal} = ${key}`);
    return { rows, values: this.#values, replied: `${key} IS NOT NULL` };
  }
}
