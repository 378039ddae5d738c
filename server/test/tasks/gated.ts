import { RunnablePackage } from './package.ts';

/** `note` adds a row to `done`, and `gate` fails while `closed` has the value that it is given. */
export function gated(settings = {}) {
  const pack = new RunnablePackage();
  const connection = pack.sqlite(
    'CREATE TABLE done (what); CREATE TABLE closed (what); CREATE TABLE passed (what NOT NULL)',
  );
  const connect = () => pack.edit.putConnection({ ...pack.document.connections[connection], ...settings }, connection);
  const execute = (script) => [pack.sqlite(script), connect()];
  connect();
  const sql = (name, text, options = {}) => pack.task('executeSql', name, { connection, sql: text, ...options });
  const note = (name, options = {}, value = `'${name}'`) => sql(name, `INSERT INTO done VALUES (${value})`, options);
  const gate = (options = {}, value = "'gate'") =>
    sql('Gate', `INSERT INTO passed VALUES (NULLIF(${value} IN (SELECT what FROM closed), 1))`, options);
  const close = (...values) =>
    execute(`DELETE FROM closed; ${values.map((each) => `INSERT INTO closed VALUES ('${each}');`).join('')}`);
  const done = () => pack.query('SELECT what FROM done').flat().join(' ');
  return { pack, execute, sql, note, gate, close, done, resume: (rulings = {}) => pack.start({ resume: rulings }) };
}
