import type { Position } from '@millrace/shared/document';

export const faces = ['top', 'right', 'bottom', 'left'] as const;
export type Face = (typeof faces)[number];

/** A point on the border of a card. */
export interface BorderPoint extends Position {
  readonly face: Face;
}

export const isLevel = (face: Face): boolean => face === 'top' || face === 'bottom';

const outwards: Record<Face, Position> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};

/** The point that lies this far outside the card or, for a negative distance, inside it. */
export const movedOut = ({ x, y, face }: BorderPoint, distance: number): BorderPoint => ({
  x: x + outwards[face].x * distance,
  y: y + outwards[face].y * distance,
  face,
});
