import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from '@millrace/shared/document';
import { expect } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';

export const csvOf = (count, last = undefined) =>
  `id,name\n${Array.from({ length: count }, (_, id) => `${id},n${id}\n`).join('')}${last ?? ''}`;

/** Copies in.csv to a file and replaces a SQLite table's rows with it. Both hold something to begin with. */
export class LoadingFlow extends RunnableFlow {
  static async create(rows = 3) {
    const flow = new LoadingFlow();
    flow.source = await flow.discover(
      flow.add('flatFileSource', { name: 'In', connection: flow.file('in.csv', csvOf(rows)) }),
    );
    flow.copies = flow.after(flow.source, 'multicast');
    flow.toFile('Out', flow.file('out.csv', 'old'));
    const sqlite = flow.sqlite("CREATE TABLE t (id INT PRIMARY KEY, name TEXT); INSERT INTO t VALUES (-1, 'old')");
    flow.local = await flow.toTable('Local', sqlite, 't', { mode: 'replace' });
    return flow;
  }

  toFile(name, connection) {
    return this.after(this.copies, 'flatFileDestination', { name, connection, rowDelimiter: '\n' });
  }

  async toTable(name, connection, table, options = {}) {
    const destination = this.after(this.copies, 'databaseDestination', {
      name,
      connection,
      table: { name: table },
      ...options,
    });
    (await this.discover(destination)).input('Input').autoMap();
    return destination;
  }

  /** A query that gives no row and never ends. */
  async addEndlessSource() {
    const sql = 'WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT id FROM r, t WHERE n < id';
    await this.discover(this.add('databaseSource', { name: 'Endless', connection: 'db', accessMode: 'sql', sql }));
  }

  save() {
    this.write('load.mill.json', serialize(this.document));
    return join(this.folder, 'load.mill.json');
  }

  get tempFiles() {
    return readdirSync(this.folder, { recursive: true }).filter((name) => name.endsWith('.tmp'));
  }

  expectUntouched() {
    expect(this.read('out.csv')).toBe('old');
    expect(this.query('SELECT * FROM t')).toEqual([[-1, 'old']]);
    expect(this.tempFiles).toEqual([]);
  }
}
