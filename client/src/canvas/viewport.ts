import type { Place } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { getViewportForBounds, type Rect, useReactFlow, useViewportStore, type Viewport } from '@xyflow/react';
import { useEffect, useEffectEvent, useRef } from 'react';
import { useDesigner } from '../state/index.ts';

export const minZoom = 0.15;
const margin = 24;

/** What the viewport needs to know of a drawing. */
interface Drawing {
  /** The node that is to stay in view. */
  readonly selected?: Id;
  /** The rectangle around these nodes, or around all. */
  boundsOf(ids?: readonly (Id | undefined)[]): Rect | undefined;
  /** The nodes that show a place. */
  idsAt(place: Place): readonly (Id | undefined)[];
}

/** The least shift that brings a span within a length. */
const shiftInto = (start: number, size: number, length: number): number =>
  Math.max(margin - start, Math.min(0, length - margin - start - size));

/** Fits the flow when it opens, centres what is revealed, and keeps the selected component in view. */
export function useViewportFollowing({ selected, boundsOf, idsAt }: Drawing): void {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const focus = useDesigner((state) => state.focus);
  const followed = useRef<{ focus?: Place; selected?: Id; width: number; height: number }>(undefined);

  const follow = useEffectEvent(() => {
    const earlier = followed.current;
    followed.current = { focus, selected, width, height };
    const { x, y, zoom } = getViewport();
    const isNewFocus = focus !== undefined && focus !== earlier?.focus;
    const isResized = width !== earlier?.width || height !== earlier.height;
    const target = focus && (isNewFocus || (isResized && idsAt(focus)[0] === selected)) && boundsOf(idsAt(focus));
    const [all, chosen] = [boundsOf(), boundsOf([selected])];
    const move = (to: Viewport): void => void setViewport(to);

    if (target) {
      const near = earlier ? Math.max(zoom, 0.8) : 1;
      move(getViewportForBounds(target, width, height, near, near, 0));
    } else if (!earlier || isNewFocus) {
      const padding = { top: '52px', bottom: '28px', left: '72px', right: '72px' } as const;
      move(all ? getViewportForBounds(all, width, height, minZoom, 1, padding) : { x: 64, y: 64, zoom: 1 });
    } else if (all && chosen && (isResized || selected !== earlier.selected)) {
      const across = isResized && all.width * zoom <= width - 2 * margin ? all : chosen;
      const down = isResized && all.height * zoom <= height - 2 * margin ? all : chosen;
      const dx = shiftInto(x + across.x * zoom, across.width * zoom, width);
      const dy = shiftInto(y + down.y * zoom, down.height * zoom, height);
      // A component that the pointer has just pressed must not slide from under it.
      const isPressed = document.querySelector('.react-flow__node:hover') !== null && !isResized;
      if (!isPressed && (dx !== 0 || dy !== 0)) move({ x: x + dx, y: y + dy, zoom });
    }
  });

  useEffect(() => {
    if (width > 0 && height > 0) follow();
  }, [width, height, focus, selected]);
}
