import { dt } from '@millrace/shared/types';
import { RunnablePackage } from '../tasks/package.ts';

/** A package that works on one database of the connector suite. Tasks of one parent follow each other, unless `beside`. */
export class DatabasePackage extends RunnablePackage {
  #last = new Map();

  constructor(target, parts = {}) {
    super(parts);
    this.target = target;
    this.db = this.connect(target);
  }

  /** Another connection to the database. */
  another = (name, rest = {}) =>
    this.connect({ ...this.target, connection: { ...this.target.connection, name, ...rest } });

  retained = () => this.another('Retained', { retainSameConnection: true });

  step(kind, name, { settings = {}, beside = false, ...options } = {}) {
    const id = this.task(kind, name, { after: beside ? undefined : this.#last.get(options.parent), ...options });
    this.#last.set(options.parent, id);
    this.edit.updateTask(id, settings);
    return id;
  }

  sql = (name, sql, options = {}) => this.step('executeSql', name, { connection: this.db, sql, ...options });

  required = (name = 'Load', settings = {}, options = {}) =>
    this.step('sequence', name, { settings: { transaction: 'required', ...settings }, ...options });

  /** Keeps a query's one value in a variable named after the task. */
  count(name, sql, options = {}) {
    this.variable(name, dt('DT_I4'), '-1');
    return this.sql(name, sql, {
      resultSet: 'singleRow',
      results: [{ column: '0', variable: `User::${name}` }],
      ...options,
    });
  }

  /** A data flow from a file of ids. It gives the source. */
  flow(name, ids, options = {}) {
    this.step('dataFlow', name, options);
    return this.discover(
      this.add('flatFileSource', { connection: this.file(`${name}.csv`, `id\n${ids.join('\n')}\n`) }),
    );
  }

  async into(source, table, { connection = this.db, ...properties } = {}) {
    const destination = this.after(source, 'databaseDestination', { connection, table, ...properties });
    (await this.discover(destination)).input('Input').autoMap();
    return destination;
  }

  async load(name, ids, { table }, { parent = undefined, beside = false, settings = {}, ...properties } = {}) {
    return this.into(await this.flow(name, ids, { parent, beside, settings }), table, properties);
  }
}

export const idsIn = async (target, table) => (await target.rows(table)).map(([id]) => Number(id));

export const valueIn = (run, name) => run.variables[`User::${name}`];
