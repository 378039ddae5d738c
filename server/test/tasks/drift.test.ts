import { expect, test } from 'vitest';
import { RunnablePackage } from './package.ts';

test('a child tells of a new column in its file once for each call', async () => {
  const child = new RunnablePackage();
  child.task('dataFlow', 'Copy');
  const source = await child.discover(child.add('flatFileSource', { connection: child.file('in.csv', 'n,m\n1,2\n') }));
  child.after(source, 'flatFileDestination', { connection: child.file('out.csv') });
  child.save('Child.mill.json');
  child.write('in.csv', 'n,m,extra\n1,2,3\n');
  const caller = new RunnablePackage();
  caller.task('executePackage', 'Call', { package: `${child.folder}/Child.mill.json` });
  const warnings = [];
  await caller.start({ hear: ({ severity, message }) => void (severity === 'warning' && warnings.push(message)) });
  expect(warnings).toEqual([expect.stringContaining('extra')]);
});
