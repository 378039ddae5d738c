import { jsonDestinationLayout } from '@millrace/shared/components/files';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { familyOf, isNumeric } from '@millrace/shared/types';
import { quoteText } from '../../engine/sql.ts';
import type { FileWriteRequest } from '../file-format.ts';
import { fieldName } from '../records.ts';
import { settingsFrom } from '../settings.ts';
import { linesOf, sizeOf, tailOf, writeText } from '../write-text.ts';

/** A number keeps every digit. JSON has no NaN or Infinity, so those are strings. */
function jsonValue({ type }: DescribedColumn, value: string): string {
  const string = `CAST(to_json(${value}) AS VARCHAR)`;
  if (familyOf(type) === 'float')
    return `CASE WHEN isfinite(CAST(${value} AS DOUBLE)) THEN ${value} ELSE ${string} END`;
  return isNumeric(type) || familyOf(type) === 'boolean' ? value : string;
}

export async function writeJson(request: FileWriteRequest): Promise<void> {
  const { format, append } = settingsFrom(jsonDestinationLayout, request.layout);
  const members = request.fields.map((field, index) => {
    const key = quoteText(`${index === 0 ? '{' : ','}${JSON.stringify(field.name)}:`);
    return `${key}, coalesce(${jsonValue(field, fieldName(index))}, 'null')`;
  });
  const records = linesOf(request, `SELECT concat(${members.join(', ')}, '}') FROM (${request.select}\n)`);
  const appends = format === 'lines' && append && (await sizeOf(request.path)) > 0;

  async function* asLines(): AsyncGenerator<string> {
    if (appends && String(await tailOf(request.path, 1)) !== '\n') yield '\n';
    for await (const batch of records) yield batch.map((record) => `${record}\n`).join('');
  }
  async function* asArray(): AsyncGenerator<string> {
    let count = 0;
    yield '[';
    for await (const batch of records) yield batch.map((record) => `${count++ > 0 ? ',' : ''}\n  ${record}`).join('');
    yield '\n]\n';
  }
  await writeText(request, appends, format === 'lines' ? asLines() : asArray());
}
