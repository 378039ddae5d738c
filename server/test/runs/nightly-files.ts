import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newPackage, serialize } from '../../../shared/src/document/index.ts';
import { dt, unboundedText } from '../../../shared/src/types/index.ts';
import { described, Flow } from '../../../shared/test/flow.ts';

/** Builds a package that starts with no tasks. `after` is a task that must succeed first. */
export function writeTasks(folder, file, build, parts = {}) {
  const flow = new Flow({ ...newPackage(), tasks: {}, ...parts });
  const { edit } = flow;
  const task = (kind, name, { parent = undefined, after = undefined, ...properties } = {}) => {
    const id = edit.addTask(kind, { name, parent });
    for (const [property, value] of Object.entries(properties)) edit.setTaskProperty(id, property, value);
    if (after) edit.putConstraint({ from: after, to: id, outcome: 'success' });
    if (kind === 'dataFlow') flow.id = id;
    return id;
  };
  build({ flow, edit, task });
  writeFileSync(join(folder, file), serialize(flow.document));
  return join(folder, file);
}

export const writeDay = (folder, name, ...ids) => writeFileSync(join(folder, 'in', name), `id\n${ids.join('\n')}\n`);

/**
 * Nightly.mill.json calls parts/Child.mill.json for each of four files, and its loop has an OnError handler.
 * b.csv and d.csv fail, while a.csv has 2 rows and c.csv has 3.
 */
export function writeNightly(folder) {
  for (const each of ['in', 'parts']) mkdirSync(join(folder, each));
  writeDay(folder, 'a.csv', 1, 2);
  writeDay(folder, 'b.csv', 3, 'oops');
  writeDay(folder, 'c.csv', 4, 5, 6);
  writeDay(folder, 'd.csv', 'worse');
  writeTasks(folder, 'parts/Child.mill.json', ({ flow, edit, task }) => {
    edit.putParameter({ name: 'Source', type: unboundedText, value: '../in/a.csv' });
    const fileAt = (name, path) =>
      edit.putConnection({ name, kind: 'file', settings: { path: name }, propertyExpressions: { path } });
    task('dataFlow', 'Load');
    const source = flow.add('flatFileSource', { name: 'Day', connection: fileAt('In', '@[$Package::Source]') });
    source.reinitializeMetadata(described({ id: { type: dt('DT_I8'), typeIsAssumed: true } }));
    const connection = fileAt('Out', '@[$Package::Source] + ".out"');
    flow.after(source, 'flatFileDestination', { name: 'Copy', connection });
  });
  return writeTasks(folder, 'Nightly.mill.json', ({ edit, task }) => {
    for (const name of ['File', 'Note']) edit.putVariable({ name, type: unboundedText, value: '' });
    const after = task('expression', 'Prepare', { expression: '@Note = "begun"' });
    const parent = task('foreachFile', 'Files', { after, folder: 'in', files: '*.csv', variables: ['User::File'] });
    edit.updateTask(parent, { maxErrors: 0 });
    const bindings = [{ parameter: 'Source', variable: 'User::File' }];
    task('executePackage', 'Call', { parent, package: 'parts/Child.mill.json', bindings });
    const handler = edit.addEventHandler(parent, 'OnError');
    task('expression', 'Note it', { parent: handler, expression: '@Note = "failed"' });
  });
}

/** Count.mill.json takes `turns` turns, of which every `failing`th fails. */
export const writeCount = (folder, turns, failing) =>
  writeTasks(
    folder,
    'Count.mill.json',
    ({ edit, task }) => {
      for (const name of ['i', 'x']) edit.putVariable({ name, type: dt('DT_I4'), value: '0' });
      const parent = task('forLoop', 'Count', { start: '@i = 1', condition: `@i <= ${turns}`, step: '@i = @i + 1' });
      edit.updateTask(parent, { maxErrors: 0 });
      task('expression', 'Divide', { parent, expression: `@x = 1 / (@i % ${failing})` });
    },
    { maxErrors: 0 },
  );

/** Leaves the only run as a kill would have, during its first commit. */
export function cutAfterCommitBegan(folder) {
  const runs = join(folder, '.millrace/runs');
  const log = join(runs, readdirSync(runs).find((name) => name.endsWith('.log')) ?? '');
  const text = readFileSync(log, 'utf8');
  writeFileSync(log, text.slice(0, text.indexOf('\n', text.indexOf('"kind":"committing"')) + 1));
  rmSync(log.replace(/log$/, 'json'));
}
