import { readFileSync } from 'node:fs';

const manual = readFileSync(new URL('../../../docs/sdk.md', import.meta.url), 'utf8');

/** The manual's programs. A comment after `console.log` says what that line prints. */
export const examples = manual.split(/^## /m).flatMap((section) =>
  [...section.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => ({
    heading: section.slice(0, section.indexOf('\n')),
    code,
    printed: [...code.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, text]) => text),
  })),
);
