import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** The `millrace` command, which `npm test` builds first. */
export const builtProgram = join(import.meta.dirname, '../../dist/millrace.js');

export const runBuilt = (args, options = {}) =>
  spawnSync(process.execPath, [builtProgram, ...args], { encoding: 'utf8', ...options });
