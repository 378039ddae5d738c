import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { Workbench } from '../engine/workbench.ts';
import { messageOf, UsageError, UserError } from '../user-error.ts';

interface EvalOptions {
  readonly batch?: boolean;
  readonly json?: boolean;
}

async function evaluateOne(workbench: Workbench, expr: string, { json }: EvalOptions): Promise<void> {
  const { answerTo } = await import('./eval-answers.ts');
  const answer = await answerTo(workbench, { expr, columns: {} });
  if (json || 'value' in answer) console.log(JSON.stringify(answer));
  if ('error' in answer) throw new UserError(answer.message);
}

/** A line that is no request still gets its line of output, so that answers stay in step with their requests. */
async function evaluateBatch(workbench: Workbench): Promise<void> {
  const { answerTo, readRequest } = await import('./eval-answers.ts');
  const badLines: number[] = [];
  let number = 0;
  let isHeard = true;
  process.stdout.once('error', () => {
    isHeard = false;
    process.stdin.destroy();
  });
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (!isHeard) break;
    number++;
    if (line.trim() === '') continue;
    try {
      console.log(JSON.stringify(await answerTo(workbench, readRequest(line.trim()))));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      badLines.push(number);
      console.log(JSON.stringify({ error: 'parse', message: `Line ${number}: ${messageOf(error)}` }));
    }
  }
  if (badLines.length > 0) throw new UserError(`These lines are not valid requests: ${badLines.join(', ')}.`);
}

async function evaluateExpressions(expression: string | undefined, options: EvalOptions): Promise<void> {
  if (expression && /^--[a-z]/.test(expression)) throw new UsageError(`eval has no option ${expression}.`);
  if ((expression === undefined) !== Boolean(options.batch))
    throw new UsageError('Give either one expression, or --batch.');
  const { openWorkbench } = await import('../engine/open-workbench.ts');
  const workbench = await openWorkbench();
  try {
    await (expression === undefined ? evaluateBatch(workbench) : evaluateOne(workbench, expression, options));
  } finally {
    await workbench.close();
  }
}

export function addEvalCommand(program: Command): void {
  program
    .command('eval')
    .description('evaluate SSIS expressions on the engine that runs flows')
    .argument('[expression]', `such as 'UPPER("a") + (DT_WSTR,10)42'`)
    .option('--batch', 'read JSON Lines of {"expr", "columns"} from standard input, and answer each with a line')
    .option('--json', 'print a failure as JSON too')
    // An expression may start with a minus sign.
    .allowUnknownOption()
    .action(evaluateExpressions);
}
