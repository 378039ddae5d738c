import * as z from 'zod';

const id = z.string().optional();

/** Where something is mended. With no member, it is the package. */
const placeSchema = z.object({ task: id, component: id, connection: id, variable: id, parameter: id });
export type ReportPlace = z.infer<typeof placeSchema>;

/** Something that needs a person, and that the imported document no longer shows. */
export const importNoteSchema = z.object({
  code: z.enum(['missing-connection', 'missing-parameter', 'secret-removed', 'behaviour']),
  message: z.string(),
  place: placeSchema,
});
export type ImportNote = z.infer<typeof importNoteSchema>;

/** What SSIS cannot express, or will do differently. */
export interface ExportNote {
  readonly message: string;
  readonly place: ReportPlace;
}

export interface FoundSecret {
  /** A connection's `secret`, or a sensitive parameter's name. */
  readonly name: string;
  readonly value: string;
}

export interface ImportFault {
  readonly code:
    | 'not-xml'
    | 'not-a-package'
    | 'old-format'
    | 'newer-format'
    | 'encrypted'
    | 'entity'
    | 'too-large'
    | 'too-deep';
  readonly message: string;
}

/** Unwinds to the function that was asked to import, which hands back the fault. */
export class Unreadable extends Error {
  constructor(
    readonly code: ImportFault['code'],
    message: string,
  ) {
    super(message);
  }
}

export function orFault<Result>(read: () => Result): Result | { readonly fault: ImportFault } {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return { fault: { code: error.code, message: error.message } };
    throw error;
  }
}

/** A use of a task or component that Millrace lacks. It unwinds to the reader, which makes a placeholder. */
export class Unsupported extends Error {}

export function unsupported(reason: string): never {
  throw new Unsupported(reason);
}
