import { X } from 'lucide-react';
import { type ReactElement, useMemo, useRef } from 'react';
import { rowHeight, type Viewport } from './column-list.tsx';
import styles from './mapping.module.css';
import { type Bank, banks, type End, type Link } from './model.ts';
import type { Drag } from './use-drag.ts';

interface Props {
  readonly links: readonly Link[];
  readonly visible: Readonly<Record<Bank, readonly End[]>>;
  readonly viewports: Readonly<Record<Bank, Viewport>>;
  readonly selected: Link | undefined;
  readonly drag: Drag | undefined;
  onSelect(link: Link): void;
  onRemove(link: Link): void;
}

const width = 64;
const edges = { left: 4, right: width - 4 };
const drawingOrder = { safe: 0, checked: 1, incompatible: 2 };

const curve = (x1: number, y1: number, x2: number, y2: number): string =>
  `M${x1} ${y1} C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;

/** Draws the links with an end in view. An end that is scrolled away is drawn at its list's edge. */
export function Lines({ links, visible, viewports, selected, drag, onSelect, onRemove }: Props): ReactElement {
  const canvas = useRef<SVGSVGElement>(null);
  const rows = useMemo(() => new Map(banks.flatMap((bank) => visible[bank].map((end, row) => [end, row]))), [visible]);

  function anchor(bank: Bank, end: End): { y: number; isInView: boolean } | undefined {
    const row = rows.get(end);
    if (row === undefined) return undefined;
    const { top, height } = viewports[bank];
    const y = (row + 0.5) * rowHeight - top;
    return { y: Math.max(0, Math.min(height, y)), isInView: y >= 0 && y <= height };
  }

  const lines = links
    .flatMap((link) => {
      const [left, right] = banks.map((bank) => anchor(bank, link[bank]));
      return left && right && (left.isInView || right.isInView) ? [{ link, left, right }] : [];
    })
    .sort((a, b) => drawingOrder[a.link.level] - drawingOrder[b.link.level]);
  const chosen = drag ? undefined : lines.find(({ link }) => link === selected);

  function ghost({ bank, end, x, y }: Drag): string {
    const origin = canvas.current?.getBoundingClientRect() ?? { x, y };
    return curve(edges[bank], anchor(bank, end)?.y ?? 0, x - origin.x, y - origin.y);
  }

  return (
    <div className={styles.lines} style={{ width }}>
      <svg ref={canvas} aria-hidden="true">
        {lines.map((line) => {
          const { link, left, right } = line;
          const path = curve(edges.left, left.y, edges.right, right.y);
          return (
            <g
              key={link.right.id}
              data-fit={link.level}
              data-selected={link === selected || undefined}
              data-partial={!(left.isInView && right.isInView) || undefined}
              onPointerDown={() => onSelect(link)}
            >
              <path d={path} />
              <path d={path} className={styles.grip} />
              {banks.map(
                (bank) => line[bank].isInView && <circle key={bank} cx={edges[bank]} cy={line[bank].y} r={3} />,
              )}
            </g>
          );
        })}
        {drag && <path className={styles.ghost} d={ghost(drag)} />}
      </svg>
      {chosen && (
        <button
          type="button"
          className={styles.remove}
          style={{ top: (chosen.left.y + chosen.right.y) / 2 }}
          aria-label={`Unmap ${chosen.link.left.name} from ${chosen.link.right.name}`}
          title="Remove this mapping"
          onClick={() => onRemove(chosen.link)}
        >
          <X size={11} aria-hidden />
        </button>
      )}
    </div>
  );
}
