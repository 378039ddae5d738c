import { UserError } from '../user-error.ts';
import type { FileFormat } from './file-format.ts';

const formats = new Map<string, () => Promise<FileFormat>>([
  ['flatFile', async () => (await import('./flat/index.ts')).flatFile],
  ['excel', async () => (await import('./excel/index.ts')).excel],
  ['json', async () => (await import('./json/index.ts')).json],
  ['parquet', async () => (await import('./parquet/index.ts')).parquet],
]);

/** Loads a format and its libraries when it is first needed. */
export async function formatOf(name: string): Promise<FileFormat> {
  const load = formats.get(name);
  if (!load) throw new UserError(`"${name}" is not a file format that Millrace knows.`);
  return load();
}
