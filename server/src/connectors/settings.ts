import type { ConnectionKind } from '@millrace/shared/connections';
import type { Connection, Json, Properties } from '@millrace/shared/document';
import { parseSettings } from '@millrace/shared/fields';
import type * as z from 'zod';
import { ConnectionError, UserError } from '../user-error.ts';

/** A setting that does not fit is never replaced by its default here: that could reach the wrong server. */
export function settingsOf<Settings extends z.ZodObject>(
  kind: ConnectionKind<Settings>,
  connection: Connection,
): z.output<Settings> {
  const { values, faults } = parseSettings(kind.settings, connection.settings);
  if (faults[0]) throw new ConnectionError(`The connection ${connection.name} has a bad setting. ${faults[0].message}`);
  return values;
}

/** The settings that a connection string gave, without those that it left out. */
export function checkedSettings(kind: ConnectionKind, given: Record<string, Json | undefined>): Properties {
  const settings: Properties = {};
  for (const [name, value] of Object.entries(given)) if (value !== undefined) settings[name] = value;
  const [fault] = parseSettings(kind.settings, settings).faults;
  if (fault) throw new UserError(`The connection string has a bad setting. ${fault.message}`);
  return settings;
}
