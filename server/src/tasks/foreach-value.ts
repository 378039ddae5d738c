import { foreachValue } from '@millrace/shared/tasks';
import { collectionOf, forEachValue } from './object-items.ts';
import { defineRunner } from './runner.ts';

export const foreachValueRunner = defineRunner(foreachValue, async (context) => {
  const held = await collectionOf(context);
  return forEachValue(context, held.kind === 'json' ? held.json : held.rows.flat());
});
