import type { TableName } from '@millrace/shared/metadata';

const part = String.raw`\s*(?:\[((?:[^\]]|\]\])+)\]|"((?:[^"]|"")+)"|([^.["\s](?:[^.]*[^.\s])?))\s*`;
const qualified = new RegExp(`^(?:${part}\\.)?${part}$`);

const unquoted = ([bracketed, quoted, bare]: readonly (string | undefined)[]): string | undefined =>
  bracketed?.replaceAll(']]', ']') ?? quoted?.replaceAll('""', '"') ?? bare;

/** `orders`, `sales.orders`, `[sales].[order lines]` or `"a.b"`. Text of any other form is all one name. */
export function parseTableName(text: string): TableName {
  const groups = qualified.exec(text)?.slice(1) ?? [];
  const [schema, name = text] = [unquoted(groups.slice(0, 3)), unquoted(groups.slice(3))];
  return schema === undefined ? { name } : { schema, name };
}
