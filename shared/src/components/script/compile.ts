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
  readonly line: number;
  readonly offset: number;
}

type Compiled = { readonly code: string } | { readonly fault: SyntaxFault };

/** Strips the types and runs nothing. The code is a CommonJS module that has every statement on its original line. */
export function compileScript(source: string): Compiled {
  try {
    return { code: transform(source, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code };
  } catch (error) {
    const { message, pos = 0, loc } = error as Error & { pos?: number; loc?: { line: number } };
    return { fault: { message: message.replace(/\.? \(\d+:\d+\)$/, ''), line: loc?.line ?? 1, offset: pos } };
  }
}
