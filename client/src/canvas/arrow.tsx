import type { Position } from '@millrace/shared/document';
import { BaseEdge, type Position as FlowFace, getSmoothStepPath } from '@xyflow/react';
import clsx from 'clsx';
import type { ReactElement, ReactNode } from 'react';
import { type BorderPoint, type Face, movedOut } from './faces.ts';
import styles from './path-edge.module.css';

const headDegrees: Record<Face, number> = { bottom: 0, left: 90, top: 180, right: 270 };

const arrowLength = 8;

/** Cards that are nearly in line get a straight path, and not one with a kink. */
function straightened(from: Position, to: BorderPoint): BorderPoint {
  if (to.face === 'top') return Math.abs(to.x - from.x) <= 24 ? { ...to, x: from.x } : to;
  return Math.abs(to.y - from.y) <= 8 ? { ...to, y: from.y } : to;
}

interface LabelPlace extends Position {
  readonly textAnchor: 'start' | 'middle' | 'end';
}

/** Beside a path that falls straight, and otherwise above the part of it that runs across. */
function labelPlace(from: BorderPoint, to: Position, middle: Position): LabelPlace {
  const across = to.x - from.x;
  if (from.face !== 'bottom') {
    return { x: movedOut(from, 10).x, y: from.y - 6, textAnchor: from.face === 'left' ? 'end' : 'start' };
  }
  if (across === 0) return { x: from.x + 9, y: (from.y + to.y) / 2 + 3, textAnchor: 'start' };
  return { x: from.x + Math.sign(across) * 10, y: middle.y - 6, textAnchor: across < 0 ? 'end' : 'start' };
}

interface ArrowProps {
  readonly from: BorderPoint;
  readonly to: BorderPoint;
  readonly selected?: boolean;
  readonly className?: string;
  readonly label?: ReactNode;
  /** A second line, under the label. */
  readonly caption?: string;
  readonly isFlowing?: boolean;
  readonly isLit?: boolean;
}

/** A line from card to card, in the current colour, with a head and a label. */
export function Arrow(props: ArrowProps): ReactElement {
  const { from, className, label, caption, isFlowing, isLit, selected } = props;
  const to = straightened(from, props.to);
  const neck = movedOut(to, arrowLength);
  const [path, x, y] = getSmoothStepPath({
    sourceX: from.x,
    sourceY: from.y,
    sourcePosition: from.face as FlowFace,
    targetX: neck.x,
    targetY: neck.y,
    targetPosition: to.face as FlowFace,
    borderRadius: 10,
    offset: from.face === to.face ? 32 : 8,
    // A long path stays in its own lane until just above its end.
    centerY: from.face === 'bottom' ? Math.max((from.y + to.y) / 2, to.y - 34) : undefined,
  });
  const place = labelPlace(from, to, { x, y });
  const isFalling = from.face === 'bottom' && from.x === to.x;
  return (
    <g className={clsx(styles.path, className, selected && styles.selected)} data-lit={isLit || undefined}>
      <path d={path} className={styles.halo} />
      <BaseEdge path={path} className={clsx(styles.line, isFlowing && styles.flowing)} />
      <path
        d={`M0 0L4.5 ${arrowLength + 1}H-4.5Z`}
        fill="currentColor"
        transform={`translate(${to.x} ${to.y}) rotate(${headDegrees[to.face]})`}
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
