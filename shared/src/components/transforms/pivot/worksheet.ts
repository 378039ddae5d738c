import type { Id } from '../../../document/index.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import type { Grid, GridRow, Worksheet } from '../../worksheet.ts';
import { Cells, columnLabel, labelOptions } from '../common/cells.ts';
import { addCopy, inputPart, outputPart, type View } from '../common/columns.ts';
import { configure } from '../common/settings.ts';
import { columnsUsedAs, pivotedColumns, usageLabels, usageOf } from './settings.ts';

const usages = labelOptions({ '': 'Not used', ...usageLabels });

/** Set keys and pass-through columns go on as they are. */
function setUsage(component: ComponentEditor, id: Id, usage: string): void {
  const [input, output] = [component.input('Input'), component.output('Output')];
  if (!usage) {
    input.setUsageType(id, 'ignored');
    return;
  }
  configure(input, id, { pivotUsage: usage });
  const goesOn = usage === 'setKey' || usage === 'passThrough';
  const made = output.value.columns.filter(({ sources }) => sources?.Input === id);
  const kept = made.filter(({ properties }) => (properties?.pivotKeyValue === undefined ? goesOn : usage === 'value'));
  for (const column of made) if (!kept.includes(column)) output.removeColumn(column.id);
  if (goesOn && kept.length === 0) addCopy(output, input, id);
}

function usageGrid(cells: Cells): Grid {
  const { view } = cells;
  const selections = new Map(view.input('Input').columns.map((selection) => [selection.lineageId, selection]));
  const rows = view.getVirtualInput('Input').columns.map((column): GridRow => {
    const selection = selections.get(column.id);
    const usage = cells.choice(
      selection ? usageOf(selection) : '',
      usages,
      (component, next) => setUsage(component, column.id, next),
      { place: inputPart(column.id) },
    );
    return { key: column.id, cells: [columnLabel(column), usage] };
  });
  const help = 'Rows with the same set key become one row. The pivot key says which column takes the value.';
  return { title: 'Input columns', help, headings: ['Column', 'Usage'], rows, actions: [] };
}

function addKeyValues(view: View, component: ComponentEditor, list: string): void {
  const [values, known] = [columnsUsedAs(view, 'value'), pivotedColumns(view)];
  const typed = list.split(',').flatMap((text) => text.trim() || []);
  for (const pivotKeyValue of new Set(typed)) {
    for (const { id, name } of values) {
      if (known.some(({ column, keyValue }) => keyValue === pivotKeyValue && column.sources?.Input === id)) continue;
      addCopy(component.output('Output'), component.input('Input'), id, {
        name: values.length > 1 ? `${pivotKeyValue} ${name}` : pivotKeyValue,
        properties: { pivotKeyValue },
      });
    }
  }
}

function pivotedGrid(cells: Cells): Grid {
  const { view } = cells;
  const rows = pivotedColumns(view).map(({ column }) =>
    cells.columnRow(column, [
      cells.setting(outputPart(column.id), column, 'pivotKeyValue'),
      cells.source(column),
      cells.name(column),
    ]),
  );
  const add = cells.text('', (component, list) => addKeyValues(view, component, list), {
    placeholder: 'Add key values, such as 2023, 2024',
  });
  const hasValues = columnsUsedAs(view, 'value').length > 0;
  return {
    title: 'Pivoted columns',
    help: hasValues ? undefined : 'Choose a value column first.',
    headings: ['Pivot key value', 'Value', 'Output name'],
    rows,
    actions: hasValues ? [add] : [],
  };
}

export const pivotWorksheet = (view: View): Worksheet => [usageGrid, pivotedGrid].map((grid) => grid(new Cells(view)));
