import type * as z from 'zod';

/** What a component asks for. Every kind of one family can stand in for the others. */
export type ConnectionFamily = 'database' | 'file' | 'cache' | 'mail';

export interface ConnectionKind<Settings extends z.ZodObject = z.ZodObject> {
  readonly kind: string;
  readonly title: string;
  readonly family: ConnectionFamily;
  /** An import can make one, but the designer does not offer it. */
  readonly importedOnly?: boolean;
  /** Every field has a default, and is annotated with `field` so that it gets a form. */
  readonly settings: Settings;
  /** The label of its secret, when these settings need one. */
  secretLabel?(settings: z.output<Settings>): string | undefined;
  /** Each address that opening it may contact, its own server first. The designer contacts only those that are approved. */
  addresses?(settings: z.output<Settings>): string[];
  /** Names the machine's own identity, when these settings sign in with that and not with a secret. */
  ambientIdentity?(settings: z.output<Settings>): string | undefined;
  /** For a database: matches each string, quoted name and comment of its SQL. */
  readonly sqlLiterals?: RegExp;
  /** Where it points, in a few words. */
  summarize(settings: z.output<Settings>): string;
}

export const defineConnectionKind = <Settings extends z.ZodObject>(
  kind: ConnectionKind<Settings>,
): ConnectionKind<Settings> => kind;
