import type { Place } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import type { Size } from '@millrace/shared/layout';
import { getViewportForBounds, type Rect, useReactFlow, useViewportStore, type Viewport } from '@xyflow/react';
import { useEffect, useEffectEvent, useRef } from 'react';
import { useDesigner } from '../state/index.ts';

export const minZoom = 0.15;
/** What a node that is kept in view stays clear of: the edges, the breadcrumbs and the zoom buttons. */
const margin = { x: 24, y: 60 };
/** Room for the names of the ports on a node's right side. */
const portLabelWidth = 48;
const zoomButtonsEnd = 180;
/** A flow that would have to be smaller than this to fit opens at its start instead. */
const leastLegibleZoom = 0.55;
const openingZoom = 0.75;

/** What the viewport needs to know of a drawing. */
interface Drawing {
  /** The node that is to stay in view. */
  readonly selected?: Id;
  /** The rectangle around these nodes, or around all. */
  boundsOf(ids?: readonly (Id | undefined)[]): Rect | undefined;
  /** The nodes that show a place. */
  idsAt(place: Place): readonly (Id | undefined)[];
}

const centredOn = (bounds: Rect, { width, height }: Size, zoom: number): Viewport =>
  getViewportForBounds(bounds, width, height, zoom, zoom, 0);

/** A flow grows downwards, so a short one starts near the top. */
function fitting(all: Rect, { width, height }: Size): Viewport {
  const fit = (bottom: number): Viewport =>
    getViewportForBounds(all, width, height, minZoom, 1, { top: `${margin.y}px`, bottom: `${bottom}px`, x: '72px' });
  const tight = fit(28);
  const { x, y, zoom } = tight.x + all.x * tight.zoom > zoomButtonsEnd ? tight : fit(margin.y);
  return { x, y: Math.min(y, 80 - all.y * zoom), zoom };
}

function opening(all: Rect, size: Size, selected?: Rect, topmost?: Rect): Viewport {
  const whole = fitting(all, size);
  if (whole.zoom >= leastLegibleZoom) return whole;
  if (selected) return centredOn(selected, size, openingZoom);
  const across = all.width * openingZoom > size.width - 2 * margin.x ? (topmost ?? all) : all;
  return { ...centredOn(across, size, openingZoom), y: margin.y - all.y * openingZoom };
}

/** The least shift that brings a node into view. After a resize, it takes the whole flow along where that fits. */
function keeping(node: Rect, whole: Rect | undefined, { x, y, zoom }: Viewport, size: Size): Viewport {
  const shift = (axis: 'x' | 'y', extent: keyof Size, offset: number): number => {
    const room = size[extent] - 2 * margin[axis];
    const kept = whole && whole[extent] * zoom <= room ? whole : node;
    const [start, spare] = [offset + kept[axis] * zoom - margin[axis], room - kept[extent] * zoom];
    const least = Math.max(-start, Math.min(0, spare - start));
    return whole && axis === 'x' && least !== 0 ? spare / 2 - start : least;
  };
  return { x: x + shift('x', 'width', x), y: y + shift('y', 'height', y), zoom };
}

/** Fits the flow when it opens, centres what is revealed, and keeps the selected component in view. */
export function useViewportFollowing({ selected, boundsOf, idsAt }: Drawing): void {
  const { getViewport, setViewport, getNodes } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const focus = useDesigner((state) => state.focus);
  const followed = useRef<Size & { focus?: Place; selected?: Id }>(undefined);

  const wanted = useEffectEvent((earlier: typeof followed.current): Viewport | undefined => {
    const [size, all, chosen] = [{ width, height }, boundsOf(), boundsOf([selected])];
    const isNewFocus = focus !== undefined && focus !== earlier?.focus;
    const isResized = width !== earlier?.width || height !== earlier.height;
    const target = focus && (isNewFocus || (isResized && idsAt(focus)[0] === selected)) && boundsOf(idsAt(focus));
    if (target) return centredOn(target, size, earlier ? Math.max(getViewport().zoom, 0.8) : 1);
    if (!all) return earlier && !isNewFocus ? undefined : { x: 64, y: 64, zoom: 1 };
    if (!earlier) {
      const [topmost] = getNodes()
        .filter(({ parentId, type }) => !parentId && type !== 'note')
        .sort((a, b) => a.position.y - b.position.y);
      return opening(all, size, chosen, boundsOf([topmost?.id]));
    }
    if (isNewFocus) return fitting(all, size);
    // A component that the pointer has just pressed must not slide from under it.
    const isPressed = document.querySelector<HTMLElement>('.react-flow__node:hover')?.dataset.id === selected;
    if (!chosen || (!isResized && (isPressed || selected === earlier.selected))) return undefined;
    return keeping(
      { ...chosen, width: chosen.width + portLabelWidth },
      isResized ? all : undefined,
      getViewport(),
      size,
    );
  });

  useEffect(() => {
    if (width === 0 || height === 0) return;
    const viewport = wanted(followed.current);
    followed.current = { focus, selected, width, height };
    if (viewport) void setViewport(viewport);
  }, [width, height, focus, selected, setViewport]);
}
