import * as z from 'zod';
import type { OutputColumn, SystemVariable, VisibleVariable } from '../../../document/index.ts';
import { field } from '../../../fields/index.ts';
import { variableValue } from '../../../plan/index.ts';
import { defineComponent } from '../../definition.ts';
import { Cells, labelOptions } from '../common/cells.ts';
import { checkConversion } from '../common/checks.ts';
import { addSynchronousPorts, describeWritten, outputPart, unusedName, type View } from '../common/columns.ts';
import { store, validated } from '../common/planning.ts';
import { settingsOf } from '../common/settings.ts';

/** In the order in which SSIS numbers them. */
const items = {
  ExecutionInstanceGUID: 'Execution instance GUID',
  PackageID: 'Package ID',
  PackageName: 'Package name',
  VersionGUID: 'Version ID',
  StartTime: 'Execution start time',
  MachineName: 'Machine name',
  UserName: 'User name',
  TaskName: 'Task name',
  TaskID: 'Task ID',
} satisfies Partial<Record<SystemVariable, string>>;

const auditSettings = z.object({
  item: field(z.enum(Object.keys(items)).default('StartTime'), { label: 'Audit item', options: items }),
});

const variableOf = (view: View, column: OutputColumn): VisibleVariable =>
  validated(view.variable(`System::${settingsOf(auditSettings, column).item}`));

export const audit = defineComponent({
  kind: 'audit',
  title: 'Audit',
  role: 'transform',
  summary: 'Adds columns that say when, where and by whom a row was loaded.',
  icon: 'stamp',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({}),
  outputColumnProperties: auditSettings,

  provideComponentProperties: ({ component }) => addSynchronousPorts(component),

  subtitle: describeWritten,

  worksheet(view) {
    const cells = new Cells(view);
    const rows = view
      .output('Output')
      .columns.map((column) =>
        cells.columnRow(column, [
          cells.setting(outputPart(column.id), column, 'item'),
          cells.name(column),
          cells.type(column),
        ]),
      );
    const add = cells.choice(
      '',
      labelOptions(items),
      (component, item) =>
        component.output('Output').addColumn({ name: unusedName(component, item), properties: { item } }),
      { placeholder: 'Add an item' },
    );
    return [{ title: 'Audit columns', headings: ['Item', 'Output name', 'Type'], rows, actions: [add] }];
  },

  inferType: (view, column) => variableOf(view, column).type,

  validate(view, report) {
    for (const column of view.output('Output').columns) {
      const { id, name, type } = column;
      if (type) checkConversion(report, variableOf(view, column), { name, type }, outputPart(id));
    }
  },

  plan(context) {
    const assignments = context.output('Output').columns.map((column) => {
      const { name, type } = variableOf(context, column);
      return store(context, outputPart(column.id), variableValue(name, type));
    });
    return { Output: context.rows('Input').project(assignments) };
  },
});
