import { transform } from 'sucrase';

/** The functions that a script may export, in the order in which they are called. */
export const lifecycle = [
  'preExecute',
  'createNewOutputRows',
  'processInputRow',
  'finishOutputs',
  'postExecute',
] as const;

interface SyntaxFault {
  readonly message: string;
  readonly offset: number;
}

type Compiled = { readonly code: string } | { readonly fault: SyntaxFault };

/** Strips the types and runs nothing. The code is a CommonJS module that has every statement on its original line. */
export function compileScript(source: string): Compiled {
  try {
    return { code: transform(source, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code };
  } catch (error) {
    const { message, pos = 0, loc } = error as Error & { pos?: number; loc?: { line: number } };
    const reason = message.replace(/\.? \(\d+:\d+\)$/, '');
    const isAtEnd = pos >= source.trimEnd().length && reason.startsWith('Unexpected token');
    const sentence = isAtEnd
      ? 'The script ends with a bracket or a statement unfinished.'
      : `Line ${loc?.line ?? 1} of the script: ${reason}.`;
    return { fault: { message: sentence, offset: pos } };
  }
}
