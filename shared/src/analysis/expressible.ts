import * as z from 'zod';
import { connectionKindOf } from '../connections/index.ts';
import { flowIdOf, type Id, type PackageDocument, type Task } from '../document/index.ts';
import { type FieldEntry, field, fieldsOf } from '../fields/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { connectionOf, definitionOf, type Environment } from './environment.ts';

/** Something whose properties can be set by expressions. */
export type ExpressionOwner = { readonly task: Id } | { readonly component: Id } | { readonly connection: Id };

const ofEveryTask = fieldsOf(z.object({ disabled: field(z.boolean(), { label: 'Disabled' }) }));

const ofEveryDatabase = fieldsOf(
  z.object({
    connectionString: field(z.string(), { label: 'Connection string' }),
    password: field(z.string(), { label: 'Password' }),
  }),
);

const simpleSchemas = [z.ZodString, z.ZodNumber, z.ZodBoolean, z.ZodEnum];

/** Those that one value can fill, and that do not themselves hold code or refer to a part of the package. */
const simpleFields = (settings: z.ZodObject): FieldEntry[] =>
  fieldsOf(settings).filter(({ editor, holds, schema }) => {
    if (holds) return holds === 'folder' || holds === 'package';
    if (editor === 'variable' || editor === 'script' || editor === 'externalColumn') return false;
    return editor === 'table' || simpleSchemas.some((kind) => schema instanceof kind);
  });

/** The owner itself, as the document or the workspace has it. */
export function ownerIn(
  document: PackageDocument,
  environment: Environment,
  owner: ExpressionOwner,
): Pick<Task, 'kind' | 'name' | 'propertyExpressions'> | undefined {
  if ('task' in owner) return document.tasks[owner.task];
  if ('connection' in owner) return connectionOf(document, environment, owner.connection);
  return document.tasks[flowIdOf(document, owner.component) ?? '']?.components[owner.component];
}

/** The properties that an expression can set. */
export function expressibleFields(
  document: PackageDocument,
  environment: Environment,
  owner: ExpressionOwner,
): FieldEntry[] {
  const kind = ownerIn(document, environment, owner)?.kind ?? '';
  if ('task' in owner) return [...simpleFields(taskDefinitionOf(kind).properties), ...ofEveryTask];
  if ('component' in owner) return simpleFields(definitionOf(environment, kind).properties);
  const connectionKind = connectionKindOf(kind);
  if (!connectionKind) return [];
  return [...simpleFields(connectionKind.settings), ...(connectionKind.family === 'database' ? ofEveryDatabase : [])];
}
