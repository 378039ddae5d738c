import { join } from 'node:path';
import Sqlite from 'libsql';
import type { TestPostgres } from '../../server/test/databases.ts';

export interface Database {
  /** Its kind, as the connection dialog lists it. */
  readonly title: string;
  /** By label: what to type into that dialog. */
  readonly fields: Record<string, string>;
  /** Runs statements, and gives the last one's rows as text. */
  query(sql: string): Promise<(string | null)[][]>;
}

export const sqliteIn = (workspace: string, file = 'store.db'): Database => ({
  title: 'SQLite',
  fields: { 'Database file': file },
  async query(sql) {
    const database = new Sqlite(join(workspace, file));
    try {
      if (!/^SELECT/.test(sql)) {
        database.exec(sql);
        return [];
      }
      const rows = database.prepare(sql).raw().all();
      return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
    } finally {
      database.close();
    }
  },
});

export const onPostgres = ({ settings, password, query }: TestPostgres): Database => ({
  title: 'PostgreSQL',
  fields: {
    Host: settings.host,
    Port: String(settings.port),
    Database: settings.database,
    User: settings.user,
    Password: password,
  },
  query,
});
