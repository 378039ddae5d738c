import type { Position } from '@millrace/shared/document';
import { nodeHeight, nodeWidth, snapped } from '@millrace/shared/layout';
import { type Rect, useReactFlow } from '@xyflow/react';
import { type PointerEventHandler, useCallback, useEffect } from 'react';

/** Of the board on the screen. */
let toFlow = (point: Position): Position => point;
let pressed: Position | undefined;

/** The part of the flow that is in sight. */
function view(): Rect {
  const {
    left = 0,
    top = 0,
    right = 0,
    bottom = 0,
  } = document.querySelector('.react-flow')?.getBoundingClientRect() ?? {};
  const [start, end] = [toFlow({ x: left, y: top }), toFlow({ x: right, y: bottom })];
  return { ...start, width: end.x - start.x, height: end.y - start.y };
}

export function isInView({ x, y, width, height }: Rect): boolean {
  const seen = view();
  return x >= seen.x && y >= seen.y && x + width <= seen.x + seen.width && y + height <= seen.y + seen.height;
}

/** Where a note or a paste goes: where the empty canvas was last pressed, or else in the middle of the view. */
export function chosenSpot(): Position {
  if (pressed && isInView({ ...pressed, width: 0, height: 0 })) return snapped(pressed);
  const { x, y, width, height } = view();
  return snapped({ x: x + (width - nodeWidth) / 2, y: y + (height - nodeHeight) / 2 });
}

/** The corner of a card whose middle is at this point of the window. */
export function cardPositionAt(point: Position): Position {
  const { x, y } = toFlow(point);
  return { x: x - nodeWidth / 2, y: y - nodeHeight / 2 };
}

/** Ties this module to a board. The board calls the handler for every press on it. */
export function useSpot(): PointerEventHandler {
  const { screenToFlowPosition } = useReactFlow();
  useEffect(() => {
    toFlow = screenToFlowPosition;
    pressed = undefined;
  }, [screenToFlowPosition]);
  return useCallback(({ target, clientX, clientY }) => {
    pressed = isEmptyCanvas(target) ? toFlow({ x: clientX, y: clientY }) : undefined;
  }, []);
}

export const isEmptyCanvas = (element: EventTarget | null): boolean =>
  element instanceof Element && element.matches('.react-flow__pane');
