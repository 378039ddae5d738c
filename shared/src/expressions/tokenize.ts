/** Offsets into the text of an expression; `to` is just past the end. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

const identifier = String.raw`[\p{L}_][\p{L}\p{M}\p{Nd}_@$#]*`;
const bracketed = String.raw`\[[^\[\]]*\]`;

/** The first that matches wins. A number takes any letters that touch it, and the parser judges the whole. */
const patterns = {
  number: String.raw`0[xX]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*`,
  string: String.raw`"(?:[^"\\]|\\[^])*"`,
  boolean: String.raw`(?:[tT][rR][uU][eE]|[fF][aA][lL][sS][eE])(?![\p{L}\p{M}\p{Nd}_@$#])`,
  name: `${identifier}|${bracketed}`,
  columnId: String.raw`#\{[^{}]*\}|#\d+`,
  variable: `@(?:${identifier}|${bracketed})`,
  operator: String.raw`&&|\|\||[=!<>]=|[-+*/%&|^~!<>?:]`,
  punctuation: '[(),.]',
  invalid: String.raw`"[^]*|'[^']*'|@?\[[^\[]*|\S`,
};

export type TokenKind = keyof typeof patterns;

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
}

const kinds = Object.keys(patterns) as readonly TokenKind[];
const anyToken = new RegExp(kinds.map((kind) => `(${patterns[kind]})`).join('|'), 'gu');
const wholeIdentifier = new RegExp(`^${identifier}$`, 'u');

/** Splits any text, however broken, into tokens. Only white space lies between them. */
export function tokenize(text: string): Token[] {
  return Array.from(text.matchAll(anyToken), (match) => ({
    kind: kinds.find((_, index) => match[index + 1] !== undefined) ?? 'invalid',
    text: match[0],
    from: match.index,
    to: match.index + match[0].length,
  }));
}

export const isIdentifier = (name: string): boolean => wholeIdentifier.test(name);

/** What a name, variable or column id token stands for, without its `@`, `#` and brackets. */
export function nameIn({ kind, text }: Token): string {
  const name = kind === 'name' ? text : text.slice(1);
  return /^[[{]/.test(name) ? name.slice(1, -1) : name;
}
