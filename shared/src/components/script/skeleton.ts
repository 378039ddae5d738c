import type { ScriptColumn, ScriptPort, ScriptShape } from '../../plan/index.ts';
import { formatType } from '../../types/index.ts';
import { rowColumnsOf } from './shape.ts';

/** How the error that a skeleton throws begins. */
export const unwrittenMark = 'This script has not been rewritten from';

const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name);
const keyOf = (name: string): string => (isIdentifier(name) ? name : JSON.stringify(name));
const member = (owner: string, name: string): string =>
  isIdentifier(name) ? `${owner}.${name}` : `${owner}[${keyOf(name)}]`;

const commented = (lines: readonly string[]): string[] => lines.map((line) => `// ${line}`.trimEnd());

const lineFor = ({ name, type, writable }: ScriptColumn): string =>
  `${member('row', name)}${writable ? ' = null' : ''}; // ${formatType(type)}`;

function linesFor({ name, synchronous, exclusionGroup, columns }: ScriptPort): string[] {
  const output = member('outputs', name);
  if (synchronous) return exclusionGroup === 0 ? [] : [`${output}.directRow(row);`];
  return [`${output}.addRow({`, ...columns.map((column) => `  ${keyOf(column.name)}: null,`), '});'];
}

/**
 * A script that lists the columns and outputs at hand, above the original as a comment. It fails until it has been
 * written, since one that did nothing would pass for the original.
 */
export function skeletonOf(
  shape: ScriptShape,
  original: { hasInput: boolean; language: string; source: string },
): string {
  const { hasInput, language, source } = original;
  const body = [
    ...commented([...rowColumnsOf(shape).map(lineFor), ...shape.outputs.flatMap(linesFor)]),
    `throw new Error(${JSON.stringify(`${unwrittenMark} ${language} yet.`)});`,
  ];
  const reference = source
    ? commented([`The original, in ${language}:`, '', ...source.split(/\r\n|[\n\r\u2028\u2029]/)])
    : [];
  const head = hasInput ? 'processInputRow(row: InputRow)' : 'createNewOutputRows()';
  return [`export function ${head} {`, ...body.map((line) => `  ${line}`), '}', '', ...reference].join('\n');
}
