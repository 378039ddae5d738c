import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome'];

export const findChromium = () =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** Playwright's global set-up. */
export default function announceMissingChromium() {
  if (findChromium()) return;
  const notice = `None of ${names.join(', ')} is on PATH.`;
  if (process.env.CI === 'true') throw new Error(`${notice} CI may not skip the browser tests.`);
  process.stderr.write(`\nSKIPPING every browser test. ${notice}\n\n`);
}
