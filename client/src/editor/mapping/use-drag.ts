import { type PointerEvent as ReactPointerEvent, useEffect, useEffectEvent, useState } from 'react';
import { across, type Bank, type End, type MappingModel } from './model.ts';

export interface Drag {
  readonly bank: Bank;
  readonly end: End;
  /** The pointer, in the window. */
  readonly x: number;
  readonly y: number;
  /** The column of the other list that is under it. */
  readonly over?: End;
}

interface Dragging {
  readonly drag: Drag | undefined;
  startDrag(bank: Bank, end: End, event: ReactPointerEvent): void;
}

/** A press becomes a drag after this many pixels. */
const slack = 4;
/** Within this many pixels of a list's top or bottom, a drag scrolls it. */
const edge = 20;

/** Dragging a column to the other list. The lists mark themselves with `data-bank`, and their rows with `data-end`. */
export function useDrag(model: MappingModel, onDrop: (bank: Bank, end: End, other: End) => void): Dragging {
  const [pressed, setPressed] = useState<Drag>();
  const [drag, setDrag] = useState<Drag>();

  const locate = useEffectEvent((from: Drag, x: number, y: number): Drag => {
    const row = document.elementFromPoint(x, y)?.closest<HTMLElement>(`[data-bank=${across(from.bank)}] [data-end]`);
    return { ...from, x, y, over: model.ends[across(from.bank)].find(({ id }) => id === row?.dataset.end) };
  });
  const drop = useEffectEvent(({ bank, end, over }: Drag): void => {
    if (over) onDrop(bank, end, over);
  });

  useEffect(() => {
    if (!pressed) return;
    let latest: Drag | undefined;
    const listeners = new AbortController();
    const { signal } = listeners;

    function move({ clientX: x, clientY: y }: Pick<PointerEvent, 'clientX' | 'clientY'>): void {
      if (!pressed || (!latest && Math.hypot(x - pressed.x, y - pressed.y) < slack)) return;
      latest = locate(pressed, x, y);
      setDrag(latest);
    }

    const scrolling = window.setInterval(() => {
      const list = latest && document.querySelector(`[data-bank=${across(latest.bank)}]`);
      if (!latest || !list) return;
      const { top, bottom, left, right } = list.getBoundingClientRect();
      const overshoot = Math.min(0, latest.y - top - edge) + Math.max(0, latest.y - bottom + edge);
      if (overshoot === 0 || latest.x < left || latest.x > right) return;
      list.scrollBy(0, overshoot);
      move({ clientX: latest.x, clientY: latest.y });
    }, 30);

    function stop(): void {
      setPressed(undefined);
      setDrag(undefined);
    }

    function release({ clientX, clientY }: PointerEvent): void {
      if (pressed) drop(locate(pressed, clientX, clientY));
      stop();
    }

    window.addEventListener('pointermove', move, { signal });
    window.addEventListener('pointerup', release, { signal });
    window.addEventListener('pointercancel', stop, { signal });
    return () => {
      listeners.abort();
      clearInterval(scrolling);
    };
  }, [pressed]);

  return { drag, startDrag: (bank, end, { clientX: x, clientY: y }) => setPressed({ bank, end, x, y }) };
}
