import { type TableEntry, tableEntrySchema } from '@millrace/shared/api';
import { listOf } from '@millrace/shared/wording';

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** With names in lower case and without stray spaces, and with no field that is NULL or blank. */
export const tidyFields = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null && !(typeof value === 'string' && value.trim() === ''))
      .map(([name, value]) => [name.trim().toLowerCase(), value]),
  );

/** What each field takes, in the words of a complaint. */
const expectations: Readonly<Record<keyof TableEntry | 'active', string>> = {
  source: "a table's name",
  destination: "a table's name",
  load: '"full" or "incremental"',
  watermark: "a column's name",
  key: 'a list of column names',
  ties: '"skip" or "reload"',
  columns: 'an object such as {"destination column": "source column"}',
  select: 'a list of column names',
  active: 'true or false',
};

export const entryFields: readonly string[] = Object.keys(expectations);

/** They are for the reader, and mean nothing to the generator. */
export const remarkFields: readonly string[] = ['$schema', 'comment', 'description'];

const word = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);

function fromJsonText(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** A database holds a list as JSON, or as names with commas between them. */
function list(value: unknown): unknown {
  const parsed = fromJsonText(value);
  if (typeof value !== 'string' || Array.isArray(parsed)) return parsed;
  return value.split(',').flatMap((name) => name.trim() || []);
}

function truth(value: unknown): boolean | undefined {
  const text = String(word(value));
  if (['true', 't', 'yes', 'y', '1'].includes(text)) return true;
  return ['false', 'f', 'no', 'n', '0'].includes(text) ? false : undefined;
}

export interface Entries {
  readonly entries: TableEntry[];
  readonly faults: string[];
}

function faultsOrEntry(fields: Fields): string[] | TableEntry {
  const { source, destination, watermark, load, ties, key, select, columns } = fields;
  const unknown = Object.keys(fields).filter((name) => !entryFields.includes(name) && !remarkFields.includes(name));
  const faults = unknown.map((name) => `There is no field "${name}". The fields are ${listOf(entryFields, Infinity)}.`);
  const parsed = tableEntrySchema.safeParse({
    source,
    destination,
    watermark,
    load: word(load),
    ties: word(ties),
    key: list(key),
    select: list(select),
    columns: fromJsonText(columns),
  });
  const wrong = new Set(parsed.error?.issues.map(({ path }) => path[0] as keyof typeof expectations));
  if (truth(fields.active ?? true) === undefined) wrong.add('active');
  for (const name of wrong) {
    const found = fields[name] === undefined ? 'is missing' : `is ${JSON.stringify(fields[name])}`;
    faults.push(`"${name}" ${found}, but must be ${expectations[name]}.`);
  }
  return parsed.success && faults.length === 0 ? parsed.data : faults;
}

/** The active entries. One that is at fault is left out, so that the others can still be checked. */
export function parseEntries(items: readonly unknown[]): Entries {
  const result: Entries = { entries: [], faults: [] };
  for (const [index, item] of items.entries()) {
    const fields = isFields(item) ? tidyFields(item) : { source: item };
    if (truth(fields.active) === false) continue;
    const parsed = faultsOrEntry(fields);
    const label = typeof fields.source === 'string' ? fields.source : `Table ${index + 1}`;
    if (Array.isArray(parsed)) result.faults.push(...parsed.map((fault) => `${label}: ${fault}`));
    else result.entries.push(parsed);
  }
  return result;
}
