import type { Command } from 'commander';

export function addMergeCommand(program: Command): void {
  program
    .command('merge')
    .description('merge two versions of a package by their structure, as a git merge driver')
    .argument('<base>', 'their common ancestor')
    .argument('<ours>', 'one version, which the result replaces')
    .argument('<theirs>', 'the other version')
    .action(async (base: string, ours: string, theirs: string) => {
      (await import('../merge/merge-files.ts')).mergeFiles(base, ours, theirs);
    });
}
