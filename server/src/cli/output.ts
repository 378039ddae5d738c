import { messageOf } from '../user-error.ts';

// Names and values come from files and databases, and must not get to steer the terminal.

/** Spells out control characters, line ends included. */
export const printableLine = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => (control < ' ' ? JSON.stringify(control).slice(1, -1) : '\uFFFD'));

const printable = (text: string): string => text.replace(/[^\n\t]+/g, printableLine);

/** Prints a command's result, on standard output. */
export const print = (text: string): void => console.log(printable(text));

/** Prints progress or a message, on standard error. */
export const tell = (text: string): void => console.error(printable(text));

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** For a failure that leaves a command without a result, since `--json` promises one value whatever happens. */
export async function reportingAsJson<Result>(json: boolean | undefined, work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work();
  } catch (error) {
    if (json) printJson({ error: { message: messageOf(error) } });
    throw error;
  }
}

export const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(1)} s`;
