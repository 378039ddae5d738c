import type { TableName } from '../metadata/index.ts';

const part = String.raw`\s*(\[(?:[^\]]|\]\])+\]|"(?:[^"]|"")+"|\x60[^\x60]+\x60|[^.["\x60\s](?:[^.]*[^.\s])?)\s*`;
const qualifiedName = new RegExp(`^(?:${part}\\.)?${part}$`);

function unquoted(name: string): string {
  const closing = { '[': ']', '"': '"', '`': '`' }[name.charAt(0)];
  return closing ? name.slice(1, -1).replaceAll(closing + closing, closing) : name;
}

/** Reads `Orders`, `dbo.Orders`, `[dbo].[Order Details]` or `"dbo"."Orders"`. A name of more parts is not a table's. */
export function parseTableName(text: string): TableName | undefined {
  const [, schema, name] = qualifiedName.exec(text) ?? [];
  if (name === undefined) return undefined;
  return { ...(schema !== undefined && { schema: unquoted(schema) }), name: unquoted(name) };
}

/** For a name that a user typed: text of any other form is all one name. */
export const typedTableName = (text: string): TableName => parseTableName(text) ?? { name: text };

/** `[dbo].[Order Details]` */
export const bracketTableName = ({ schema, name }: TableName): string =>
  [...(schema ? [schema] : []), name].map((each) => `[${each.replaceAll(']', ']]')}]`).join('.');
