import { join } from 'node:path';
import { RunnablePackage } from '../tasks/package.ts';
import { csvOf } from './loading-flow.ts';
import { startRun } from './processes.ts';

/** A package whose data flows each copy in.csv to some destinations, and whose tasks follow one another. */
export class CopyingPackage extends RunnablePackage {
  #last;
  #copies;
  #arguments = [];

  constructor(rows = 3) {
    super();
    this.input = this.file('in.csv', csvOf(rows));
  }

  /** `url` is where the command is to find the server instead. */
  postgres(server, { url = server.url, name = 'PostgreSQL', ...settings } = {}) {
    this.#arguments.push('--connection', `${name}=${url}`);
    const connection = { ...server.connection, name, settings: { ...server.settings, ...settings } };
    return super.postgres({ ...server, connection });
  }

  sql(name, connection, sql, options = {}) {
    this.#last = this.task('executeSql', name, { connection, sql, after: this.#last, ...options });
  }

  async flow(name = 'Copy') {
    this.#last = this.task('dataFlow', name, { after: this.#last });
    this.#copies = this.after(await this.discover(this.add('flatFileSource', { connection: this.input })), 'multicast');
    return this;
  }

  toFile(path, options = {}) {
    return this.after(this.#copies, 'flatFileDestination', {
      connection: this.file(path),
      rowDelimiter: '\n',
      ...options,
    });
  }

  async toTable(connection, name, options = {}) {
    const destination = this.after(this.#copies, 'databaseDestination', { connection, table: { name }, ...options });
    (await this.discover(destination)).input('Input').autoMap();
    return destination;
  }

  /** A task that ends only when it is stopped. */
  endless(options = {}) {
    const sql = 'WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) INSERT INTO t SELECT count(*) FROM r';
    this.sql('Endless', this.sqlite('CREATE TABLE IF NOT EXISTS t (n)', 'endless.db'), sql, options);
  }

  /** Saves the package, and starts the command on it. */
  launch(file = 'Main.mill.json', options = {}) {
    this.save(file);
    return startRun(join(this.folder, file), { temp: join(this.folder, 'temp'), args: this.#arguments, ...options });
  }
}
