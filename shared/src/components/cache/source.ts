import * as z from 'zod';
import { fileErrorCodes } from '../../plan/index.ts';
import { defineComponent } from '../definition.ts';
import { readText, typeColumns } from '../sources.ts';
import { cacheColumns, describeCache } from './contents.ts';

/** Reads a cache as a Lookup's reference. As in SSIS, it is not in the toolbox. */
export const cacheSource = defineComponent({
  kind: 'cache',
  title: 'Cache',
  role: 'source',
  summary: 'Reads what a Cache Transform stored.',
  icon: 'archive',
  connection: ['cache'],
  properties: z.object({}),

  provideComponentProperties({ component }) {
    component.addOutput('Output', { externalMetadata: true });
  },

  describe: describeCache,

  validate({ connection }, report) {
    if (!connection || cacheColumns(connection).length > 0) return;
    const message = `${connection.name} has no columns yet. Fill it with a Cache Transform in an earlier data flow.`;
    report.error('cache-undefined', message, { at: { connection: true } });
  },

  plan: (context) => ({ Output: typeColumns(context, readText(context), fileErrorCodes) }),
});
