import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, type ReactNode, useRef } from 'react';

interface Props<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  /** A first estimate: rows are measured once they are drawn. */
  readonly rowHeight: number;
  /** It must limit the height. */
  readonly className: string | undefined;
  children(item: Item): ReactNode;
}

/** A list that scrolls, and of which only the rows near the screen exist. */
export function VirtualList<Item>({ label, items, rowHeight, className, children }: Props<Item>): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const rows = virtualizer.getVirtualItems();
  return (
    <div ref={scroller} className={className} style={{ overflowY: 'auto' }}>
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => (
          <li
            key={index}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
          >
            {children(items[index] as Item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
