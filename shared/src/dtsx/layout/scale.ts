import type { Position } from '../../document/index.ts';

/** Millrace draws larger boxes than Visual Studio, so the space between them grows too. */
export const scale: Position = { x: 1.6, y: 1.4 };

/** The box that Visual Studio draws for a name of ordinary length. */
export const ssisNode = { width: 150, height: 42 };

/** From a container's corner to where its contents start. Visual Studio counts from below the header. */
export const containerInset: Position = { x: 16, y: 56 };
export const ssisHeaderHeight = 43;
