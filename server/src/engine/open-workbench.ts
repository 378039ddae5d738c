import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { Scratch } from '../disk/scratch.ts';
import { rowStreamFromCsv } from '../rows/row-stream.ts';
import { messageOf, UserError } from '../user-error.ts';
import { spoolRows } from './spool.ts';
import { quoteText } from './sql.ts';
import type { Workbench } from './workbench.ts';

export interface WorkbenchOptions {
  /** Such as `1GB`. Working data spills to disk to stay near it. Left out, it is 80% of the machine's memory. */
  readonly memoryLimit?: string;
  /** Where its temporary folder is made. Left out, the system's temporary folder. */
  readonly folder?: string;
}

/** DuckDB counts only its own buffers against its limit, so a quarter is kept back for what it holds besides. */
export async function limitMemory(workbench: Workbench, limit: string): Promise<void> {
  const bytes = `parse_formatted_bytes(${quoteText(limit)}) // 4 * 3`;
  await workbench.run(`SET memory_limit = (${bytes}) || 'B'`).catch((error: unknown) => {
    throw new UserError(`"${limit}" is not a memory size. Give one such as 1GB. (${messageOf(error)})`);
  });
}

const millisecondsBetweenInterrupts = 5;

interface Engine {
  readonly instance: DuckDBInstance;
  readonly scratch: Scratch;
  /** For the names of files and databases. */
  nextNumber(): number;
}

/** `clearUp` follows the closing of its connection, and is given the temporary files that it has named. */
async function workbenchOn(engine: Engine, clearUp: (files: string[]) => Promise<void>): Promise<Workbench> {
  const { instance, scratch, nextNumber } = engine;
  const connection = await instance.connect();
  const interruption = new AbortController();
  const files: string[] = [];
  let underWay = 0;

  async function interruptible<Result>(statement: () => Promise<Result>): Promise<Result> {
    interruption.signal.throwIfAborted();
    underWay++;
    return statement().finally(() => underWay--);
  }

  /** DuckDB forgets an interrupt that comes before the statement has begun, so one is not enough. */
  async function stopStatements(): Promise<void> {
    while (underWay > 0) {
      connection.interrupt();
      await setTimeout(millisecondsBetweenInterrupts);
    }
  }

  const workbench: Workbench = {
    scratch,
    async run(sql) {
      await interruptible(() => connection.run(sql));
    },
    async runPending(sql, proof) {
      // It may fail while BEGIN runs, before anything waits for it.
      proof.catch(() => {});
      await workbench.run('BEGIN');
      try {
        await Promise.all([proof, workbench.run(sql)]);
      } catch (error) {
        await stopStatements();
        await connection.run('ROLLBACK');
        throw error;
      }
      await connection.run('COMMIT');
    },
    async query(sql) {
      // The driver drops a leading U+FEFF from every string, so each gets a first character to lose.
      const padded = `SELECT '.' || CAST(COLUMNS(*) AS VARCHAR) FROM (${sql}\n)`;
      const result = await interruptible(() => connection.runAndReadAll(padded));
      return result.getRows().map((row) => row.map((value) => (value === null ? null : String(value).slice(1))));
    },
    tempFile(extension) {
      const path = join(scratch.folder, `${nextNumber()}.${extension.replace(/^\./, '')}`);
      files.push(path);
      return path;
    },
    receive: (rows, columnNames) => spoolRows(rows, columnNames, workbench.tempFile('csv'), interruption.signal),
    async send(select) {
      const path = workbench.tempFile('csv');
      await workbench.run(
        `COPY (${select}\n) TO ${quoteText(path)} (FORMAT csv, HEADER false, NEW_LINE '\\n', FORCE_QUOTE *)`,
      );
      return rowStreamFromCsv(() => createReadStream(path));
    },
    progress() {
      const { percentage } = connection.progress;
      return percentage > 0 ? percentage : undefined;
    },
    interrupt() {
      interruption.abort();
      void stopStatements();
    },
    async openSibling() {
      const database = `sibling_${nextNumber()}`;
      const sibling = await workbenchOn(engine, async (own) => {
        await connection.run(`DETACH DATABASE IF EXISTS ${database}`);
        await Promise.all(own.map((path) => rm(path, { recursive: true, force: true })));
      });
      await sibling.run(`ATTACH ':memory:' AS ${database}; USE ${database}`);
      return sibling;
    },
    async close() {
      connection.closeSync();
      await clearUp(files);
    },
  };
  await workbench.run('SET enable_progress_bar = true; SET enable_progress_bar_print = false');
  return workbench;
}

export async function openWorkbench({ memoryLimit, folder: parent }: WorkbenchOptions = {}): Promise<Workbench> {
  const scratch = await Scratch.create(parent);
  const { folder } = scratch;
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // Packing short strings before a sort costs more than it saves. A long IN list would become a join, which does
    // not keep the rows in order.
    disabled_optimizers: 'compressed_materialization,in_clause',
    max_expression_depth: '100000',
    temp_directory: join(folder, 'spill'),
  });
  let count = 0;
  const workbench = await workbenchOn({ instance, scratch, nextNumber: () => ++count }, () => {
    instance.closeSync();
    return scratch.remove();
  });
  await workbench.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'`);
  if (memoryLimit !== undefined) {
    await limitMemory(workbench, memoryLimit).catch(async (error: unknown) => {
      await workbench.close();
      throw error;
    });
  }
  return workbench;
}
