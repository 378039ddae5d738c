import { setTimeout } from 'node:timers/promises';
import { packageRoutes } from '@millrace/shared/api';
import { chromium, type Page } from '@playwright/test';
import { findChromium } from '../e2e/support/chromium.ts';
import {
  type BenchOptions,
  emptyFolder,
  median,
  millisecondsOf,
  report,
  takeTurns,
  timeCommand,
  workFolder,
} from './measure.ts';
import { ordersCommand, ordersFile, ordersPackage } from './orders.ts';
import { ordersData } from './orders-data.ts';
import { withServer } from './server.ts';

/** The seconds from a click on the Lookup to its rows in the grid. A fresh page remembers no preview. */
async function timePreview(page: Page, url: string): Promise<number> {
  await page.goto(`${url}&package=${ordersFile}`);
  await page.getByRole('tab', { name: 'Data preview' }).click();
  await page.getByRole('button', { name: 'Fit the flow' }).click();
  await page.waitForLoadState('networkidle');
  await page.getByRole('group', { name: 'Find customer', exact: true }).hover();
  // A person's pause between clicks, in which the server gets its child ready.
  await setTimeout(1500);
  const milliseconds = await millisecondsOf(async () => {
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForFunction(() => document.querySelector('[role=tabpanel] :is(td, [role=cell])') !== null);
  });
  await page.getByRole('tabpanel', { name: 'Data preview' }).getByText('100 rows').waitFor();
  return milliseconds / 1000;
}

export async function previewAfterLookup({ rows, rounds }: BenchOptions): Promise<void> {
  const [data, folder] = [ordersData(workFolder, rows), emptyFolder('preview')];
  const command = ordersCommand(data, emptyFolder('millrace'));
  const [runTime = 0] = takeTurns(rounds, [() => timeCommand(command)]);

  const times: number[] = [];
  await withServer(folder, async (call, url) => {
    await call(packageRoutes.create, { file: ordersFile, document: ordersPackage(data, folder) });
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      const page = await browser.newPage();
      while (times.length < rounds) times.push(await timePreview(page, url));
    } finally {
      await browser.close();
    }
  });
  const shown = (time: number): string => `${time.toFixed(3)} s, or ${(time / runTime).toFixed(3)} of the run`;
  report('The full run', `${runTime.toFixed(2)} s`);
  report('The first preview', shown(times[0] ?? Number.NaN));
  report('A preview', shown(median(times)), { text: 'under 0.1', isMet: median(times) < runTime / 10 });
}
