#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, UsageError } from '../user-error.ts';
import { tell } from './output.ts';
import { program } from './program.ts';

/** Says what went wrong, unless commander already has, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (program.opts().stack) console.error(error);
  else tell(`millrace: ${messageOf(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

// A reader such as `head` may leave early, which must not end a run half way.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 1;
  });
}

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
