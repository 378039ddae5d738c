import { produce } from 'immer';
import * as z from 'zod';
import { idSchema, jsonSchema } from './common.ts';
import type { PackageDocument } from './package.ts';

/** A value that an imported original has, and that the package goes without until its user turns it on. */
const heldSchema = z.strictObject({
  /** From the package to the object that has the setting: `['tasks', id]`. */
  of: z.array(idSchema),
  /** From that object to the setting: `['propertyExpressions', 'user']`. */
  path: z.array(idSchema).min(1),
  /** Absent where the original lacks what the package has, such as the `disabled` of an event handler. */
  value: jsonSchema.optional(),
});
export type HeldSetting = z.infer<typeof heldSchema>;

/** Something of an imported original that has no effect here. It stops a run unless it is `accepted` or `held`. */
export const inertSchema = z.strictObject({
  kind: z.enum([
    'eventHandler',
    'logProvider',
    'configuration',
    'propertyExpression',
    'transaction',
    'checkpoints',
    'concurrency',
    'setting',
  ]),
  name: z.string(),
  /** It goes when this component of the task does. */
  component: idSchema.optional(),
  /** Millrace lacks it, and its user runs the package without it. */
  accepted: z.boolean().optional(),
  /** Millrace has it, but did not when the package was imported. */
  held: heldSchema.optional(),
});
export type Inert = z.infer<typeof inertSchema>;

const memberAt = (start: unknown, path: readonly string[]): unknown =>
  path.reduce((each, key) => Object(each)[key], start);

/** False once its object has been removed, or its user has given the setting a value. */
export function isStillHeld(document: object, { of, path, value }: HeldSetting): boolean {
  const owner = memberAt(document, of);
  return owner instanceof Object && (memberAt(owner, path) === undefined) !== (value === undefined);
}

/** Changes the document in place. */
export function applyHeld(document: object, held: HeldSetting): void {
  if (!isStillHeld(document, held)) return;
  const { of, path, value } = held;
  let holder = Object(memberAt(document, of));
  for (const key of path.slice(0, -1)) holder = holder[key] ??= {};
  const name = path.at(-1) ?? '';
  if (value === undefined) delete holder[name];
  else holder[name] = value;
}

/** Once its user has given a held setting a value, it is theirs for good. */
export function withoutSettled(document: PackageDocument): PackageDocument {
  const isSettled = ({ held }: Inert): boolean =>
    held !== undefined && memberAt(document, held.of) !== undefined && !isStillHeld(document, held);
  if (![document, ...Object.values(document.tasks)].some(({ inert }) => inert?.some(isSettled))) return document;
  return produce(document, (draft: PackageDocument) => {
    for (const owner of [draft, ...Object.values(draft.tasks)]) {
      if (owner.inert?.every(isSettled)) delete owner.inert;
      else if (owner.inert?.some(isSettled)) owner.inert = owner.inert.filter((entry) => !isSettled(entry));
    }
  });
}
