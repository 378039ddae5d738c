import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  cutAfterCommitBegan,
  writeCount,
  writeDay,
  writeNightly,
  writeTasks,
} from '../server/test/runs/nightly-files.ts';
import { dt, unboundedText } from '../shared/src/types/index.ts';
import { expect, expectAccessible, test } from './support/index.ts';
import { millrace } from './support/product.ts';
import { Tasks } from './task-steps.ts';

function runView({ page }) {
  const details = page.getByRole('region', { name: 'Run details' });
  return {
    details,
    state: page.getByRole('status', { name: 'Run state' }),
    history: page.getByRole('list', { name: 'Run history' }).getByRole('listitem'),
    resume: details.getByRole('button', { name: 'Resume' }),
    show: (name) => details.getByRole('tab', { name }).click(),
    /** The timeline's line for something that can be opened. */
    row: (name) =>
      details.getByRole('button', { name: `Within ${name}`, exact: true }).locator('xpath=ancestor::div[2]'),
  };
}

const writeEndless = (workspace) =>
  writeTasks(workspace, 'Endless.mill.json', ({ edit, task }) => {
    edit.putVariable({ name: 'i', type: dt('DT_I8'), value: '0' });
    const parent = task('forLoop', 'Forever', { condition: '@i >= 0' });
    task('expression', 'Add', { parent, expression: '@i = @i + 1' });
  });

test('a failed loop shows each turn and its called package, and is resumed', async ({ designer, page, workspace }) => {
  writeNightly(workspace);
  const { details, state, resume, show, row } = runView(designer);
  await designer.open('Nightly.mill.json');
  await designer.run('Failed');
  await expect(details.getByRole('alert')).toContainText('oops');
  await expect(details.getByRole('alert')).toBeInViewport({ ratio: 1 });
  await expect(new Tasks(designer).node('Call')).toContainText('Failed 2 of 4 times');

  await show('Log');
  await expect(details.getByRole('log')).toContainText(
    'Files › c.csv › Call › parts/Child.mill.json › Load: Wrote 3 rows.',
  );
  await details.getByLabel('Problems only').check();
  await expect(details.getByRole('log').getByRole('listitem')).toHaveText([/oops/, /oops/, /worse/, /worse/]);
  await expectAccessible(designer, '[aria-label="Run details"]');

  await show('Timeline');
  await expect(row('a.csv')).toContainText('2 rows');
  await expect(row('c.csv')).toContainText('3 rows');
  await expect(row('d.csv')).toContainText('worse');
  await expect(row('OnError')).toHaveCount(2);
  await expectAccessible(designer, '[aria-label="Run details"]');
  await details.getByRole('button', { name: 'Within Load' }).click();
  await details.getByRole('button', { name: 'Day', exact: true }).click();
  await expect(page).toHaveURL(/package=parts%2FChild.*component=day/);
  await page.goBack();
  await expect(row('b.csv')).toContainText('oops');

  writeDay(workspace, 'b.csv', 3);
  writeDay(workspace, 'd.csv', 7);
  await resume.dblclick();
  await expect(state).toContainText('Succeeded', { timeout: 45_000 });
  await expect(new Tasks(designer).node('Prepare')).toContainText('Done earlier');
  await expect(details.getByRole('img', { name: 'Done earlier' })).toHaveCount(3);
  await expect(row('d.csv')).toContainText('1 row');
  await expect(resume).toBeHidden();
});

test('a killed run from the command line appears, and Resume asks about what is unknown', async ({
  designer,
  page,
  workspace,
}) => {
  const file = writeNightly(workspace);
  const { details, state, history, resume, show, row } = runView(designer);
  await millrace('run', file).catch(() => {});
  cutAfterCommitBegan(workspace);
  await designer.open('Nightly.mill.json');
  await designer.tab('Runs');
  await show('Timeline');
  await expect(details.getByRole('alert')).toContainText('Millrace stopped during this run');
  await expect(row('a.csv')).toContainText('Cut off');

  await resume.click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/For a\.csv, it may have saved .*a\.csv\.out/);
  await expect(dialog.getByRole('button', { name: 'Resume' })).toBeDisabled();
  await dialog.getByLabel('Load').selectOption('Skip it: its work is done');
  rmSync(join(workspace, 'in/a.csv.out'));
  await dialog.getByRole('button', { name: 'Resume' }).click();
  await expect(state).toContainText('Failed', { timeout: 45_000 });
  expect(readdirSync(join(workspace, 'in')).filter((name) => name.endsWith('.out'))).toEqual(['c.csv.out']);

  await millrace('run', file).catch(() => {});
  await expect(history).toHaveCount(3);
});

test('Resume says why it is refused, for a changed package and for a run with no log', async ({
  designer,
  workspace,
}) => {
  const { details, resume, show } = runView(designer);
  cpSync('server/test/trust/released/format-1/private/runs', join(workspace, '.millrace/runs'), { recursive: true });
  writeTasks(workspace, 'Main.mill.json', ({ edit, task }) => {
    edit.putVariable({ name: 'Small', type: dt('DT_UI1'), value: '0' });
    const after = task('expression', 'First', { expression: '@Small = 100' });
    task('expression', 'Triple', { after, expression: '@Small = @Small * 3' });
  });
  await designer.open('Main.mill.json');
  const panel = await designer.tab('Runs');
  await expect(details.getByRole('list', { name: 'Tasks of the run' })).toBeAttached();
  await show('Timeline');
  await expect(details).toContainText('This run has no log');
  await resume.click();
  await expect(panel).toContainText('has no log to resume from');

  await designer.run('Failed');
  await expect(panel.getByRole('alert')).toHaveText(/Small is a DT_UI1, and cannot hold "300"/);
  await new Tasks(designer).edit('First', (editor) => editor.getByLabel('Expression: value').fill('50'));
  await resume.click();
  await expect(details.getByRole('alert')).toContainText(/First.*changed/);
});

test('Run asks for required parameters, and keeps no sensitive value', async ({ designer, page, workspace }) => {
  writeTasks(workspace, 'Ask.mill.json', ({ edit, task }) => {
    edit.putParameter({ name: 'Divisor', type: dt('DT_I4'), value: null, required: true, description: 'Not zero' });
    edit.putParameter({ name: 'Key', type: unboundedText, value: null, required: true, sensitive: true });
    edit.putVariable({ name: 'Share', type: dt('DT_I4'), value: '0' });
    const after = task('sequence', 'Box');
    task('expression', 'Inner', { parent: after, expression: '@Share = 1' });
    task('expression', 'Divide', { after, expression: '@Share = 12 / @[$Package::Divisor]' });
  });
  const { details, state, resume } = runView(designer);
  const dialog = page.getByRole('dialog', { name: 'Required parameters' });
  await designer.open('Ask.mill.json');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await dialog.getByLabel('Divisor').fill('0');
  await expect(dialog.getByRole('button', { name: 'Run' })).toBeDisabled();
  await dialog.getByLabel('Key').fill('open sesame');
  await page.keyboard.press('Enter');
  await expect(state).toContainText('Failed', { timeout: 45_000 });

  await resume.click();
  await expect(dialog.getByLabel('Divisor')).toHaveValue('0');
  await expect(dialog.getByLabel('Key')).toHaveValue('');
  await dialog.getByLabel('Divisor').fill('4');
  await dialog.getByLabel('Key').fill('open sesame');
  await dialog.getByRole('button', { name: 'Resume' }).click();
  await expect(details).toContainText('User::Share = 3', { timeout: 45_000 });
  await expect(new Tasks(designer).node('Inner')).toContainText('Done earlier');
  const files = readdirSync(workspace, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  stored.push(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])));
  expect(stored.filter((text) => text.includes('open sesame'))).toEqual([]);

  await new Tasks(designer).edit('Divide', (editor) => editor.getByLabel('Expression: value').fill('1 +'));
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByText('cannot run until its errors are mended').first()).toBeVisible();
  await expect(state).toBeHidden();
});

test('a double click starts one run, which keeps its name while a second tab follows and cancels it', async ({
  designer,
  page,
  server,
  workspace,
}) => {
  writeEndless(workspace);
  const { details, state, history } = runView(designer);
  await designer.open('Endless.mill.json');
  const other = await page.context().newPage();
  await other.goto(`${server.url}&package=Endless.mill.json`);
  await other.getByRole('tab', { name: 'Runs' }).click();

  await page.bringToFront();
  await page.getByRole('button', { name: 'Run', exact: true }).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(page.getByRole('button', { name: 'Cancel', exact: true })).toBeVisible();
  }
  await page.getByRole('button', { name: /^Packages/ }).click();
  await page.getByRole('button', { name: 'Rename Endless' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Other');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('Endless.mill.json is running');
  await other.bringToFront();
  const second = runView({ page: other });
  await second.show('Log');
  await expect(second.details.getByRole('log')).toContainText(/turn \d{3}/, { timeout: 45_000 });
  await expect(second.details.getByRole('log').getByRole('listitem').last()).toBeInViewport();
  await second.details.getByRole('button', { name: 'Cancel the run' }).click();

  await expect(second.details).toContainText('Cancelled after');
  await page.getByRole('dialog').getByRole('button', { name: 'Rename' }).click();
  await expect(page.getByRole('dialog')).toContainText('the last one could not be resumed');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog', { name: 'Packages' })).toBeVisible();
  await page.keyboard.press('Escape');

  await expect(state).toHaveText(/^Cancelled after (?!0 ms)/);
  await expect(details).toContainText('Nothing was saved.');
  await expect(history).toHaveCount(1);
});

test('the turns of a long loop come a page at a time', async ({ designer, page, workspace }) => {
  await millrace('run', writeCount(workspace, 130, 4), '--json');
  const { details, show, row } = runView(designer);
  const turns = details.getByRole('button', { name: /^Within turn/ });
  await designer.open('Count.mill.json');
  await designer.tab('Runs');
  await show('Timeline');
  await expect(turns).toHaveCount(50);
  await details.getByLabel('Which turns').selectOption('The 32 with errors');
  await expect(row('turn 128')).toContainText('The divisor is zero.');
  await details.getByLabel('Which turns').selectOption('All 130');
  await details.getByRole('button', { name: 'Later turns' }).click();
  await expect(turns).toHaveCount(30);
  await details.getByLabel('From number').fill('129');
  await page.keyboard.press('Enter');
  await expect(turns).toHaveCount(2);
  await turns.last().click();
  await expect(details).toContainText('User::x = 0');
});
