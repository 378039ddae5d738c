// Gives `npm start` its own copy of the sample workspace, once.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('workspace')) execFileSync(process.execPath, ['dist/millrace.js', 'init', 'workspace']);
