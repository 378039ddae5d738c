import type { Position } from '@millrace/shared/document';
import { portSize } from '@millrace/shared/layout';
import { BaseEdge, type EdgeProps, getSmoothStepPath } from '@xyflow/react';
import clsx from 'clsx';
import type { ReactElement, ReactNode } from 'react';
import type { Face } from './geometry.ts';
import styles from './path-edge.module.css';

const outwards: Record<Face, Position & { readonly degrees: number }> = {
  top: { x: 0, y: -1, degrees: 180 },
  right: { x: 1, y: 0, degrees: 270 },
  bottom: { x: 0, y: 1, degrees: 0 },
  left: { x: -1, y: 0, degrees: 90 },
};

const arrowLength = 8;

/** Cards that are nearly in line get a straight path, and not one with a kink. */
function straightened(from: Position, to: Position, face: Face): Position {
  if (face === 'top') return Math.abs(to.x - from.x) <= 24 ? { ...to, x: from.x } : to;
  return Math.abs(to.y - from.y) <= 8 ? { ...to, y: from.y } : to;
}

interface LabelPlace extends Position {
  readonly textAnchor: 'start' | 'middle' | 'end';
}

/** Beside a path that falls straight, and otherwise above the part of it that runs across. */
function labelPlace(from: Position, to: Position, face: Face, middle: Position): LabelPlace {
  const across = to.x - from.x;
  if (face !== 'bottom') {
    return { x: from.x + outwards[face].x * 10, y: from.y - 6, textAnchor: face === 'left' ? 'end' : 'start' };
  }
  if (across === 0) return { x: from.x + 9, y: (from.y + to.y) / 2 + 3, textAnchor: 'start' };
  return { x: from.x + Math.sign(across) * 10, y: middle.y - 6, textAnchor: across < 0 ? 'end' : 'start' };
}

interface ArrowProps extends Pick<EdgeProps, `${'source' | 'target'}${'X' | 'Y' | 'Position'}` | 'selected'> {
  readonly className?: string;
  readonly label?: ReactNode;
  /** A second line, under the label. */
  readonly caption?: string;
  readonly isFlowing?: boolean;
  readonly isLit?: boolean;
}

/** A line from card to card, in the current colour, with a head and a label. */
export function Arrow(props: ArrowProps): ReactElement {
  const { className, label, caption, isFlowing, isLit, selected, sourcePosition, targetPosition } = props;
  const [leaving, arriving] = [outwards[sourcePosition], outwards[targetPosition]];
  // React Flow gives the outer edges of the ports' squares, and the path runs from card to card.
  const from = { x: props.sourceX - (leaving.x * portSize) / 2, y: props.sourceY - (leaving.y * portSize) / 2 };
  const port = { x: props.targetX - (arriving.x * portSize) / 2, y: props.targetY - (arriving.y * portSize) / 2 };
  const to = straightened(from, port, targetPosition);
  const [path, x, y] = getSmoothStepPath({
    sourceX: from.x,
    sourceY: from.y,
    targetX: to.x + arriving.x * arrowLength,
    targetY: to.y + arriving.y * arrowLength,
    sourcePosition,
    targetPosition,
    borderRadius: 10,
    offset: sourcePosition === targetPosition ? 32 : 8,
    // A long path stays in its own lane until just above its end.
    centerY: sourcePosition === 'bottom' ? Math.max((from.y + to.y) / 2, to.y - 34) : undefined,
  });
  const place = labelPlace(from, to, sourcePosition, { x, y });
  const isFalling = sourcePosition === 'bottom' && from.x === to.x;
  return (
    <g className={clsx(styles.path, className, selected && styles.selected)} data-lit={isLit || undefined}>
      <path d={path} className={styles.halo} />
      <BaseEdge path={path} className={clsx(styles.line, isFlowing && styles.flowing)} />
      <path
        d={`M0 0L4.5 ${arrowLength + 1}H-4.5Z`}
        fill="currentColor"
        transform={`translate(${to.x} ${to.y}) rotate(${arriving.degrees})`}
      />
      <text className={styles.label} {...place}>
        {label}
        {caption && (
          <tspan className={styles.caption} x={place.x} dy={!label ? 0 : isFalling ? 13 : 20}>
            {caption}
          </tspan>
        )}
      </text>
    </g>
  );
}
