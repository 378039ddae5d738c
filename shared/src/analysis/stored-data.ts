import type * as z from 'zod';
import { connectionKindOf, maskSql, parseTableName } from '../connections/index.ts';
import type { Id, Properties, Task } from '../document/index.ts';
import { fieldsInForce, parseSettings } from '../fields/index.ts';
import { formatTableName, type TableName, tableNameSchema } from '../metadata/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { connectionOf, definitionOf } from './environment.ts';
import { fileKeyOf, pathKey } from './file-users.ts';
import type { Formulas } from './formulas.ts';

/** What a task does with a file, a table or a variable. To change what is there is both to read and to write it. */
export interface Use {
  /** Equal for two uses of one thing. */
  readonly key: string;
  readonly name: string;
  readonly reads: boolean;
  readonly writes: boolean;
}

type Access = Pick<Use, 'reads' | 'writes'>;

export const reading: Access = { reads: true, writes: false };
export const adding: Access = { reads: false, writes: true };
export const changing: Access = { reads: true, writes: true };

const namePart = String.raw`(?:'+|[\p{L}\d_$#]+)`;

const changesTable = String.raw`delete\s+from|update|merge(?:\s+into)?|(?:truncate|drop|create|alter)\s+table(?:\s+if(?:\s+not)?\s+exists)?|truncate`;

/** In masked SQL, where a quoted name is a run of quote marks. */
const tableMention = new RegExp(
  String.raw`\b(?:(?<changes>${changesTable})|(?<adds>into)|from|join)\s+(?<table>${namePart}(?:\.${namePart})*)(?=(?:\s+as)?\s+(?<alias>\w+)|)`,
  'dgiu',
);

/** Words that follow UPDATE without naming a table, and the tables that belong to one session. */
const noTable = /^(?:set|top|statistics|#.*)$/i;

function useOfTable(connection: Id, table: TableName, access: Access): Use {
  const schema = table.schema?.toLowerCase().replace(/^(?:dbo|public|main)$/, '') ?? '';
  return {
    key: JSON.stringify([connection, schema, table.name.toLowerCase()]),
    name: formatTableName(table),
    ...access,
  };
}

function usesInSql(formulas: Formulas, connection: Id, sql: string): Use[] {
  const kind = connectionOf(formulas.document, formulas.environment, connection)?.kind;
  const mentions = [...maskSql(sql, connectionKindOf(kind ?? '') ?? {}).matchAll(tableMention)];
  return mentions.flatMap((mention) => {
    const { groups } = mention;
    // T-SQL updates a table by the alias that its FROM clause gives it.
    const { indices } = mentions.find((each) => each.groups?.alias === groups?.table) ?? mention;
    const table = parseTableName(sql.slice(...(indices?.groups?.table ?? [])));
    const access = groups?.changes ? changing : groups?.adds ? adding : reading;
    return table && !noTable.test(table.name) ? useOfTable(connection, table, access) : [];
  });
}

function useOfFile(formulas: Formulas, id: Id, access: Access): Use[] {
  const connection = connectionOf(formulas.document, formulas.environment, id);
  const key =
    connectionKindOf(connection?.kind ?? '')?.family === 'cache' ? id : fileKeyOf(formulas, { connection: id });
  return connection && key ? [{ key, name: connection.name, ...access }] : [];
}

type User = Pick<Task, 'connection' | 'properties' | 'propertyExpressions'>;

/** `access` is what it does with its own table or file. A setting that an expression gives is not known. */
function usesOf(formulas: Formulas, user: User, schema: z.ZodObject, access: Access): Use[] {
  const { connection = '', propertyExpressions = {} } = user;
  const values = parseSettings(schema, user.properties).values as Properties;
  const inSettings = fieldsInForce(schema, values).flatMap(({ name, editor, holds, access: accessOf }) => {
    const ofFile = { reading, adding, changing }[accessOf?.(values) ?? 'reading'];
    if (name in propertyExpressions) return [];
    if (editor === 'sql') return usesInSql(formulas, connection, String(values[name] ?? ''));
    if (holds === 'fileConnection') return useOfFile(formulas, String(values[name]), ofFile);
    if (editor === 'path' && values[name]) return { key: pathKey(values[name]), name: String(values[name]), ...ofFile };
    const table = editor === 'table' && tableNameSchema.safeParse(values[name]).data;
    return table ? useOfTable(connection, table, access) : [];
  });
  return [...useOfFile(formulas, connection, access), ...inSettings];
}

/** The files and tables that a task and its components plainly name. */
export function storedDataOf(formulas: Formulas, task: Task): Use[] {
  const ofComponents = Object.values(task.components).flatMap((component) => {
    const { role, storesRows, properties } = definitionOf(formulas.environment, component.kind);
    return usesOf(formulas, component, properties, role === 'destination' || storesRows ? adding : reading);
  });
  const { properties, isContainer } = taskDefinitionOf(task.kind);
  return [...usesOf(formulas, task, properties, isContainer ? reading : adding), ...ofComponents];
}
