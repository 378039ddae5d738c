import { builtInComponents } from '@millrace/shared/components';
import { randomIds } from '@millrace/shared/document';
import { Refusal, Transaction, transact } from '@millrace/shared/editing';
import { dt } from '@millrace/shared/types';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cases, columns, rows } from './cases.ts';
import { Designer, int, text } from './designer.ts';

const kinds = builtInComponents
  .filter(({ role, worksheet }) => role === 'transform' && worksheet)
  .map(({ kind }) => kind);

const entries = {
  text: ['', 'a', 'grp', '1, 2'],
  checkbox: [true, false],
  type: [
    undefined,
    int,
    text(2),
    dt('DT_NTEXT'),
    dt('DT_BOOL'),
    dt('DT_R8'),
    dt('DT_NUMERIC', 5, 1),
    dt('DT_DBDATE'),
    dt('DT_GUID'),
    dt('DT_BYTES'),
  ],
  expression: ['', 'id', 'id > 2', 'grp + qty', 'ISNULL(grp)', 'nothing +'],
  comparison: [{}, { ignoreCase: true }],
};

function commandsOf(cell) {
  if (!cell || cell.kind === 'label') return [];
  if (cell.kind === 'button') return [cell.command];
  return (cell.options?.map(({ value }) => value) ?? entries[cell.kind]).map((value) => cell.set(value));
}

/** Everything that a user can do next, in groups: on the worksheet, under Input Columns, and upstream. */
function choicesFor({ id, definition, view, diagnostics }, source) {
  const grids = definition.worksheet(view);
  for (const { headings, rows } of grids) {
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
    for (const { cells } of rows) expect(cells).toHaveLength(headings.length);
  }
  const gridRows = grids.flatMap(({ rows }) => rows);
  const upstream = (change) => (edit) => change(edit.component(source.id).output('Output'));
  return [
    ...[...grids.flatMap(({ actions }) => actions), ...gridRows.flatMap(({ cells }) => cells)].map(commandsOf),
    gridRows.flatMap(({ remove, moveUp, moveDown }) => [remove, moveUp, moveDown].filter(Boolean)),
    diagnostics.flatMap(({ fixes }) => fixes.map(({ apply }) => apply)),
    view.component.inputs.flatMap(({ name }) =>
      view
        .getVirtualInput(name)
        .columns.flatMap((column) =>
          ['readOnly', 'readWrite', 'ignored'].map(
            (usage) => (edit) => edit.component(id).input(name).setUsageType(column.id, usage),
          ),
        ),
    ),
    source.component.outputs[0].columns.flatMap((column) => [
      upstream((output) => output.removeColumn(column.id)),
      ...entries.type.slice(1).map((type) => upstream((output) => output.setDataTypeProperties(column.id, type))),
    ]),
  ].filter((group) => group.length > 0);
}

async function designed(kind) {
  const flow = new Designer();
  const source = flow.rows(columns, rows);
  return { flow, source, component: await cases[kind].design(flow, source, rows) };
}

describe.each(kinds)('the worksheet of %s', (kind) => {
  it('never damages its component, which is planned or says what is wrong, whatever its user does', async () => {
    const { flow, source, component } = await designed(kind);
    const { document: start, environment } = flow.edit;
    const clicks = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(clicks, async (steps) => {
        flow.edit = new Transaction(start, environment, randomIds);
        for (const [first, second] of steps) {
          const groups = choicesFor(...[component, source].map(({ id }) => flow.analyze().components.get(id)));
          const group = groups[first % groups.length];
          try {
            const { document } = transact(flow.document, environment, group[second % group.length]);
            flow.edit = new Transaction(document, environment, randomIds);
          } catch (error) {
            if (!(error instanceof Refusal)) throw error;
          }
          const { components, diagnostics } = flow.analyze();
          expect(components.get(component.id).status).not.toBe('VS_ISCORRUPT');
          expect(
            flow.plan().outputs.has(component.id) || diagnostics.some(({ severity }) => severity === 'error'),
          ).toBe(true);
        }
      }),
      { numRuns: Number(process.env.DEEP ?? 30) },
    );
  }, 600000);

  it('keeps its settings when another source with the same column names takes the place of the first', async () => {
    const { flow, source, component } = await designed(kind);
    const shown = () => flow.sheet(component).grids.map(({ title }) => flow.sheet(component).grid(title).shown);
    const before = [shown(), flow.typedColumns(component), flow.codes()];
    const { to } = Object.values(flow.document.tasks[flow.id].paths).find(({ from }) => from.component === source.id);
    flow.edit.removeComponent(source.id);
    flow.edit.attachPathAndPropagateNotifications({ component: flow.rows(columns, rows).id, port: 'Output' }, to);
    expect([shown(), flow.typedColumns(component), flow.codes()]).toEqual(before);
  });
});
