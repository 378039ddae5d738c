import type { PackageDocument } from '../document/index.ts';

/** Documents share whatever a transaction left alone, so a step costs only what it changed. */
export interface History {
  readonly past: readonly PackageDocument[];
  readonly present: PackageDocument;
  readonly future: readonly PackageDocument[];
}

const depth = 500;

export const startHistory = (present: PackageDocument): History => ({ past: [], present, future: [] });

/** Adds a step. With `amend` the change joins the last step, as discovered columns join the edit that asked for them. */
export function record(history: History, present: PackageDocument, { amend = false } = {}): History {
  if (present === history.present) return history;
  return { past: amend ? history.past : [...history.past, history.present].slice(-depth), present, future: [] };
}

export function undo(history: History): History {
  const present = history.past.at(-1);
  return present ? { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] } : history;
}

export function redo(history: History): History {
  const [present, ...future] = history.future;
  return present ? { past: [...history.past, history.present], present, future } : history;
}
