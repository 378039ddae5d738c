import { columnsNamed, isVariableNamed, type NamedColumn, typeKindNamed, unqualified } from './scope.ts';
import { isIdentifier, nameIn, type Span, type Token, tokenize } from './tokenize.ts';

/* These work on tokens, so they serve half-typed text too, and keep everything else to the character. */

interface Edit extends Span {
  readonly text: string;
}

function applyEdits(text: string, edits: readonly Edit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.to ?? 0, edit.from) + edit.text);
  return pieces.join('') + text.slice(edits.at(-1)?.to ?? 0);
}

function rewrite(text: string, kind: Token['kind'], replace: (name: string) => string | undefined): string {
  const tokens = tokenize(text).filter((token) => token.kind === kind);
  return applyEdits(
    text,
    tokens.map((token) => ({ ...token, text: replace(nameIn(token)) ?? token.text })),
  );
}

const namesOf = (text: string, kind: Token['kind']): string[] => [
  ...new Set(tokenize(text).flatMap((token) => (token.kind === kind ? [nameIn(token)] : []))),
];

const storedReference = (id: string): string => `#{${id}}`;

/** The stored form: each name that means exactly one column becomes `#{id}`. */
export function bindExpression(text: string, columns: readonly NamedColumn[]): string {
  const tokens = tokenize(text);
  const edits = tokens.flatMap((token, index): Edit[] => {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (token.kind !== 'name' || after?.text === '(' || after?.text === '.') return [];
    if (before?.text === '(' && typeKindNamed(token.text)) return [];
    const component = before?.text === '.' ? tokens[index - 2] : undefined;
    if (before?.text === '.' && component?.kind !== 'name') return [];
    const [column, ...others] = columnsNamed(columns, nameIn(token), component && nameIn(component));
    if (!column || others.length > 0) return [];
    return [{ from: (component ?? token).from, to: token.to, text: storedReference(column.id) }];
  });
  return applyEdits(text, edits);
}

const isReserved = (name: string): boolean => /^(true|false)$/i.test(name) || typeKindNamed(name) !== undefined;

const spelled = (name: string): string => (isIdentifier(name) && !isReserved(name) ? name : `[${name}]`);

/** The shortest text that means this column among the others. Where no name can, it is the stored form. */
export function columnReference(column: NamedColumn, columns: readonly NamedColumn[]): string {
  const { id, name, componentName } = column;
  const names = columnsNamed(columns, name).length > 1 ? [componentName, name] : [name];
  const isReachable = columnsNamed(columns, name, componentName).length <= 1 && !/[[\]]/.test(names.join(''));
  return isReachable ? names.map(spelled).join('.') : storedReference(id);
}

export const variableReference = (qualifiedName: string): string => `@[${qualifiedName}]`;

/** The stored form with today's names. An id that is not among the columns stays as it is. */
export function displayExpression(stored: string, columns: readonly NamedColumn[]): string {
  return rewrite(stored, 'columnId', (id) => {
    const column = columns.find((candidate) => candidate.id === id);
    return column && columnReference(column, columns);
  });
}

export const referencedColumnIds = (stored: string): string[] => namesOf(stored, 'columnId');

/** As they are written, so with or without a namespace. */
export const referencedVariables = (text: string): string[] => namesOf(text, 'variable');

export const replaceColumnId = (stored: string, from: string, to: string): string =>
  rewrite(stored, 'columnId', (id) => (id === from ? storedReference(to) : undefined));

/** Takes qualified names. A reference that was written without its namespace stays so, where it can. */
export function renameVariable(text: string, from: string, to: string): string {
  return rewrite(text, 'variable', (written) => {
    if (!isVariableNamed(from, written)) return undefined;
    const short = unqualified(to);
    if (written === from || !isVariableNamed(to, short)) return variableReference(to);
    return isIdentifier(short) ? `@${short}` : variableReference(short);
  });
}
