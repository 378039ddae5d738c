import * as z from 'zod';
import { dataFlowKind } from '../../document/index.ts';
import { defineTask } from '../definition.ts';

export const dataFlow = defineTask({
  kind: dataFlowKind,
  title: 'Data Flow',
  summary: 'Moves rows from sources, through transforms, to destinations.',
  icon: 'workflow',
  properties: z.object({}),
});
