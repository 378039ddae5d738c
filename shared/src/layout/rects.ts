import type { Position } from '../document/index.ts';
import type { Size } from './measures.ts';

export type Rect = Position & Size;

export const grown = ({ x, y, width, height }: Rect, by: Size): Rect => ({
  x: x - by.width,
  y: y - by.height,
  width: width + 2 * by.width,
  height: height + 2 * by.height,
});

export const overlaps = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export function boundsAround(rects: readonly Rect[]): Rect | undefined {
  if (rects.length === 0) return undefined;
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  return { x, y, width: right - x, height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y };
}
