import { dt, unboundedText } from '@millrace/shared/types';
import { RunnablePackage } from '../tasks/package.ts';

export const ofVariable = (name) => `\\Package.Variables[User::${name}].Properties[Value]`;
export const ofConnection = (name, property = 'ConnectionString') =>
  `\\Package.Connections[${name}].Properties[${property}]`;

/** A .dtsConfig file, from values by path. */
export const dtsConfig = (values) =>
  `<?xml version="1.0"?><DTSConfiguration><DTSConfigurationHeading/>${Object.entries(values)
    .map(
      ([path, value]) =>
        `<Configuration ConfiguredType="Property" Path="${path}" ValueType="String"><ConfiguredValue>${value}</ConfiguredValue></Configuration>`,
    )
    .join('')}</DTSConfiguration>`;

const quoted = (text) => (text === null ? 'NULL' : `'${text}'`);

/** SQL that makes SSIS's table, with rows of a filter, a path and a value. */
export const configurationTable = (rows, table = '"SSIS Configurations"') =>
  `CREATE TABLE ${table} (ConfigurationFilter varchar(255), PackagePath varchar(255), ConfiguredValue varchar(255));
   INSERT INTO ${table} VALUES ${rows.map((row) => `(${row.map(quoted)})`)};`;

/** Its one task writes Region into dev.sqlite. There is a prod.sqlite like it. */
export class ConfiguredPackage extends RunnablePackage {
  constructor(...configurations) {
    super();
    for (const path of ['dev.sqlite', 'prod.sqlite'])
      this.edit.removeConnection(this.sqlite('CREATE TABLE seen (region TEXT)', path));
    this.db = this.edit.putConnection({ name: 'Db', kind: 'sqlite', settings: { path: 'dev.sqlite' } });
    this.variable('Region', unboundedText, 'design');
    this.variable('Limit', dt('DT_I4'), '1');
    const parameters = [{ variable: 'User::Region', direction: 'input' }];
    this.note = this.task('executeSql', 'Note', {
      connection: this.db,
      sql: 'INSERT INTO seen VALUES (?)',
      parameters,
    });
    this.configure(...configurations);
  }

  configure(...configurations) {
    this.edit.setConfigurations({
      configurations: configurations.map((each, index) => ({ name: `C${index + 1}`, ...each })),
    });
  }

  /** Adds `a.dtsConfig` as its only configuration. */
  withFile(values, settings = {}) {
    this.write('a.dtsConfig', dtsConfig(values));
    this.configure({ kind: 'file', source: 'a.dtsConfig', ...settings });
    return this;
  }

  seen = () =>
    Object.fromEntries(
      ['dev', 'prod'].map((name) => [name, this.query('SELECT * FROM seen', `${name}.sqlite`).flat()]),
    );
}
