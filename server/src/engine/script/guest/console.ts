import type { Outside } from '../protocol.ts';

/** A value as text for a message. It runs inside the sandbox. */
export function show(value: unknown): string {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  if (value instanceof Date) return 'a Date';
  return JSON.stringify(value, (_, part) => {
    if (part instanceof Map || part instanceof Set || part instanceof Uint8Array) return [...part];
    return typeof part === 'bigint' ? String(part) : part;
  });
}

/** It runs inside the sandbox. */
export function defineConsole(outside: Outside, format: typeof show): Record<string, (...values: unknown[]) => void> {
  const [mostLines, mostCharacters] = [1000, 10_000];
  let lines = 0;
  const log: Outside['log'] = (severity, text) => outside.log(severity, JSON.stringify(text));
  const logger =
    (severity: 'info' | 'warning') =>
    (...values: unknown[]): void => {
      if (++lines === mostLines + 1)
        log('warning', `The script has logged ${mostLines} lines. Further ones are left out.`);
      if (lines > mostLines) return;
      const text = values.map((value) => (value instanceof Date ? value.toJSON() : format(value))).join(' ');
      log(severity, text.length > mostCharacters ? `${text.slice(0, mostCharacters)}…` : text);
    };
  return { log: logger('info'), info: logger('info'), warn: logger('warning'), error: logger('warning') };
}
