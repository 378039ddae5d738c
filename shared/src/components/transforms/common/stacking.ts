import type { Report } from '../../../analysis/diagnostic.ts';
import { type Input, pairByName, similarName } from '../../../document/index.ts';
import type { ComponentEditor, InputEditor } from '../../../editing/index.ts';
import type { Rows } from '../../../plan/index.ts';
import { listOf } from '../../../wording/index.ts';
import type { Grid } from '../../worksheet.ts';
import type { Cells } from './cells.ts';
import { checkCommonType, checkHasColumns, checkSources, fix, reportUnfilled } from './checks.ts';
import { addCopy, outputPart, passAllOn, type View } from './columns.ts';
import { type Context, copyColumns } from './planning.ts';

// Union All and Merge put the rows of several inputs into one set of columns.

export const attachedInputs = (view: View): Input[] =>
  view.component.inputs.filter(({ name }) => view.isAttached('input', name));

function mapByName(component: ComponentEditor<unknown>, input: InputEditor): void {
  const output = component.output('Output');
  const unfilled = output.value.columns.filter(({ sources }) => !sources?.[input.name]);
  const unused = input.getVirtualInput().columns.filter(({ id }) => !input.selected(id));
  for (const [column, source] of pairByName(unfilled, unused, similarName))
    output.setSource(column.id, input.name, source.id);
}

/** The first input defines the columns, and later ones map to them. One that comes back keeps its mappings. */
export function mapNewInput(component: ComponentEditor<unknown>, input: InputEditor): void {
  const { byId, isComplete } = input.getVirtualInput();
  const lost = input.value.columns.filter(({ lineageId }) => !byId.has(lineageId));
  if (!isComplete || (input.value.columns.length > 0 && lost.length === 0)) return;
  for (const { lineageId } of lost) input.setUsageType(lineageId, 'ignored');
  const output = component.output('Output');
  if (output.value.columns.length === 0) passAllOn(component, input);
  else mapByName(component, input);
}

function checkInput(view: View, report: Report, { name: port, columns: selected }: Input): void {
  const at = { side: 'input', port } as const;
  const { columns } = view.output('Output');
  if (selected.length === 0) {
    report.warning('nothing-mapped', `No column of ${port} is mapped, so its rows will be all NULL. Map some.`, {
      at,
      status: 'VS_NEEDSNEWMETADATA',
      fixes: [
        fix(view, 'Map by name', (component) => {
          for (const input of component.inputs) mapNewInput(component, input);
        }),
      ],
    });
    return;
  }
  const unfilled = columns.filter(({ sources }) => !sources?.[port]).map(({ name }) => name);
  if (unfilled.length === 0) return;
  const used = new Set(selected.map(({ lineageId }) => lineageId));
  const unused = view.getVirtualInput(port).columns.flatMap(({ id, name }) => (used.has(id) ? [] : [name]));
  if (unused.length === 0) return;
  const cause = `${port} gives NULL for ${listOf(unfilled)}, and does not pass on ${listOf(unused)}.`;
  report.warning('columns-unmatched', `${cause} If they are the same under other names, map them.`, { at });
}

export function checkStack(view: View, report: Report): void {
  const inputs = attachedInputs(view);
  if (inputs.length === 0 || inputs.some(({ name }) => !view.getVirtualInput(name).isComplete)) return;
  const { columns } = view.output('Output');
  if (columns.length === 0) checkHasColumns(view, report, mapNewInput);
  else for (const input of inputs) checkInput(view, report, input);
  for (const column of columns) {
    if (!inputs.some(({ name }) => column.sources?.[name])) reportUnfilled(view, report, column);
    else if (column.type) checkSources(view, report, [column]);
    else if (inputs.length > 1)
      checkCommonType(report, view.sourcesOf(column), `both fill ${column.name}`, { at: outputPart(column.id) });
  }
}

export function stackGrid(cells: Cells): Grid {
  const inputs = attachedInputs(cells.view).map(({ name }) => name);
  const rows = cells.view.output('Output').columns.map((column) => {
    const sources = inputs.map((input) => cells.source(column, { input, none: 'NULL' }));
    return cells.columnRow(column, [cells.name(column), ...sources, cells.type(column)]);
  });
  const actions = inputs.map((input) =>
    cells.pickColumn(
      `Add from ${input}`,
      (component, id) => {
        addCopy(component.output('Output'), component.input(input), id);
        for (const other of component.inputs) if (other.name !== input) mapByName(component, other);
      },
      input,
    ),
  );
  const help = 'A type widens by itself to hold the values of every input.';
  return { title: 'Columns', help, headings: ['Output column', ...inputs, 'Type'], rows, actions };
}

export function stack(context: Context): Rows {
  const branches = attachedInputs(context).map(({ name: input }) => {
    const rows = context.rows(input);
    return rows.select(copyColumns(context, rows, { input }));
  });
  return context.builder.union(branches, 'concatenate');
}
