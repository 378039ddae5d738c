import type { Command } from 'commander';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write the sample workspace, ready to run')
    .argument('<folder>', 'a new or empty folder')
    .action(async (folder: string) => {
      const { writeSampleWorkspace } = await import('../workspace/sample.ts');
      await writeSampleWorkspace(folder);
      console.error(`Wrote the sample workspace. Open it with: millrace serve "${folder}"`);
    });
}
