import type { Component, Position } from '../document/index.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export const nodeWidth = 216;
export const nodeHeight = 52;
export const gridStep = 8;
/** From one node's corner to its neighbour's, in a tidy flow. */
export const rowStep = 112;
export const columnStep = 328;
/** The square around a port that takes the pointer. */
export const portSize = 16;

/** Tall enough for all outputs but one to stand on one face. */
export const heightOf = ({ outputs }: Component): number => Math.max(nodeHeight, portSize * (outputs.length - 1) + 4);

/** Adding 0 turns -0 into 0. */
const onGrid = (length: number): number => Math.round(length / gridStep) * gridStep + 0;

export const snapped = ({ x, y }: Position): Position => ({ x: onGrid(x), y: onGrid(y) });
