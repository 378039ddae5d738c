import * as z from 'zod';
import { typedName } from '../../../analysis/checks/mappings.ts';
import type { Column } from '../../../analysis/columns.ts';
import type { PartSettings } from '../../../document/index.ts';
import { field } from '../../../fields/index.ts';
import { convert, type Scalar } from '../../../plan/index.ts';
import { unboundedText } from '../../../types/index.ts';
import { defineComponent } from '../../definition.ts';
import type { Grid, GridRow } from '../../worksheet.ts';
import { Cells, columnLabel, columnOptions } from '../common/cells.ts';
import { checkSources } from '../common/checks.ts';
import {
  addNamedCopy,
  addSynchronousPorts,
  type ColumnPart,
  describeWritten,
  inputPart,
  isText,
  outputPart,
  replacedColumns,
  stopReplacing,
  type View,
  writtenSites,
} from '../common/columns.ts';
import { conversionCodes, store } from '../common/planning.ts';
import { settingsOf } from '../common/settings.ts';

const mapSettings = z.object({
  operation: field(z.enum(['upper', 'lower']).default('upper'), {
    label: 'Operation',
    options: { upper: 'Upper case', lower: 'Lower case' },
  }),
});

interface Mapping {
  readonly part: ColumnPart;
  readonly source: Column;
  readonly settings: PartSettings;
}

const mappingsOf = (view: View): Mapping[] => [
  ...replacedColumns(view).map(({ column, selection }) => ({
    part: inputPart(column.id),
    source: column,
    settings: selection,
  })),
  ...view
    .output('Output')
    .columns.flatMap((column) =>
      view.sourcesOf(column).map((source) => ({ part: outputPart(column.id), source, settings: column })),
    ),
];

function mappingsGrid(view: View): Grid {
  const cells = new Cells(view);
  const inPlace = replacedColumns(view).map(
    ({ column, selection }): GridRow => ({
      key: column.id,
      cells: [
        columnLabel(column),
        cells.setting(inputPart(column.id), selection, 'operation'),
        { kind: 'label', value: 'In place' },
      ],
      remove: cells.command((component) => stopReplacing(component.input('Input'), column.id, 'operation')),
    }),
  );
  const added = view
    .output('Output')
    .columns.map((column) =>
      cells.columnRow(column, [
        cells.source(column),
        cells.setting(outputPart(column.id), column, 'operation'),
        cells.name(column),
      ]),
    );
  const texts = columnOptions(view.getVirtualInput('Input').columns.filter(isText));
  const actions = [
    cells.choice('', texts, (component, id) => component.input('Input').setUsageType(id, 'readWrite'), {
      placeholder: 'Change in place',
    }),
    cells.choice('', texts, addNamedCopy, { placeholder: 'Add a changed copy' }),
  ];
  return {
    title: 'Columns',
    headings: ['Input column', 'Operation', 'Output name'],
    rows: [...inPlace, ...added],
    actions,
  };
}

export const characterMap = defineComponent({
  kind: 'characterMap',
  title: 'Character Map',
  role: 'transform',
  summary: 'Changes text to upper or lower case.',
  icon: 'case-sensitive',
  allows: ['outputColumns', 'declaredTypes', 'readWrite'],
  properties: z.object({}),
  inputColumnProperties: mapSettings,
  outputColumnProperties: mapSettings,

  provideComponentProperties: ({ component }) => addSynchronousPorts(component, { errors: true }),

  subtitle: describeWritten,

  worksheet: (view) => [mappingsGrid(view)],

  failureSites: writtenSites,

  validate(view, report) {
    checkSources(view, report, view.output('Output').columns);
    for (const { part: at, source } of mappingsOf(view)) {
      if (isText(source)) continue;
      report.error('not-text', `${typedName(source)} is not text, so it has no letter case. Convert it first.`, { at });
    }
  },

  plan(context) {
    const rows = context.rows('Input');
    const mapped = rows.project(
      mappingsOf(context).map(({ part, source, settings }) => {
        const name = settingsOf(mapSettings, settings).operation.toUpperCase();
        const value: Scalar = {
          op: 'call',
          name,
          type: unboundedText,
          args: [convert(rows.column(source.id), unboundedText)],
        };
        return store(context, part, value, { codes: conversionCodes });
      }),
    );
    return { Output: mapped, Errors: mapped.rejects(context.errorColumns) };
  },
});
