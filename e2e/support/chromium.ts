import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome'];

/** The headless shell is the same engine without a browser around it, and needs a fifth less processor time. */
const namesForTests = ['chromium-headless-shell', ...names];

const firstOnPath = (programs: string[]) =>
  programs
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

export const findChromium = () => firstOnPath(names);

export const findTestChromium = () => firstOnPath(namesForTests);

/** Playwright's global set-up. */
export default function announceMissingChromium() {
  if (findTestChromium()) return;
  const notice = `None of ${namesForTests.join(', ')} is on PATH.`;
  if (process.env.CI === 'true') throw new Error(`${notice} CI may not skip the browser tests.`);
  process.stderr.write(`\nSKIPPING every browser test. ${notice}\n\n`);
}
