import { parseTableName } from '../../connections/index.ts';
import type { Properties } from '../../document/index.ts';
import { encodingOf } from '../../types/index.ts';

// How SSIS and BULK INSERT spell this task's settings. An import and an expression both give them so.

const named: Record<string, string> = {
  Tab: '\t',
  'Comma {,}': ',',
  'Semicolon {;}': ';',
  'Colon {:}': ':',
  'Vertical Bar {|}': '|',
};
const escapes: Record<string, string> = {
  '{CR}': '\r',
  '{LF}': '\n',
  '{t}': '\t',
  '\\r': '\r',
  '\\n': '\n',
  '\\t': '\t',
};

export function readTerminator(text: string): string {
  const [, preset] = Object.entries(named).find(([name]) => name.toLowerCase() === text.toLowerCase()) ?? [];
  if (preset) return preset;
  if (/^0x([\da-f]{2})+$/i.test(text))
    return text.slice(2).replace(/../g, (code) => String.fromCharCode(Number.parseInt(code, 16)));
  return text.replace(/^Tab (?=\{t\}$)/, '').replace(/\{(CR|LF|t)\}|\\[rnt]/g, (found) => escapes[found] ?? found);
}

/** A line end stands for any, since a file that has passed through git or another system may have changed its own. */
export const readRowTerminator = (text: string): string => readTerminator(text).replace(/^\r?\n$/, '');

export const writeTerminator = (delimiter: string): string =>
  Object.keys(named).find((name) => named[name] === delimiter) ??
  delimiter.replaceAll('\r', '{CR}').replaceAll('\n', '{LF}');

/** `RAW` and `ACP` mean the server's own code page, which is taken to be the Western one. */
export function readCodePage(text: string): string {
  if (/^(RAW|ACP|)$/i.test(text)) return encodingOf();
  if (/^OEM$/i.test(text)) return encodingOf(437);
  return /^\d+$/.test(text) ? encodingOf(Number(text)) : text;
}

/** The name may start with its database's: `[Sales].[dbo].[Orders]`. */
export function readTable(text: string): Properties | undefined {
  const table = parseTableName(text);
  if (table) return { table, database: '' };
  const [, first = '', rest = ''] = /^(\[(?:[^\]]|\]\])+\]|[^.]+)\.{1,2}(.+)$/s.exec(text) ?? [];
  const [database, within] = [parseTableName(first)?.name, parseTableName(rest)];
  return database && within ? { table: within, database } : undefined;
}
