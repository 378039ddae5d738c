import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, savedPackage, test } from './support/index.ts';

const project = join(import.meta.dirname, '../server/test/trust/released/format-1/project');
const file = 'Nightly.mill.json';

test("an earlier import's draft gains its handlers, and a fix turns one on", async ({ designer, page, workspace }) => {
  cpSync(join(project, file), join(workspace, file));
  const document = { ...JSON.parse(readFileSync(join(project, file), 'utf8')), description: 'Mine' };
  await designer.open();
  await page.evaluate(
    ([key, draft]) => localStorage.setItem(key, draft),
    [`millrace:draft:sample:${file}`, JSON.stringify([{ version: 'unknown', opening: 0.5, document }])],
  );
  await designer.open(file);
  await page.getByRole('button', { name: 'Keep my version' }).click();

  const disabledHandlers = () =>
    Object.values(savedPackage(workspace, file).tasks).filter(
      ({ kind, disabled }) => kind === 'eventHandler' && disabled,
    );
  await expect.poll(disabledHandlers).toHaveLength(2);
  const problem = designer.problems.filter({ hasText: 'The package has the event handler OnError' });
  await problem.getByRole('button', { name: 'Turn it on' }).click();
  await expect(problem).toHaveCount(0);
  await expect.poll(disabledHandlers).toHaveLength(1);
  expect(savedPackage(workspace, file).description).toBe('Mine');
});

test("a fix turns on a setting of the workspace's connection", async ({ designer, workspace }) => {
  const shared = JSON.parse(readFileSync(join(project, 'millrace.json'), 'utf8'));
  const databases = Object.entries(shared.connections).filter(([, { name }]) => name === 'Work');
  writeFileSync(
    join(workspace, 'millrace.json'),
    JSON.stringify({ ...shared, connections: Object.fromEntries(databases) }),
  );
  cpSync(join(project, 'Shipping.mill.json'), join(workspace, 'Shipping.mill.json'));
  await designer.open('Shipping.mill.json');
  const problem = designer.problems.filter({ hasText: '[Work].RetainSameConnection' });
  await problem.getByRole('button', { name: 'Turn it on for every package' }).click();
  await expect(problem).toHaveCount(0);
  expect(readFileSync(join(workspace, 'millrace.json'), 'utf8')).toContain('"retainSameConnection": true');
});
