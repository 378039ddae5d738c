import { UserError } from '../../user-error.ts';
import { RowError } from '../script-host.ts';
import type { Program, Stop } from './protocol.ts';

/** What stack traces call the user's script. */
export const scriptName = 'script.ts';

function reasonOf({ cause, message = '' }: Stop, { timeLimit, memoryLimit }: Program): string {
  const reasons: Record<Stop['cause'], string> = {
    exception: message.replace(/^Error: /, ''),
    time: `One call took more than ${timeLimit} s. Look for an endless loop, or raise the script's time limit.`,
    memory: `It needed more than ${memoryLimit} MB of memory. Keep less in it, or raise the script's memory limit.`,
    recursion: 'Its calls are nested too deeply. Look for a function that calls itself without end.',
    async: 'It uses a promise or an async function, which would never be waited for. Use plain functions.',
  };
  return reasons[cause];
}

/** `Line 7 of the script, input row 3: …` */
export function failureOf(stop: Stop, script: Program): UserError {
  const line = stop.stack?.split(`${scriptName}:`)[1]?.match(/^\d+/)?.[0];
  // An interrupted script has the line of the last instruction that could throw, and a loop may have none.
  const isExact = stop.cause !== 'time' && stop.cause !== 'memory';
  const where = line ? `${isExact ? 'Line' : 'Near line'} ${line} of the script` : 'In the script';
  if (stop.row === undefined) return new UserError(`${where}: ${reasonOf(stop, script)}`);
  return new RowError(`${where}, input row ${stop.row + 1}: ${reasonOf(stop, script)}`, stop.row);
}
