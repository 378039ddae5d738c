import type { ExternalColumn } from '../../../document/index.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import type { Cell, Grid, GridRow, Worksheet } from '../../worksheet.ts';
import { Cells, columnLabel } from '../common/cells.ts';
import { inputPart, isText, stopReplacing, unusedName } from '../common/columns.ts';
import { likelyPartner, partnerCell } from '../common/matching.ts';
import type { Reference } from '../common/reference.ts';
import { configure } from '../common/settings.ts';
import { keysOf, type LookupView, overwritesOf, referenceOf } from './settings.ts';

function keysGrid(view: LookupView, cells: Cells, reference: Reference): Grid {
  const rows = keysOf(view).map((pair): GridRow => {
    const { column, selection } = pair;
    const comparison = isText(column) ? cells.setting(inputPart(column.id), selection, 'comparison') : undefined;
    return {
      key: column.id,
      cells: [columnLabel(column), partnerCell(cells, reference, pair, 'joinTo'), comparison],
      remove: cells.command((component) =>
        configure(component.input('Input'), column.id, { joinTo: undefined, comparison: undefined }),
      ),
    };
  });
  const add = cells.pickColumn('Add a key', (component, id) =>
    configure(component.input('Input'), id, { joinTo: likelyPartner(view, id, reference) }),
  );
  const help = "The first reference row with equal keys is the match, whatever the database's collation.";
  return {
    title: 'Match on',
    help,
    headings: ['Input column', 'Reference column', 'Comparison'],
    rows,
    actions: [add],
  };
}

function addColumnFor(component: ComponentEditor, { id, name }: ExternalColumn): void {
  const output = component.output('Match');
  output.mapOutputColumn(output.addColumn({ name: unusedName(component, name || 'Column', 'Match') }), id);
}

function addedGrid(view: LookupView, cells: Cells, reference: Reference): Grid {
  const { columns, externalMetadata } = view.output('Match');
  const rows = reference.columns.map((external): GridRow => {
    const added = columns.find(({ id }) => id === externalMetadata?.mappings[external.id]);
    const tick = cells.checkbox(added !== undefined, (component, isTicked) => {
      if (added && !isTicked) component.output('Match').removeColumn(added.id);
      if (!added && isTicked) addColumnFor(component, external);
    });
    const suggestedType: Cell = {
      kind: 'type',
      value: external.type,
      set: (type = external.type) =>
        cells.command((component) => component.output('Match').setExternalDataTypeProperties(external.id, type)),
    };
    const type = external.typeIsAssumed ? suggestedType : added && cells.type(added, 'Match');
    return { key: external.id, cells: [tick, columnLabel(external), added && cells.name(added, 'Match'), type] };
  });
  return { title: 'Add columns', headings: ['Add', 'Reference column', 'Output name', 'Type'], rows, actions: [] };
}

function overwritesGrid(view: LookupView, cells: Cells, reference: Reference): Grid {
  const rows = overwritesOf(view).map(
    (pair): GridRow => ({
      key: pair.column.id,
      cells: [columnLabel(pair.column), partnerCell(cells, reference, pair, 'copyFrom')],
      remove: cells.command((component) => stopReplacing(component.input('Input'), pair.column.id, 'copyFrom')),
    }),
  );
  const add = cells.pickColumn('Overwrite a column', (component, id) => {
    component.input('Input').setUsageType(id, 'readWrite');
    configure(component.input('Input'), id, { copyFrom: likelyPartner(view, id, reference) });
  });
  return { title: 'Overwrite columns', headings: ['Input column', 'Reference column'], rows, actions: [add] };
}

export function lookupWorksheet(view: LookupView): Worksheet {
  const [cells, reference] = [new Cells(view), referenceOf(view)];
  if (reference.columns.length === 0) return [];
  return [keysGrid, addedGrid, overwritesGrid].map((grid) => grid(view, cells, reference));
}
