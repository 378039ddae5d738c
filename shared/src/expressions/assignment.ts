import { nameIn, type Span, tokenize } from './tokenize.ts';

interface Assignment {
  /** The variable as it is written. Absent when the text assigns to nothing. */
  readonly target?: { readonly name: string; readonly span: Span };
  /** The whole text with `@name =` blanked out, so that places within it stay right. */
  readonly expression: string;
}

/** Takes `@[User::Name] = expression` apart. */
export function splitAssignment(text: string): Assignment {
  const [variable, sign] = tokenize(text);
  if (variable?.kind !== 'variable' || sign?.text !== '=') return { expression: text };
  return {
    target: { name: nameIn(variable), span: { from: variable.from, to: variable.to } },
    expression: ' '.repeat(sign.to) + text.slice(sign.to),
  };
}
