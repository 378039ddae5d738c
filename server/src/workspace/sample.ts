import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withSession } from '../connectors/index.ts';
import { installationFolder } from '../installation.ts';
import { UserError } from '../user-error.ts';
import { refuseFileAsFolder } from './document-files.ts';
import { ensurePrivateFolder } from './private-files.ts';
import { accessFor } from './scope.ts';

/** Copies the sample workspace, and builds a SQLite database from each script in its `databases` folder. */
export async function writeSampleWorkspace(root: string): Promise<void> {
  refuseFileAsFolder(root);
  if (existsSync(root) && readdirSync(root).some((name) => !name.startsWith('.'))) {
    throw new UserError(`${root} is not empty. Name a new or empty folder, so that nothing is overwritten.`);
  }
  cpSync(join(installationFolder, 'examples'), root, { recursive: true, force: false });
  ensurePrivateFolder(root);
  for (const script of readdirSync(join(root, 'databases')).filter((name) => name.endsWith('.sql'))) {
    const sql = readFileSync(join(root, 'databases', script), 'utf8');
    const connection = {
      name: script,
      kind: 'sqlite',
      settings: { path: `databases/${script.replace(/sql$/, 'db')}` },
    };
    await withSession(connection, accessFor({ root }), (session) => session.execute(sql), { create: true });
  }
}
