import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { counted } from '../../wording/index.ts';
import { checkColumnBindings, checkColumnsExist, columnBindingSchema } from '../bindings.ts';
import { defineTask } from '../definition.ts';

export const foreachItem = defineTask({
  kind: 'foreachItem',
  title: 'Foreach Item',
  summary: 'Repeats its tasks for each item of a list that you type.',
  icon: 'list',
  isContainer: true,
  properties: z.object({
    items: field(z.array(z.array(z.string())).default([]), { label: 'Items', item: 'item' }),
    columns: field(z.array(columnBindingSchema).default([]), {
      label: 'Columns',
      holds: 'columnBindings',
      help: 'A column goes by its position from 0.',
    }),
  }),
  subtitle: ({ items }) => (items.length > 0 ? counted(items.length, 'item') : undefined),
  fills: ({ columns }) => columns.map(({ variable }) => variable),

  validate(view) {
    const { items, columns } = view.properties;
    checkColumnBindings(view, 'columns', columns);
    if (items.length === 0) {
      const message = `${view.task.name} has no items, so its tasks never run. Add some.`;
      return view.report.warning('no-items', message, { at: { property: 'items' } });
    }
    const narrowest = items.reduce((least, item) => (item.length < least.length ? item : least));
    const owner = `Item ${items.indexOf(narrowest) + 1}`;
    checkColumnsExist(view, 'columns', columns, { owner, names: narrowest.map(() => '') });
  },
});
