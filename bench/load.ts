import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { analyze, createEnvironment } from '@millrace/shared/analysis';
import { connectionRoutes, packageRoutes } from '@millrace/shared/api';
import type { PackageDocument } from '@millrace/shared/document';
import type { Question } from '@millrace/shared/metadata';
import { hasPostgres, startPostgres, type TestPostgres } from '../server/test/databases.ts';
import { reportTimes } from './designer/percentile.ts';
import { type BenchOptions, emptyFolder, median, millisecondsOf, report, workFolder } from './measure.ts';
import { ordersFile as file, ordersPackage } from './orders.ts';
import { ordersData } from './orders-data.ts';
import { type Call, timeRun, withServer } from './server.ts';

const clientCount = 20;

/** Asks what the designer asks about the orders package and some tables. One query is wrong, and one answer unwanted. */
function validation(call: Call, document: PackageDocument, { connection }: TestPostgres): () => Promise<void> {
  const query = (sql: string): Question => ({ connection, subject: { kind: 'query', sql, parameterTypes: [] } });
  const table: Question = { connection, subject: { kind: 'table', table: { name: 'orders' } } };
  const files = [...analyze(document, createEnvironment()).components.values()].flatMap(
    ({ question }) => question ?? [],
  );
  const [sound, wrong] = [[...files, table, query('SELECT id, sku FROM orders')], query('SELECT none FROM orders')];
  return async () => {
    const abandoned = AbortSignal.timeout(Math.ceil(Math.random() * 200));
    void call(connectionRoutes.describe, { file, question: table }, abandoned).catch(() => undefined);
    const waiting = [...sound, wrong].values();
    const ask = async (): Promise<void> => {
      for (const question of waiting) {
        const answer = await call(connectionRoutes.describe, { file, question });
        if ('error' in answer !== (question === wrong)) throw new Error(`A wrong answer: ${JSON.stringify(answer)}`);
      }
    };
    // The designer asks three at a time.
    await Promise.all([ask(), ask(), ask()]);
  };
}

/** Does the work again and again until the signal, and gives each time. */
async function repeat(work: () => Promise<unknown>, pause: number, until: AbortSignal): Promise<number[]> {
  const times: number[] = [];
  await setTimeout(Math.random() * pause);
  while (!until.aborted) {
    times.push(await millisecondsOf(work));
    await setTimeout(pause);
  }
  return times;
}

async function runTimes(call: Call, document: PackageDocument, rounds: number): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push((await timeRun(call, file, document)) / 1000);
  return times;
}

async function measure(call: Call, document: PackageDocument, postgres: TestPostgres, rounds: number): Promise<void> {
  await postgres.query('CREATE TABLE orders (id bigint PRIMARY KEY, sku varchar(20), price numeric(10,2))');
  await call(connectionRoutes.storePassword, { connection: postgres.connection, password: postgres.password });
  let { version } = await call(packageRoutes.create, { file, document });
  const save = async (): Promise<void> => {
    const edited = { ...document, description: randomUUID() };
    ({ version } = await call(packageRoutes.save, { file, version, document: edited }));
  };
  const validate = validation(call, document, postgres);
  await validate();
  const [idleSaves, idleValidations] = [
    await repeat(save, 100, AbortSignal.timeout(3000)),
    await repeat(validate, 100, AbortSignal.timeout(3000)),
  ];
  const alone = await runTimes(call, document, rounds);

  const done = new AbortController();
  const [busy, saves, ...validations] = await Promise.all([
    runTimes(call, document, rounds).finally(() => done.abort()),
    repeat(save, 100, done.signal),
    ...Array.from({ length: clientCount }, () => repeat(validate, 1000, done.signal)),
  ]);
  await setTimeout(2000);
  const sessions = await postgres.query("SELECT pid FROM pg_stat_activity WHERE application_name = 'Millrace'");

  reportTimes('A save, on an idle server', idleSaves);
  reportTimes('A save, under load', saves, 1000);
  reportTimes('A validation, on an idle server', idleValidations);
  reportTimes('A validation, under load', validations.flat());
  report('The run', `${median(alone).toFixed(1)} s alone, and ${median(busy).toFixed(1)} s under load`);
  report('Database connections left open', String(sessions.length), { text: '0', isMet: sessions.length === 0 });
}

/** Twenty clients validate, and one saves, while the server runs the orders flow. */
export async function underLoad({ rows, rounds }: BenchOptions): Promise<void> {
  if (!hasPostgres()) return;
  const folder = emptyFolder('load');
  const document = ordersPackage(ordersData(workFolder, rows), folder);
  const postgres = await startPostgres();
  await withServer(folder, (call) => measure(call, document, postgres, rounds)).finally(() => postgres.stop());
}
