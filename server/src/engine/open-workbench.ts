import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { rowStreamFromCsv } from '../rows/row-stream.ts';
import { messageOf, UserError } from '../user-error.ts';
import { createScratchFolder } from './scratch.ts';
import { spoolRows } from './spool.ts';
import { quoteText } from './sql.ts';
import type { Workbench } from './workbench.ts';

export interface WorkbenchOptions {
  /** Such as `1GB`. Working data beyond it spills to disk. Left out, it is 80% of the machine's memory. */
  readonly memoryLimit?: string;
  /** Where its temporary folder is made. Left out, the system's temporary folder. */
  readonly folder?: string;
}

export async function openWorkbench({ memoryLimit, folder: parent }: WorkbenchOptions = {}): Promise<Workbench> {
  const folder = await createScratchFolder(parent);
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: join(folder, 'spill'),
  });
  const connection = await instance.connect();
  let files = 0;

  const workbench: Workbench = {
    folder,
    async run(sql) {
      await connection.run(sql);
    },
    async query(sql) {
      // The driver drops a leading U+FEFF from every string, so each gets a first character to lose.
      const result = await connection.runAndReadAll(`SELECT '.' || CAST(COLUMNS(*) AS VARCHAR) FROM (${sql}\n)`);
      return result.getRows().map((row) => row.map((value) => (value === null ? null : String(value).slice(1))));
    },
    tempFile: (extension) => join(folder, `${++files}.${extension.replace(/^\./, '')}`),
    receive: (rows, columnNames) => spoolRows(rows, columnNames, workbench.tempFile('csv')),
    async send(select) {
      const path = workbench.tempFile('csv');
      await connection.run(
        `COPY (${select}\n) TO ${quoteText(path)} (FORMAT csv, HEADER false, NEW_LINE '\\n', FORCE_QUOTE *)`,
      );
      return rowStreamFromCsv(() => createReadStream(path));
    },
    interrupt: () => connection.interrupt(),
    async close() {
      connection.closeSync();
      instance.closeSync();
      await rm(folder, { recursive: true, force: true });
    },
  };

  await workbench.run("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
  if (memoryLimit !== undefined) {
    await workbench.run(`SET memory_limit = ${quoteText(memoryLimit)}`).catch(async (error: unknown) => {
      await workbench.close();
      throw new UserError(`"${memoryLimit}" is not a memory size. Give one such as 1GB. (${messageOf(error)})`);
    });
  }
  return workbench;
}
