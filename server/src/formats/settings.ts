import type { Properties } from '@millrace/shared/document';
import { parseSettings } from '@millrace/shared/fields';
import type * as z from 'zod';
import { UserError } from '../user-error.ts';

export function settingsFrom<Settings extends z.ZodObject>(schema: Settings, stored?: Properties): z.output<Settings> {
  const { values, faults } = parseSettings(schema, stored);
  if (faults[0]) throw new UserError(faults[0].message);
  return values;
}

/** The settings that `open` had left to be suggested. */
export const suggested = (open: Partial<Properties>, closed: Properties): Properties =>
  Object.fromEntries(Object.entries(closed).filter(([name]) => open[name] === undefined));
