import type { Column } from '../../../analysis/columns.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import type { Grid, GridRow, Worksheet } from '../../worksheet.ts';
import { Cells, columnLabel } from '../common/cells.ts';
import { addCopy, copyOf, inputPart, type View } from '../common/columns.ts';
import { configure } from '../common/settings.ts';
import { isPivotKey, passesThrough, takesValues, unpivotedColumns } from './settings.ts';

const passThrough = '(pass through)';

/** `use` is nothing, `passThrough` or a destination. The key value is stored, so that renaming a column changes no data. */
function setUse(component: ComponentEditor, { id, name }: Column, use: string): void {
  const [input, output] = [component.input('Input'), component.output('Output')];
  const pivotKeyValue = input.selected(id)?.properties?.pivotKeyValue ?? name;
  const copy = copyOf(output.value, 'Input', id);
  if (copy && use !== passThrough) output.removeColumn(copy.id);
  if (!copy && use === passThrough) addCopy(output, input, id);
  const isUnpivoted = use !== '' && use !== passThrough;
  configure(
    input,
    id,
    isUnpivoted ? { destination: use, pivotKeyValue } : { destination: undefined, pivotKeyValue: undefined },
  );
}

function useGrid(cells: Cells): Grid {
  const { view } = cells;
  const output = view.output('Output');
  const uses = [
    { value: '', label: 'Not used' },
    { value: passThrough, label: 'Pass through' },
    ...output.columns.filter(takesValues).map(({ id, name }) => ({ value: id, label: `Unpivot into ${name}` })),
  ];
  const unpivoted = new Map(unpivotedColumns(view).map((each) => [each.column.id, each]));
  const rows = view.getVirtualInput('Input').columns.map((column): GridRow => {
    const [place, own] = [inputPart(column.id), unpivoted.get(column.id)];
    const use = own?.destination ?? (copyOf(output, 'Input', column.id) ? passThrough : '');
    const keyValue =
      own &&
      cells.text(own.keyValue, (component, pivotKeyValue) =>
        configure(component.input('Input'), column.id, { pivotKeyValue }),
      );
    const choice = cells.choice(use, uses, (component, next) => setUse(component, column, next), {
      place,
      placeholder: 'Choose',
    });
    return { key: column.id, cells: [columnLabel(column), choice, keyValue] };
  });
  const help = 'Each input row gives one row for each pivot key value.';
  return { title: 'Input columns', help, headings: ['Column', 'Use', 'Pivot key value'], rows, actions: [] };
}

function newColumnsGrid(cells: Cells): Grid {
  const rows = cells.view
    .output('Output')
    .columns.filter((column) => !passesThrough(column))
    .map((column): GridRow => {
      const holds = { kind: 'label', value: isPivotKey(column) ? 'The pivot key' : 'Values' } as const;
      const row = cells.columnRow(column, [cells.name(column), holds, cells.type(column)]);
      return isPivotKey(column) ? { ...row, remove: undefined } : row;
    });
  const add = cells.button('Add a value column', (component) => {
    const output = component.output('Output');
    output.addColumn({ name: output.freeColumnName('Value') });
  });
  return { title: 'New columns', headings: ['Output name', 'Holds', 'Type'], rows, actions: [add] };
}

export const unpivotWorksheet = (view: View): Worksheet =>
  [useGrid, newColumnsGrid].map((grid) => grid(new Cells(view)));
