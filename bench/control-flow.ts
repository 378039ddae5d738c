import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Connection, newPackage, serialize } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import Database from 'libsql';
import { hasPostgres, startPostgres } from '../server/test/databases.ts';
import { Flow } from '../shared/test/flow.ts';
import { type BenchOptions, emptyFolder, millrace, report, takeTurns, timeAndWeigh, timeCommand } from './measure.ts';

const [fewTurns, someTurns, manyTurns] = [10, 1010, 100_000];

/** A For Loop that inserts its counter, which is a commit in every turn. */
function loopPackage(connection: Connection): string {
  const { edit } = new Flow({ ...newPackage(), tasks: {} });
  for (const name of ['i', 'Turns']) edit.putVariable({ name, type: dt('DT_I4'), value: '0' });
  const parent = edit.addTask('forLoop');
  edit.setTaskProperty(parent, 'condition', '@i < @Turns');
  edit.setTaskProperty(parent, 'step', '@i = @i + 1');
  const insert = edit.addTask('executeSql', { parent });
  edit.setTaskConnection(insert, edit.putConnection(connection));
  edit.setTaskProperty(insert, 'sql', 'INSERT INTO turns VALUES (?)');
  edit.setTaskProperty(insert, 'parameters', [{ variable: 'User::i', direction: 'input' }]);
  return serialize(edit.document);
}

function waitingPackage(connection: Connection, tasks: number): string {
  const { edit } = new Flow({ ...newPackage(), tasks: {}, maxConcurrentExecutables: 4 });
  const id = edit.putConnection(connection);
  for (let count = 0; count < tasks; count++) {
    const task = edit.addTask('executeSql');
    edit.setTaskConnection(task, id);
    edit.setTaskProperty(task, 'sql', 'SELECT pg_sleep(2)');
  }
  return serialize(edit.document);
}

function commandFor(folder: string, name: string, text: string): string[] {
  const file = join(folder, `${name}.mill.json`);
  writeFileSync(file, text);
  return [...millrace, 'run', file];
}

const withTurns = (command: string[], turns: number): string[] => [...command, '--set', `Turns=${turns}`];

/** The difference between two lengths of loop leaves out the start of the process. */
function reportTurn(database: string, command: string[], rounds: number): void {
  const runs = [fewTurns, someTurns].map((turns) => () => timeCommand(withTurns(command, turns)));
  const [few = 0, some = 0] = takeTurns(rounds, runs);
  const milliseconds = (1000 * (some - few)) / (someTurns - fewTurns);
  report(`A turn on ${database}`, `${milliseconds.toFixed(1)} ms`, { text: 'under 10 ms', isMet: milliseconds < 10 });
}

export async function loopsAndParallelTasks({ rounds }: BenchOptions): Promise<void> {
  const folder = emptyFolder('control-flow');
  const database = new Database(join(folder, 'turns.db'));
  database.exec('CREATE TABLE turns (i)');
  database.close();
  const sqlite = { name: 'Turns', kind: 'sqlite', settings: { path: 'turns.db' } };
  reportTurn('SQLite', commandFor(folder, 'sqlite', loopPackage(sqlite)), rounds);
  if (!hasPostgres()) return;

  const server = await startPostgres();
  try {
    process.env.MILLRACE_SECRET_POSTGRES = server.password;
    await server.query('CREATE TABLE turns (i int)');
    const loop = commandFor(folder, 'postgres', loopPackage(server.connection));
    reportTurn('PostgreSQL', loop, rounds);

    const waits = [1, 4].map((tasks) =>
      commandFor(folder, `${tasks} waiting`, waitingPackage(server.connection, tasks)),
    );
    const [one = 0, four = 0] = takeTurns(
      rounds,
      waits.map((command) => () => timeCommand(command)),
    );
    report('Four waiting tasks against one', `${(four / one).toFixed(2)}×`, {
      text: 'under 1.2×',
      isMet: four / one < 1.2,
    });

    await server.query('TRUNCATE turns');
    const [tenth, all] = [manyTurns / 10, manyTurns].map((turns) => timeAndWeigh(withTurns(loop, turns)).megabytes);
    if (Number(String(await server.query('SELECT count(*) FROM turns'))) !== manyTurns + manyTurns / 10)
      throw new Error('The loops did not insert one row in each turn.');
    const ratio = (all ?? 0) / (tenth ?? 0);
    const memory = `${all?.toFixed(0)} MB, ${ratio.toFixed(2)}× that of 10,000`;
    report('Memory for 100,000 turns', memory, { text: 'flat, under 1.2×', isMet: ratio < 1.2 });
  } finally {
    await server.stop();
  }
}
