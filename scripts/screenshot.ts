// Makes docs/designer.png from the sample workspace, after a real run.
// Usage: npm run build && npx tsx scripts/screenshot.ts
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, expect, type Page } from '@playwright/test';
import { findChromium } from '../e2e/support/chromium.ts';
import { Designer } from '../e2e/support/designer.ts';
import { millrace, Server } from '../e2e/support/product.ts';

async function setScene(page: Page, server: Server): Promise<void> {
  const designer = new Designer(page, server);
  await designer.open('Load orders.mill.json');
  await designer.run();
  await designer.edit('Load FactOrders', 'Column Mapping');
  await designer.editor.getByRole('option', { name: /^quantity,/ }).click();
  const preview = await designer.tab('Data preview');
  await expect(preview.getByRole('cell').first()).toBeVisible({ timeout: 30_000 });
  await page.getByRole('button', { name: 'Fit the flow' }).click();
  await page.mouse.move(0, 0);
  await expect(page.getByRole('tooltip')).toBeHidden();
}

const folder = await mkdtemp(join(tmpdir(), 'millrace-screenshot-'));
await millrace('init', join(folder, 'sample'));
const server = new Server(join(folder, 'sample'));
await server.start();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1560, height: 1000 }, deviceScaleFactor: 1.5 });
  await setScene(page, server);
  await page.screenshot({ path: join(import.meta.dirname, '..', 'docs', 'designer.png') });
} finally {
  await browser.close();
  await server.stop();
  await rm(folder, { recursive: true, force: true });
}
