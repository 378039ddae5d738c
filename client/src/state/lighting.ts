import type { Id } from '@millrace/shared/document';
import { create } from 'zustand';

/** While `lit` is set, the canvas lights these components and paths, each with its caption, and dims the rest. */
export const useLighting = create<{ readonly lit?: ReadonlyMap<Id, string> }>(() => ({}));
