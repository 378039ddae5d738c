import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const fileSystem = defineTask({
  kind: 'fileSystem',
  title: 'File System',
  summary: '',
  icon: 'folder-cog',
  properties: z.object({}),
});
