import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { folderWith } from '../ssis/files.ts';

const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

/** What the compiler has against these programs, given the built types. */
export function faultsOfCompiling(programs: string[]): string {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots: [dirname(folderOf('@types/node'))],
    paths: { millrace: [join(import.meta.dirname, '../../../dist/types/index.d.ts')] },
  };
  const files = Object.fromEntries(programs.map((code, index) => [`${index}.mts`, code]));
  const folder = folderWith({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const compiler = join(folderOf('typescript'), 'bin/tsc');
  const { stdout, stderr } = spawnSync(process.execPath, [compiler], { cwd: folder.path(''), encoding: 'utf8' });
  const withSource = (place, file, line) => `${programs[file].split('\n')[line - 1].trim()}\n  ${place}`;
  return (stdout + stderr).replace(/^(\d+)\.mts\((\d+),\d+\)/gm, withSource);
}
