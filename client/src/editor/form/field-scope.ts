import type { ComponentAnalysis } from '@millrace/shared/analysis';
import type { Connection, Id } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import { createContext } from 'react';

/** What the controls of a form know of the component or task that it edits. */
interface FieldScope {
  /** The task whose variables are offered. */
  readonly taskId?: Id;
  readonly connection?: Connection;
  /** The text whose `?` markers take parameters. */
  readonly sql?: string;
}

export const FieldScopeContext = createContext<FieldScope>({});

export function fieldScopeOf({ definition, view }: ComponentAnalysis): FieldScope {
  const sqlField = fieldsOf(definition.properties).find(({ editor }) => editor === 'sql');
  const sql = sqlField && String(view.properties[sqlField.name] ?? '');
  return { taskId: view.surroundings.flowId, connection: view.connection, sql };
}
