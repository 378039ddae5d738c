// One transfer through the connector alone, in a process of its own so that its peak memory can be told.
// Usage: databases-transfer.ts load|read URL FILE
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import 'pg';
import { parseConnectionString, withSession } from '../server/src/connectors/index.ts';
import { rowStreamFromCsv } from '../server/src/rows/row-stream.ts';

const [direction, url = '', file = ''] = process.argv.slice(2);
const { kind, settings, secret } = parseConnectionString(url);
const access = { resolvePath: (_: unknown, path: string) => path, secretOf: () => secret };
const subject = { kind: 'table', table: { name: 'orders' } } as const;

const start = performance.now();
await withSession({ name: 'Benchmark', kind, settings }, access, async (session) => {
  const { columns } = await session.describe(subject);
  if (direction === 'read')
    return pipeline(session.read({ subject, parameters: [], columns }).csv(), createWriteStream(file));
  const rows = rowStreamFromCsv(() => createReadStream(file));
  await session.begin();
  await session.load({ table: subject.table, columns, rows, options: {}, onRejection: 'stop' });
  await session.commit();
});
console.log(
  JSON.stringify({ seconds: (performance.now() - start) / 1000, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
