import type { Run } from '@millrace/shared/runs';
import { listOf } from '@millrace/shared/wording';
import { parseConnectionString } from '../connectors/index.ts';
import type { Secrets } from '../events/secrets.ts';
import { History } from '../jobs/history.ts';
import { progressOf } from '../jobs/resumption.ts';
import { doubtsIn } from '../runs/restart/doubts.ts';
import type { RunOptions } from './run.ts';

/** How the run was asked for. */
export interface Call {
  readonly file: string;
  readonly options: RunOptions;
  readonly secrets: Secrets;
  /** The qualified names of the variables that hold passwords without being sensitive. */
  readonly passwordSources: readonly string[];
}

/** As one word for the system's shell. */
function quoted(word: string): string {
  if (/^[\w./:=,+-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A string may spell its password with escapes, where no search for the password would find it. */
function holdsPassword(text: string): boolean {
  try {
    return parseConnectionString(text).secret !== undefined;
  } catch {
    return false;
  }
}

/** `hidden` names the values that are left out. */
function commandFor({ file, options, secrets, passwordSources }: Call): { words: string[]; hidden: string[] } {
  const words = ['millrace', 'run', file];
  const hidden: string[] = [];
  for (const flag of ['set', 'connection'] as const) {
    for (const [name, value] of Object.entries(options[flag] ?? {})) {
      const isSource = passwordSources.some((source) => source === name || source.endsWith(`::${name}`));
      const isSecret = isSource || secrets.redact(value) !== value || holdsPassword(value);
      words.push(`--${flag}`, `${name}=${isSecret ? '***' : value}`);
      if (isSecret) hidden.push(name);
    }
  }
  if (options.memory) words.push('--memory', options.memory);
  if (options.json) words.push('--json');
  return { words: [...words, '--resume'], hidden };
}

/** How to take up a run that did not succeed. It is empty where that would spare no work, or be refused again. */
export async function resumeAdvice(run: Run, root: string, call: Call): Promise<string[]> {
  if (!Object.values(run.tasks).some(({ starts }) => starts > 0)) return [];
  const { checkpoint } = (await progressOf(new History(root), run.id)) ?? {};
  if (!checkpoint?.within) return [];
  const { words, hidden } = commandFor(call);
  const names = [...new Set(doubtsIn(checkpoint).map(({ name }) => name))];
  const command = (ruling = ''): string =>
    `  ${[...words, ...names.flatMap((name) => [ruling, name])].map(quoted).join(' ')}`;
  const ways =
    names.length === 0
      ? ['To go on from where it stopped:', command()]
      : [
          `Look at what ${listOf(names)} did. To go on, and do that work again:`,
          command('--repeat'),
          'To go on, and take that work as done:',
          command('--skip'),
        ];
  return [...ways, ...(hidden.length > 0 ? [`In place of ***, give ${listOf(hidden)} as before.`] : [])];
}
