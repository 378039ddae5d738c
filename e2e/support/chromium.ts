import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome'];

const firstOnPath = (programs: string[]) =>
  programs
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

export const findChromium = () => firstOnPath(names);

/** The headless shell is the same engine without a browser around it, and needs a fifth less processor time. */
export const findTestChromium = () => firstOnPath(['chromium-headless-shell', ...names]);

/** Playwright's global set-up. */
export default function announceMissingChromium() {
  if (findTestChromium()) return;
  const notice = `None of ${names.join(', ')} is on PATH.`;
  if (process.env.CI === 'true') throw new Error(`${notice} CI may not skip the browser tests.`);
  process.stderr.write(`\nSKIPPING every browser test. ${notice}\n\n`);
}
