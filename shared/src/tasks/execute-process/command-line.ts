/** Divides a command line into arguments as a Windows program does. Nothing in it is expanded. */
export function splitCommandLine(line: string): string[] {
  const found: string[] = [];
  let current: string | undefined;
  let isQuoted = false;
  for (const [piece, backslashes, quotes = ''] of line.matchAll(/(\\*)("+)|\\+|[\s\S]/g)) {
    if (!isQuoted && /^[ \t\r\n]$/.test(piece)) {
      if (current !== undefined) found.push(current);
      current = undefined;
    } else if (backslashes === undefined) current = (current ?? '') + piece;
    else {
      // Backslashes count only before a quote mark: each pair is one, and an odd one makes that mark plain text.
      const isEscaped = backslashes.length % 2 === 1;
      current = (current ?? '') + '\\'.repeat(backslashes.length >> 1) + (isEscaped ? '"' : '');
      for (let left = quotes.length - Number(isEscaped); left > 0; left--) {
        if (isQuoted && left > 1) {
          current += '"';
          left--;
        } else isQuoted = !isQuoted;
      }
    }
  }
  return current === undefined ? found : [...found, current];
}

const quoted = (argument: string): string =>
  /^[^\s"]+$/.test(argument) ? argument : `"${argument.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&')}"`;

/** The reverse of `splitCommandLine`. */
export const joinCommandLine = (all: readonly string[]): string => all.map(quoted).join(' ');
