import type { Json } from '@millrace/shared/document';
import { mask } from '../../events/secrets.ts';
import { UserError } from '../../user-error.ts';
import type { Frame } from '../frame.ts';

/** Whether they differ only in texts that had a secret taken out. */
function agrees(kept: Json | undefined, seen: Json | undefined): boolean {
  if (typeof kept === 'string' && kept.includes(mask)) {
    const parts = kept.split(mask);
    return typeof seen === 'string' && seen.startsWith(parts[0] ?? '') && seen.endsWith(parts.at(-1) ?? '');
  }
  if (!kept || !seen || typeof kept !== 'object' || typeof seen !== 'object') return kept === seen;
  const [keptMembers, seenMembers] = [Object.values(kept), Object.values(seen)];
  return keptMembers.length === seenMembers.length && keptMembers.every((each, at) => agrees(each, seenMembers[at]));
}

/** Gives what `look` gave in the run that this one resumes, whose finished turns are known only by their numbers. */
export async function remember<Seen extends Json>(
  { checkpoint, emit }: Frame,
  look: () => Promise<Seen>,
): Promise<Seen> {
  const { json: kept, isRedacted } = checkpoint?.remembered ?? {};
  if (kept !== undefined && !isRedacted) return kept as Seen;
  const json = await look();
  if (kept !== undefined && !agrees(kept, json)) {
    throw new UserError(
      'Its list had passwords in it, and so was not kept. It differs now, so the turns that are done cannot be told. Put it back, or run the package from its start.',
    );
  }
  emit.event({ kind: 'remembered', json });
  return json;
}
