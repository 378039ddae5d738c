import type { ReactNode } from 'react';

/** What floats over the top right of the canvas. */
export const Floating = (): ReactNode => null;
